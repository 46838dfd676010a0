import { asNumber, asText, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { OtelKind, Span, Status } from '../../trace/span';

export const KINDS = [undefined, 'internal', 'server', 'client', 'producer', 'consumer'] as const;
export const STATUSES = ['unset', 'ok', 'error'] as const;

/** Takes OTLP's number, or a name with any prefix: `SPAN_KIND_CLIENT`, `SpanKind.CLIENT`, `client`. */
function enumValue<Name extends string | undefined>(names: readonly Name[], value: Json | undefined): Name | undefined {
  if (typeof value === 'number') return names[value];
  const text = asText(value)?.toLowerCase();
  return text === undefined ? undefined : (names.find((name) => name && text.endsWith(name)) ?? names[Number(text)]);
}

export const otelKind = (value: Json | undefined): OtelKind | undefined => enumValue(KINDS, value);
export const otelStatus = (value: Json | undefined): Status => enumValue(STATUSES, value) ?? 'unset';

/** The bits of a span's `flags` that say whether it is known where its parent is, and that it is in another process. */
const [KNOWS_PARENT, REMOTE_PARENT] = [0x100, 0x200];

export function isRemoteIn(flags: Json | undefined): boolean | undefined {
  const bits = asNumber(flags) ?? 0;
  return bits & (KNOWS_PARENT | REMOTE_PARENT) ? (bits & REMOTE_PARENT) !== 0 : undefined;
}

export const flagsOf = (isParentRemote: boolean): number => KNOWS_PARENT | (isParentRemote ? REMOTE_PARENT : 0);

const isUnspecified = (value: Json) => /^0?$|unspecified$/i.test(asText(value) ?? (value === '' ? '' : '?'));
export const isOtelKind = (value: Json): boolean => otelKind(value) !== undefined || isUnspecified(value);
export const isOtelStatus = (value: Json): boolean => enumValue(STATUSES, value) !== undefined || isUnspecified(value);

/** Jaeger, Zipkin and their like have no place for some of a span's OpenTelemetry fields, so exporters write those as tags. */
export function readOtelTags(span: Span): void {
  const tags = span.attributes;
  span.otelKind ??= otelKind(tags.get('span.kind'));
  span.status = tags.text('error') === 'true' ? 'error' : otelStatus(tags.get('otel.status_code'));
  span.statusMessage = tags.text('otel.status_description') ?? tags.text('error.message');
  span.traceState = tags.text('w3c.tracestate');
  span.dropped = (tags.number('otel.dropped_attributes_count') ?? 0) + (tags.number('otel.dropped_events_count') ?? 0);
}

export const scopeTag = (tags: Attributes): string => tags.text('otel.scope.name') ?? tags.text('otel.library.name') ?? '';
