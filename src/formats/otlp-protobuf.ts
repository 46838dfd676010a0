import { stringify } from '../json/stringify';
import type { LazyUtf8 } from '../json/text';
import { asList, asObject } from '../json/value';
import { InputError } from '../trace/input-error';
import type { RawRecord, Span } from '../trace/span';
import { concat } from './byte-log';
import type { ByteReader, SpanSink } from './format';
import { otlpOrigin, otlpSpan } from './otlp';
import { LogBatch } from './otlp-logs';
import { LOG_RECORD, REQUEST, SPAN, type Schema } from './otlp-schema';
import { decodeProtobuf } from './protobuf';
import { noSpans, WHAT_IS_READ } from './unreadable';

type Signal = 'traces' | 'logs';

const FIRST_FIELD_TAG = 0x0a;
const isControl = (byte: number) => byte < 0x20 && byte !== 0x09 && byte !== 0x0a && byte !== 0x0d;

/** The first tag is also a line feed, so look as well for bytes that JSON cannot hold. */
export const looksLikeProtobuf = (head: Uint8Array): boolean =>
  head[0] === FIRST_FIELD_TAG && head.subarray(0, 512).some(isControl);

/** A span starts with one of its ids. In a log record those two fields are numbers, and so have other tags. */
const signalOf = (record: Uint8Array): Signal => (record[0] === 0x0a || record[0] === 0x12 ? 'traces' : 'logs');

class RawMessage implements RawRecord {
  constructor(
    private readonly bytes: Uint8Array,
    private readonly schema: Schema,
  ) {}

  text(): string {
    return stringify(decodeProtobuf(this.bytes, this.schema));
  }
}

/** Reads an OTLP export request. Requests written one after another are, in protobuf, one larger request. */
export function protobufReader(name: string, sink: SpanSink, signal?: Signal): ByteReader {
  const chunks: Uint8Array[] = [];
  return {
    write: (chunk) => void chunks.push(chunk),
    flush() {},
    end() {
      const records = explained(name, () => readRequest(chunks.length === 1 ? chunks[0]! : concat(chunks.splice(0)), signal));
      if (records.length === 0) throw noSpans(name, {});
      for (const record of records) sink.span(record);
    },
  };
}

function readRequest(request: Uint8Array, signal: Signal | undefined): Span[] {
  const spans: Span[] = [];
  for (const resourceGroup of asList(decodeProtobuf(request, REQUEST).resourceGroups).map(asObject)) {
    for (const scopeGroup of asList(resourceGroup.scopeGroups).map(asObject)) {
      const origin = otlpOrigin(resourceGroup, scopeGroup);
      const logs = new LogBatch();
      for (const record of asList(scopeGroup.records) as LazyUtf8[]) {
        const bytes = record.bytes.subarray(record.start, record.end);
        if ((signal ?? signalOf(bytes)) === 'logs') {
          logs.add(decodeProtobuf(bytes, LOG_RECORD), origin, new RawMessage(bytes, LOG_RECORD));
          continue;
        }
        const span = otlpSpan(decodeProtobuf(bytes, SPAN), origin);
        span.raw = new RawMessage(bytes, SPAN);
        spans.push(span);
      }
      for (const fragment of logs.fragments()) spans.push(fragment);
    }
  }
  return spans;
}

function explained(name: string, read: () => Span[]): Span[] {
  try {
    return read();
  } catch (error) {
    throw error instanceof RangeError
      ? new InputError(
          `${name} is cut off: its protobuf message stops unfinished.`,
          'Export or download it again, and let it finish.',
        )
      : new InputError(`${name} is binary, but not OTLP traces or logs: ${(error as Error).message}.`, WHAT_IS_READ);
  }
}
