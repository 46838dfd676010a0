import { base64Encode, BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { MAX_NESTING } from '../json/parser';
import { SHORT_BYTES } from '../json/string-table';
import { LazyUtf8 } from '../json/text';
import type { Json, JsonObject } from '../json/value';
import { toHex } from '../trace/ids';
import type { ScalarType, Schema } from './otlp-schema';

const undecoded = (bytes: Uint8Array) => new LazyUtf8(bytes, 0, bytes.length);
const text = (bytes: Uint8Array) => (bytes.length > SHORT_BYTES ? undecoded(bytes) : undecoded(bytes).decoded());

const SCALARS: Record<ScalarType, [WireType, (reader: BinaryReader) => Json]> = {
  string: [WireType.LengthDelimited, (reader) => text(reader.bytes())],
  undecoded: [WireType.LengthDelimited, (reader) => undecoded(reader.bytes())],
  id: [WireType.LengthDelimited, (reader) => toHex(reader.bytes())],
  bytes: [WireType.LengthDelimited, (reader) => base64Encode(reader.bytes())],
  bool: [WireType.Varint, (reader) => reader.bool()],
  uint32: [WireType.Varint, (reader) => reader.uint32()],
  int64: [WireType.Varint, (reader) => String(reader.int64())],
  fixed64: [WireType.Bit64, (reader) => String(reader.fixed64())],
  double: [WireType.Bit64, (reader) => reader.double()],
};

/** Decodes a message into the shape that it has in OTLP/JSON, so that one reader serves both encodings. */
export const decodeProtobuf = (bytes: Uint8Array, schema: Schema): JsonObject =>
  decodeMessage(new BinaryReader(bytes), schema, bytes.length, 0);

function decodeMessage(reader: BinaryReader, schema: Schema, end: number, depth: number): JsonObject {
  if (end > reader.len) throw new RangeError('premature EOF');
  if (depth > MAX_NESTING) throw new Error(`values are nested more than ${MAX_NESTING} levels deep`);
  const message: JsonObject = {};
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    const field = schema[number];
    if (!field) {
      reader.skip(wireType, number);
      continue;
    }
    const [key, type, repeats] = field;
    const isScalar = typeof type === 'string';
    if (wireType !== (isScalar ? SCALARS[type][0] : WireType.LengthDelimited))
      throw new Error(`${key} has the wrong type at byte ${reader.pos}`);
    const value = isScalar ? SCALARS[type][1](reader) : decodeMessage(reader, type, reader.uint32() + reader.pos, depth + 1);
    if (repeats) ((message[key] ??= []) as Json[]).push(value);
    else message[key] = value;
  }
  if (reader.pos !== end) throw new Error(`a field overruns its message at byte ${end}`);
  return message;
}
