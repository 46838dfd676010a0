import { groupBy, memoized } from '../../json/collections';
import type { Text } from '../../json/text';
import { isText, MAX_VALUE_DEPTH, stringify, type Json } from '../../json/value';
import type { Note } from '../../notes/note';
import type { Attributes } from '../../trace/attributes';
import { derivedId } from '../../trace/ids';
import type { Notice } from '../../trace/notice';
import { isPlaceholder, type Origin, type Span, type SpanEvent, type SpanRef } from '../../trace/span';
import type { Micros } from '../../trace/time';
import { carriedTypes } from '../notices';
import { EXTENSION_KEY } from './otlp';
import { flagsOf, KINDS, STATUSES } from './span-fields';

/** The byte pass lets these through. It also matches after an escaped backslash, which only costs time. */
const BAD_ESCAPE = /\\(?:[^"\\/bfnrtu]|u(?![\da-fA-F]{4}))/;
const HEX = /^[\da-f]+$/;
const INT64_LIMIT = 2n ** 63n;

function quoted(text: Text): string {
  if (typeof text === 'string') return JSON.stringify(text);
  const escaped = text.escaped();
  return BAD_ESCAPE.test(escaped) ? JSON.stringify(text.decoded()) : `"${escaped}"`;
}

/** Whatever lies deeper than a reader accepts is written as JSON text. */
export function anyValueJson(value: Json | undefined, depth = 0): string {
  if (isText(value)) return `{"stringValue":${quoted(value)}}`;
  if (value === null || value === undefined) return '{}';
  if (typeof value === 'boolean') return `{"boolValue":${value}}`;
  if (typeof value === 'bigint') return `{"${value >= -INT64_LIMIT && value < INT64_LIMIT ? 'int' : 'string'}Value":"${value}"}`;
  if (typeof value === 'number')
    return Number.isSafeInteger(value)
      ? `{"intValue":"${value}"}`
      : `{"doubleValue":${Number.isFinite(value) ? value : `"${value}"`}}`;
  if (depth === MAX_VALUE_DEPTH) return anyValueJson(stringify(value));
  if (Array.isArray(value)) return `{"arrayValue":{"values":[${value.map((item) => anyValueJson(item, depth + 1)).join()}]}}`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{"kvlistValue":{"values":${pairs(fields, depth + 1)}}}`;
}

const pairs = (entries: [string, Json | undefined][], depth = 0) =>
  `[${entries.map(([key, value]) => `{"key":${quoted(key)},"value":${anyValueJson(value, depth)}}`).join()}]`;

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

/** OTLP allows only hex ids of one length, so any other id is written as a derived one. */
export const otlpId = (id: string, digits: 16 | 32): string =>
  id.length <= digits && HEX.test(id) ? id.padStart(digits, '0') : derivedId(id, digits);

/** An id that OTLP cannot hold is kept in the extension. */
function idFields({ traceId, spanId }: SpanRef, parentId?: string, sequence = 0): string {
  let extension = sequence ? `,"sequence":${sequence}` : '';
  const field = (key: string, id: string, digits: 16 | 32) => {
    const written = otlpId(id, digits);
    if (written !== id) extension += textField(key, id);
    return `"${key}":"${written}"`;
  };
  const ids = `${field('traceId', traceId, 32)},${field('spanId', spanId, 16)}${parentId ? `,${field('parentSpanId', parentId, 16)}` : ''}`;
  return extension ? `${ids},"${EXTENSION_KEY}":{${extension.slice(1)}}` : ids;
}

const eventFields = (nameKey: string, { name, time, nanos, attributes }: SpanEvent) =>
  `"${nameKey}":${quoted(name)}${timeField('timeUnixNano', time, nanos)}${attributesField(attributes)}`;

const spanRecord = (span: Span) =>
  `{${idFields(span, span.parentId, span.sequence)},"name":${quoted(span.name)},"kind":${KINDS.indexOf(span.otelKind)}` +
  textField('traceState', span.traceState) +
  (span.isParentRemote === undefined ? '' : `,"flags":${flagsOf(span.isParentRemote)}`) +
  timeField('startTimeUnixNano', span.start, span.startNanos) +
  timeField('endTimeUnixNano', span.end, span.endNanos) +
  attributesField(span.attributes) +
  (span.dropped > 0 ? `,"droppedAttributesCount":${span.dropped}` : '') +
  listField('events', span.events, (event) => `{${eventFields('name', event)}}`) +
  listField('links', span.links, (link) => `{${idFields(link)}${attributesField(link.attributes)}}`) +
  `,"status":{"code":${STATUSES.indexOf(span.status)}${textField('message', span.statusMessage)}}}`;

const logRecords = (fragment: Span) =>
  fragment.events.map((event) => `{${idFields(fragment)},${eventFields('eventName', event)}}`).join();

const recordJson = (span: Span) => (span.isFragment ? logRecords(span) : spanRecord(span));

const SPAN_KEYS = { resources: 'resourceSpans', scopes: 'scopeSpans', records: 'spans' };
const LOG_KEYS = { resources: 'resourceLogs', scopes: 'scopeLogs', records: 'logRecords' };

const groupStart = ({ resource, scope }: Origin, keys: typeof SPAN_KEYS) =>
  `{"resource":{"attributes":${pairs(resource.entries())}},"${keys.scopes}":[{"scope":{"name":${quoted(scope)}},"${keys.records}":[`;

/** What a document holds beside its spans, under the extension's key. */
interface Carried {
  notices?: readonly Notice['type'][];
  notes?: readonly Note[];
}

/** Writes one OTLP/JSON document on one line, in pieces of about one span, without needing all the spans at once. */
export class OtlpWriter {
  private keys = SPAN_KEYS;
  private hasBegun = false;
  /** The start of the group that is still open. */
  private group: string | undefined;
  private readonly fragments: Span[] = [];

  /** Placeholders are left out. Fragments wait for the end, where they become log records. */
  *add(spans: Iterable<Span>): Generator<string> {
    if (!this.hasBegun) yield `{"${SPAN_KEYS.resources}":[`;
    this.hasBegun = true;
    const whole: Span[] = [];
    for (const span of spans) if (!isPlaceholder(span)) (span.isFragment ? this.fragments : whole).push(span);
    yield* this.records(whole);
  }

  *end({ notices = [], notes = [] }: Carried = {}): Generator<string> {
    yield* this.add([]);
    yield this.closeList();
    if (this.fragments.length > 0) {
      this.keys = LOG_KEYS;
      yield `,"${LOG_KEYS.resources}":[`;
      yield* this.records(this.fragments);
      yield this.closeList();
    }
    const carried = Object.entries({ notices: carriedTypes(notices), notes }).filter(([, list]) => list.length > 0);
    yield carried.length > 0 ? `,"${EXTENSION_KEY}":${JSON.stringify(Object.fromEntries(carried))}}` : '}';
  }

  /** Spans whose origins are equal share a group. */
  private *records(spans: readonly Span[]): Generator<string> {
    const startOf = memoized((origin: Origin) => groupStart(origin, this.keys));
    const groups = groupBy(spans, ({ origin }) => startOf(origin));
    for (const [start, members] of groups) {
      for (const span of members) {
        yield (this.group === start ? ',' : this.group === undefined ? start : `]}]},${start}`) + recordJson(span);
        this.group = start;
      }
    }
  }

  private closeList(): string {
    const end = this.group === undefined ? ']' : ']}]}]';
    this.group = undefined;
    return end;
  }
}

export function* otlpJsonPieces(spans: Iterable<Span>, carried?: Carried): Generator<string> {
  const writer = new OtlpWriter();
  yield* writer.add(spans);
  yield* writer.end(carried);
}

export const writeOtlpJson = (spans: Iterable<Span>): string => [...otlpJsonPieces(spans)].join('');
