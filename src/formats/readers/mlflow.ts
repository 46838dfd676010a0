import { structured } from '../../json/embedded';
import { SHORT_BYTES } from '../../json/string-table';
import { LazyInnerText, LazyText, textOf } from '../../json/text';
import { asList, asObject, asText, isText, parseJson, type Json, type JsonObject } from '../../json/value';
import { Attributes } from '../../trace/attributes';
import { normalId } from '../../trace/ids';
import { attributesOf } from '../attribute-set';
import { flatSpan } from './flat-spans';
import { mlflowAssessments } from './scores';
import type { JsonFormat } from '../format';

const REQUEST_ID = 'mlflow.traceRequestId';
const MARKS = [REQUEST_ID, 'mlflow.spanType'];
const SCALAR = /^(?:".*"|-?\d{1,15}(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null)$/s;
const isEscapedQuote = (bytes: Uint8Array, at: number) => bytes[at] === 0x5c && bytes[at + 1] === 0x22;

/** Takes off MLflow's own layer of JSON. Lists and objects stay JSON text, which is read on demand like any other. */
function decoded(value: Json): Json {
  if (!isText(value)) return value;
  if (value instanceof LazyText && value.end - value.start > SHORT_BYTES) {
    const { bytes, start, end } = value;
    return isEscapedQuote(bytes, start) && isEscapedQuote(bytes, end - 2) ? new LazyInnerText(bytes, start + 2, end - 2) : value;
  }
  const text = textOf(value);
  const scalar = SCALAR.test(text) ? parseJson(text) : undefined;
  return scalar === undefined ? value : (scalar as Json);
}

const traceIdOf = (requestId: Json | undefined) => normalId(asText(requestId)?.replace(/^tr-/, ''));

function hasMark(attributes: Json | undefined): boolean {
  if (Array.isArray(attributes)) return attributes.some((pair) => MARKS.includes(asObject(pair).key as string));
  return MARKS.some((key) => key in asObject(attributes));
}

function metadataOf(info: JsonObject): JsonObject {
  const recorded = info.trace_metadata ?? info.request_metadata;
  const pairs = asList(recorded).map(asObject);
  return pairs.length > 0
    ? Object.fromEntries(pairs.map(({ key, value }) => [asText(key), value]))
    : asObject(structured(recorded));
}

/** Both span schemas are flat spans. What is MLflow's own is the encoding of the values and the trace's `info`. */
export const mlflow: JsonFormat = {
  name: 'MLflow',
  envelopeKeys: ['spans', 'data', 'trace', 'traces'],
  recognises: (record) => hasMark(record.attributes),
  read(record, context) {
    const span = flatSpan(record, context);
    const { layout, values } = span.attributes;
    const isEncoded = MARKS.some((key) => span.attributes.text(key)?.startsWith('"'));
    if (isEncoded) span.attributes = new Attributes(layout, values.map(decoded));
    span.traceId = traceIdOf(span.traceId || span.attributes.get(REQUEST_ID)) ?? '';
    context.emit(span);
  },
  readEnvelope(trace, context) {
    const info = asObject(trace.info ?? trace.trace_info ?? trace);
    const traceId = traceIdOf(info.trace_id ?? info.request_id);
    if (!traceId) return;
    for (const score of mlflowAssessments(info, traceId)) context.score(score);
    const { 'mlflow.trace.session': session, 'mlflow.trace.user': user } = metadataOf(info);
    const name = asObject(info.tags)['mlflow.traceName'];
    context.noteTrace(traceId, attributesOf({ 'session.id': session, 'user.id': user, 'mlflow.traceName': name }));
  },
};
