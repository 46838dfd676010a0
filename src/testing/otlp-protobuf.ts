import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { REQUEST, SPAN } from '../formats/otlp/schema';

const SPELLINGS = { resourceGroups: 'resourceSpans', scopeGroups: 'scopeSpans', records: 'spans' };
const SCALARS = {
  string: (writer, number, value) => writer.tag(number, WireType.LengthDelimited).string(value),
  id: (writer, number, value) => writer.tag(number, WireType.LengthDelimited).bytes(Buffer.from(value, 'hex')),
  bytes: (writer, number, value) => writer.tag(number, WireType.LengthDelimited).bytes(Buffer.from(value, 'base64')),
  bool: (writer, number, value) => writer.tag(number, WireType.Varint).bool(value),
  uint32: (writer, number, value) => writer.tag(number, WireType.Varint).uint32(value),
  int64: (writer, number, value) => writer.tag(number, WireType.Varint).int64(value),
  fixed32: (writer, number, value) => writer.tag(number, WireType.Bit32).fixed32(value),
  fixed64: (writer, number, value) => writer.tag(number, WireType.Bit64).fixed64(value),
  double: (writer, number, value) => writer.tag(number, WireType.Bit64).double(Number(value)),
};

function encoded(schema, message) {
  const writer = new BinaryWriter();
  for (const [number, [key, type, repeats]] of Object.entries(schema)) {
    const field = message[SPELLINGS[key] ?? key];
    for (const value of field === undefined ? [] : repeats ? field : [field]) {
      if (SCALARS[type]) SCALARS[type](writer, Number(number), value);
      else writer.tag(Number(number), WireType.LengthDelimited).bytes(encoded(type === 'range' ? SPAN : type, value));
    }
  }
  return writer.finish();
}

/** An OTLP/JSON trace request as protobuf, also with values that no exporter would write. */
export const toProtobuf = (request) => Buffer.from(encoded(REQUEST, request));

/** An `AnyValue` of this many lists or objects inside one another. */
export function nested(depth, kind = 'kvlistValue', value = { stringValue: 'the bottom' }) {
  for (let level = 0; level < depth; level++)
    value = { [kind]: { values: [kind === 'kvlistValue' ? { key: 'k', value } : value] } };
  return value;
}
