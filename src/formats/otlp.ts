import { asList, asNumber, asObject, asText, type Json, type JsonObject } from '../json/value';
import { normalId } from '../trace/ids';
import { createSpan, NO_ORIGIN, NOTHING, type Origin, type Span, type SpanEvent, type SpanLink } from '../trace/span';
import { fromNanos } from '../trace/time';
import { perHolder, type JsonFormat } from './format';
import { otelKind, otelStatus } from './otel-enums';
import { pairAttributes } from './otlp-values';

const count = (value: Json | undefined) => asNumber(value) ?? 0;
const mapList = <Item>(list: Json | undefined, read: (item: JsonObject) => Item): readonly Item[] =>
  asList(list).length === 0 ? NOTHING : asList(list).map((item) => read(asObject(item)));

const readEvent = (event: JsonObject): SpanEvent => ({
  name: asText(event.name) ?? '',
  time: fromNanos(event.timeUnixNano ?? event.time_unix_nano)?.micros ?? NaN,
  attributes: pairAttributes(event.attributes),
});

const readLink = (link: JsonObject): SpanLink => ({
  traceId: normalId(link.traceId ?? link.trace_id) ?? '',
  spanId: normalId(link.spanId ?? link.span_id) ?? '',
  attributes: pairAttributes(link.attributes),
});

/** One OTLP span, from JSON in either key spelling or from the protobuf decoder. */
export function otlpSpan(record: JsonObject, origin: Origin): Span {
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
  span.status = otelStatus(status.code);
  span.statusMessage = asText(status.message);
  span.attributes = pairAttributes(record.attributes);
  span.events = mapList(record.events, readEvent);
  span.links = mapList(record.links, readLink);
  span.origin = origin;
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

const originOf = perHolder((scopeGroup, context) => {
  const resourceGroup = context.holder(1);
  const origin = otlpOrigin(resourceGroup, scopeGroup);
  context.atEnd(() => Object.assign(origin, otlpOrigin(resourceGroup, scopeGroup)));
  return origin;
});

export const otlpJson: JsonFormat = {
  name: 'OTLP (JSON, JSON Lines, protobuf)',
  envelopeKeys: [
    'resourceSpans',
    'resource_spans',
    'batches',
    'scopeSpans',
    'scope_spans',
    'instrumentationLibrarySpans',
    'instrumentation_library_spans',
    'spans',
    'result',
    'trace',
    'data',
  ],
  recognises: (record) =>
    record.startTimeUnixNano !== undefined ||
    record.start_time_unix_nano !== undefined ||
    // Protobuf's JSON leaves out a zero time.
    (record.spanId !== undefined && record.traceId !== undefined && record.startTime === undefined),
  read: (record, context) => context.emit(otlpSpan(record, originOf(context) ?? NO_ORIGIN)),
};
