import { asList, asNumber, asObject, asText, type Json, type JsonObject } from '../../json/value';
import { isRemark, readNote } from '../../notes/note';
import { normalId } from '../../trace/ids';
import { createEvent, createSpan, NOTHING, type Origin, type Span, type SpanEvent, type SpanLink } from '../../trace/span';
import { fromNanos } from '../../trace/time';
import { perHolder, type JsonFormat } from '../format';
import { noteCarried, noteJaegerWarnings, notePartial } from '../notices';
import { noteEnvelopeMisfits, withSpanMisfits } from './misfits';
import { isRemoteIn, otelKind, otelStatus } from './span-fields';
import { pairAttributes } from './values';

const count = (value: Json | undefined) => asNumber(value) ?? 0;
const mapList = <Item>(list: Json | undefined, read: (item: JsonObject) => Item): readonly Item[] =>
  asList(list).length === 0 ? NOTHING : asList(list).map((item) => read(asObject(item)));

/** Where Hopscope's own exports keep what OTLP cannot hold, such as an id that is not hex. Other readers ignore it. */
export const EXTENSION_KEY = 'hopscope';

export const extended = (record: JsonObject): JsonObject =>
  record[EXTENSION_KEY] === undefined ? record : { ...record, ...asObject(record[EXTENSION_KEY]) };

const readEvent = (event: JsonObject): SpanEvent =>
  createEvent(asText(event.name) ?? '', fromNanos(event.timeUnixNano ?? event.time_unix_nano), pairAttributes(event.attributes));

function readLink(written: JsonObject): SpanLink {
  const link = extended(written);
  return {
    traceId: normalId(link.traceId ?? link.trace_id) ?? '',
    spanId: normalId(link.spanId ?? link.span_id) ?? '',
    attributes: pairAttributes(link.attributes),
  };
}

/** One OTLP span, from JSON in either key spelling or from the protobuf decoder. */
export function otlpSpan(written: JsonObject, origin: Origin): Span {
  const record = extended(written);
  const span = createSpan(
    normalId(record.traceId ?? record.trace_id) ?? '',
    normalId(record.spanId ?? record.span_id) ?? '',
    asText(record.name) ?? '',
    fromNanos(record.startTimeUnixNano ?? record.start_time_unix_nano),
    fromNanos(record.endTimeUnixNano ?? record.end_time_unix_nano),
  );
  const status = asObject(record.status);
  span.parentId = normalId(record.parentSpanId ?? record.parent_span_id);
  span.otelKind = otelKind(record.kind);
  span.isParentRemote = isRemoteIn(record.flags);
  span.status = otelStatus(status.code);
  span.statusMessage = asText(status.message);
  span.attributes = pairAttributes(record.attributes);
  span.events = mapList(record.events, readEvent);
  span.links = mapList(record.links, readLink);
  span.origin = origin;
  span.sequence = count(record.sequence);
  span.traceState = asText(record.traceState ?? record.trace_state);
  span.dropped =
    count(record.droppedAttributesCount ?? record.dropped_attributes_count) +
    count(record.droppedEventsCount ?? record.dropped_events_count) +
    count(record.droppedLinksCount ?? record.dropped_links_count);
  return span;
}

export const otlpOrigin = (resourceGroup: JsonObject | undefined, scopeGroup: JsonObject): Origin => ({
  resource: pairAttributes(asObject(resourceGroup?.resource).attributes),
  scope: asText(asObject(scopeGroup.scope ?? scopeGroup.instrumentationLibrary ?? scopeGroup.instrumentation_library).name) ?? '',
});

export const originOf = perHolder((scopeGroup, context) => {
  const resourceGroup = context.holder(1);
  const origin = otlpOrigin(resourceGroup, scopeGroup);
  context.atEnd(() => Object.assign(origin, otlpOrigin(resourceGroup, scopeGroup)));
  return origin;
});

const SCOPE_KEYS = ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'];
const WRAPPER_KEYS = ['result', 'trace', 'traces', 'data', 'body', 'payload', 'request', 'otlp'];

export const otlpJson: JsonFormat = {
  name: 'OTLP (JSON, JSON Lines, protobuf)',
  envelopeKeys: ['resourceSpans', 'resource_spans', 'batches', ...SCOPE_KEYS, 'spans', ...WRAPPER_KEYS],
  recognises: (_, context) => SCOPE_KEYS.includes(context.keyIn(1)!) && context.keyIn(0) === 'spans',
  read(record, context) {
    const span = otlpSpan(record, originOf(context)!);
    span.attributes = withSpanMisfits(span.attributes, record);
    noteJaegerWarnings(context, span.attributes.get('@jaeger@warnings'));
    context.emit(span);
  },
  readEnvelope(object, context) {
    const { trace, status, message, [EXTENSION_KEY]: extension } = object;
    noteEnvelopeMisfits(object, context);
    if (extension) noteCarried(context, asObject(extension).notices);
    for (const note of asList(asObject(extension).notes).map(readNote)) if (note && isRemark(note)) context.carried(note);
    if (trace && status === 'PARTIAL') notePartial(context, 'Tempo', asText(message));
  },
};
