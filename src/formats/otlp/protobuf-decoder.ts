import { base64Encode, BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { MAX_NESTING, PADDING } from '../../json/parser';
import { SHORT_BYTES, shortString } from '../../json/string-table';
import { LazyUtf8, type Text } from '../../json/text';
import type { Json, JsonObject } from '../../json/value';
import { toHex } from '../../trace/ids';
import type { Schema } from './schema';

const WIRE_TYPES = new Map<Schema[number][1], WireType>([
  ['bool', WireType.Varint],
  ['uint32', WireType.Varint],
  ['int64', WireType.Varint],
  ['fixed32', WireType.Bit32],
  ['fixed64', WireType.Bit64],
  ['double', WireType.Bit64],
]);

export class NestingFault extends Error {}

/** Decodes messages into the shape that they have in OTLP/JSON, so that one reader serves both encodings. */
export class ProtobufDecoder {
  readonly length: number;
  private readonly reader: BinaryReader;
  private readonly view: DataView;

  /** `bytes` ends with PADDING zeros. Long text keeps pointing into it. */
  constructor(readonly bytes: Uint8Array) {
    this.length = bytes.length - PADDING;
    this.reader = new BinaryReader(bytes.subarray(0, this.length));
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  decode(schema: Schema, start: number, end: number): JsonObject {
    this.reader.pos = start;
    return this.message(schema, this.within(end), 0);
  }

  private message(schema: Schema, end: number, depth: number): JsonObject {
    if (depth > MAX_NESTING) throw new NestingFault();
    const { reader } = this;
    const message: JsonObject = {};
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = schema[tag >>> 3];
      if (tag < 8) throw new Error(`a field has no number at byte ${reader.pos}`);
      if (!field) {
        reader.skip(tag & 7, tag >>> 3);
        continue;
      }
      const key = field[0];
      if ((tag & 7) !== (WIRE_TYPES.get(field[1]) ?? WireType.LengthDelimited))
        throw new Error(`${key} has the wrong type at byte ${reader.pos}`);
      const value = this.value(field[1], depth);
      if (field[2]) ((message[key] ??= []) as Json[]).push(value);
      else message[key] = value;
    }
    if (reader.pos !== end) throw new Error(`a field overruns its message at byte ${end}`);
    return message;
  }

  private value(type: Schema[number][1], depth: number): Json {
    const { reader } = this;
    if (typeof type !== 'string') return this.message(type, this.fieldEnd(), depth + 1);
    switch (type) {
      case 'string':
        return this.text(this.fieldEnd());
      case 'range':
        return this.range(this.fieldEnd());
      case 'id':
        return toHex(reader.bytes());
      case 'bytes':
        return base64Encode(reader.bytes());
      case 'int64':
        return String(reader.int64());
      case 'fixed64':
        return String(reader.fixed64());
      default:
        return reader[type]();
    }
  }

  private range(end: number): [start: number, end: number] {
    const start = this.reader.pos;
    this.reader.pos = end;
    return [start, end];
  }

  private text(end: number): Text {
    const { bytes, view, reader } = this;
    const start = reader.pos;
    reader.pos = end;
    if (end - start > SHORT_BYTES) return new LazyUtf8(bytes, start, end);
    let hash = 0;
    for (let at = start; at + 4 <= end; at += 4) hash = (Math.imul(hash, 31) + view.getInt32(at, true)) | 0;
    const text = shortString(bytes, view, start, end, hash);
    return typeof text === 'string' ? text : new LazyUtf8(bytes, start, end).decoded();
  }

  /** Reads the length of a field. */
  private fieldEnd(): number {
    return this.within(this.reader.uint32() + this.reader.pos);
  }

  private within(end: number): number {
    if (end > this.length) throw new RangeError('premature EOF');
    return end;
  }
}
