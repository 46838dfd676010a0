import type { Text } from '../json/text';
import { isText, type Json } from '../json/value';
import type { Attributes } from '../trace/attributes';
import { derivedId } from '../trace/ids';
import { isPlaceholder, type Origin, type Span, type SpanEvent, type SpanRef } from '../trace/span';
import type { Micros } from '../trace/time';
import { KINDS, STATUSES } from './otel-enums';
import { EXTENSION_KEY } from './otlp';

/** The byte pass lets these through. It also matches after an escaped backslash, which only costs time. */
const BAD_ESCAPE = /\\(?:[^"\\/bfnrtu]|u(?![\da-fA-F]{4}))/;
const HEX = /^[\da-f]+$/;
const INT64_LIMIT = 2n ** 63n;

function quoted(text: Text): string {
  if (typeof text === 'string') return JSON.stringify(text);
  const escaped = text.escaped();
  return BAD_ESCAPE.test(escaped) ? JSON.stringify(text.decoded()) : `"${escaped}"`;
}

function anyValue(value: Json | undefined): string {
  if (isText(value)) return `{"stringValue":${quoted(value)}}`;
  if (value === null || value === undefined) return '{}';
  if (typeof value === 'boolean') return `{"boolValue":${value}}`;
  if (typeof value === 'bigint') return `{"${value >= -INT64_LIMIT && value < INT64_LIMIT ? 'int' : 'string'}Value":"${value}"}`;
  if (typeof value === 'number')
    return Number.isSafeInteger(value)
      ? `{"intValue":"${value}"}`
      : `{"doubleValue":${Number.isFinite(value) ? value : `"${value}"`}}`;
  if (Array.isArray(value)) return `{"arrayValue":{"values":[${value.map(anyValue).join()}]}}`;
  return `{"kvlistValue":{"values":${pairs(Object.entries(value).filter(([, field]) => field !== undefined))}}}`;
}

const pairs = (entries: [string, Json | undefined][]) =>
  `[${entries.map(([key, value]) => `{"key":${quoted(key)},"value":${anyValue(value)}}`).join()}]`;

// Each of these gives a field with its leading comma, or nothing.
const attributesField = (attributes: Attributes) =>
  attributes.values.length > 0 ? `,"attributes":${pairs(attributes.entries())}` : '';
const textField = (key: string, text: string | undefined) => (text ? `,"${key}":${quoted(text)}` : '');
const listField = <Item>(key: string, items: readonly Item[], write: (item: Item) => string) =>
  items.length > 0 ? `,"${key}":[${items.map(write).join()}]` : '';

function timeField(key: string, micros: Micros, nanos = 0): string {
  if (!(micros >= 0)) return '';
  // Zero means "not set", so a clock that starts there is moved by a nanosecond.
  const digits = micros < 1 ? String(nanos || 1) : `${Math.floor(micros)}${String(nanos).padStart(3, '0')}`;
  return `,"${key}":"${digits}"`;
}

/** OTLP allows only hex ids of one length. Any other id is written as a derived one, and kept in the extension. */
function idFields({ traceId, spanId }: SpanRef, parentId?: string, sequence = 0): string {
  let extension = sequence ? `,"sequence":${sequence}` : '';
  const field = (key: string, id: string, digits: 16 | 32) => {
    const isHex = id.length <= digits && HEX.test(id);
    if (!isHex || id.length < digits) extension += textField(key, id);
    return `"${key}":"${isHex ? id.padStart(digits, '0') : derivedId(id, digits)}"`;
  };
  const ids = `${field('traceId', traceId, 32)},${field('spanId', spanId, 16)}${parentId ? `,${field('parentSpanId', parentId, 16)}` : ''}`;
  return extension ? `${ids},"${EXTENSION_KEY}":{${extension.slice(1)}}` : ids;
}

const eventFields = (nameKey: string, { name, time, nanos, attributes }: SpanEvent) =>
  `"${nameKey}":${quoted(name)}${timeField('timeUnixNano', time, nanos)}${attributesField(attributes)}`;

const spanRecord = (span: Span) =>
  `{${idFields(span, span.parentId, span.sequence)},"name":${quoted(span.name)},"kind":${KINDS.indexOf(span.otelKind)}` +
  textField('traceState', span.traceState) +
  timeField('startTimeUnixNano', span.start, span.startNanos) +
  timeField('endTimeUnixNano', span.end, span.endNanos) +
  attributesField(span.attributes) +
  (span.dropped > 0 ? `,"droppedAttributesCount":${span.dropped}` : '') +
  listField('events', span.events, (event) => `{${eventFields('name', event)}}`) +
  listField('links', span.links, (link) => `{${idFields(link)}${attributesField(link.attributes)}}`) +
  `,"status":{"code":${STATUSES.indexOf(span.status)}${textField('message', span.statusMessage)}}}`;

const logRecords = (fragment: Span) =>
  fragment.events.map((event) => `{${idFields(fragment)},${eventFields('eventName', event)}}`).join();

/** By the text of the resource's attributes, then by scope. */
function byOrigin(spans: readonly Span[]): Map<string, Map<string, Span[]>> {
  const resources = new Map<string, Map<string, Span[]>>();
  const known = new Map<Origin, Span[]>();
  for (const span of spans) {
    const { origin } = span;
    if (!known.has(origin)) {
      const resource = pairs(origin.resource.entries());
      const scopes = resources.get(resource) ?? new Map<string, Span[]>();
      resources.set(resource, scopes);
      if (!scopes.has(origin.scope)) scopes.set(origin.scope, []);
      known.set(origin, scopes.get(origin.scope)!);
    }
    known.get(origin)!.push(span);
  }
  return resources;
}

function* resourceGroups(spans: readonly Span[], scopesKey: string, recordsKey: string, write: (span: Span) => string) {
  let comma = '';
  for (const [resource, scopes] of byOrigin(spans)) {
    yield `${comma}{"resource":{"attributes":${resource}},"${scopesKey}":[`;
    comma = '';
    for (const [scope, members] of scopes) {
      yield `${comma}{"scope":{"name":${quoted(scope)}},"${recordsKey}":[`;
      for (const [index, span] of members.entries()) yield index > 0 ? `,${write(span)}` : write(span);
      yield ']}';
      comma = ',';
    }
    yield ']}';
  }
}

/** One OTLP/JSON document on one line, in pieces of about one span. Placeholders are left out; fragments become log records. */
export function* otlpJsonPieces(spans: Iterable<Span>): Generator<string> {
  const all = [...spans];
  const fragments = all.filter((span) => span.isFragment && span.events.length > 0);
  yield '{"resourceSpans":[';
  yield* resourceGroups(
    all.filter((span) => !span.isFragment && !isPlaceholder(span)),
    'scopeSpans',
    'spans',
    spanRecord,
  );
  if (fragments.length > 0) {
    yield '],"resourceLogs":[';
    yield* resourceGroups(fragments, 'scopeLogs', 'logRecords', logRecords);
  }
  yield ']}';
}

export const writeOtlpJson = (spans: Iterable<Span>): string => [...otlpJsonPieces(spans)].join('');
