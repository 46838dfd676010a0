import { stringify } from '../json/stringify';
import { asList, asObject, type JsonObject } from '../json/value';
import { InputError } from '../trace/input-error';
import { concat } from './byte-log';
import type { ByteReader, SpanSink } from './format';
import { otlpOrigin, otlpSpan } from './otlp';
import { TRACE_REQUEST } from './otlp-schema';
import { decodeProtobuf } from './protobuf';
import { noSpans, WHAT_IS_READ } from './unreadable';

const FIRST_FIELD_TAG = 0x0a;
const isControl = (byte: number) => byte < 0x20 && byte !== 0x09 && byte !== 0x0a && byte !== 0x0d;

/** The first tag is also a line feed, so look as well for bytes that JSON cannot hold. */
export const looksLikeProtobuf = (head: Uint8Array): boolean =>
  head[0] === FIRST_FIELD_TAG && head.subarray(0, 512).some(isControl);

/** Reads an OTLP export request. Requests written one after another are, in protobuf, one larger request. */
export function protobufReader(name: string, sink: SpanSink): ByteReader {
  const chunks: Uint8Array[] = [];
  return {
    write: (chunk) => void chunks.push(chunk),
    flush() {},
    end() {
      const request = decodeRequest(name, concat(chunks.splice(0)));
      let spanCount = 0;
      for (const resourceGroup of asList(request.resourceSpans).map(asObject)) {
        for (const scopeGroup of asList(resourceGroup.scopeSpans).map(asObject)) {
          const origin = otlpOrigin(resourceGroup, scopeGroup);
          for (const record of asList(scopeGroup.spans).map(asObject)) {
            const span = otlpSpan(record, origin);
            span.raw = { text: () => stringify(record) };
            sink.span(span);
            spanCount++;
          }
        }
      }
      if (spanCount === 0) throw noSpans(name, request);
    },
  };
}

function decodeRequest(name: string, bytes: Uint8Array): JsonObject {
  try {
    return decodeProtobuf(bytes, TRACE_REQUEST);
  } catch (error) {
    throw error instanceof RangeError
      ? new InputError(
          `${name} is cut off: its protobuf message stops unfinished.`,
          'Export or download it again, and let it finish.',
        )
      : new InputError(`${name} is binary, but not an OTLP trace request: ${(error as Error).message}.`, WHAT_IS_READ);
  }
}
