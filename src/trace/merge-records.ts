import { stringify } from '../json/value';
import { Attributes } from './attributes';
import { NO_ORIGIN, type Span, type SpanEvent, type SpanLink } from './span';

const STATUS_RANK = { unset: 0, ok: 1, error: 2 };
const byKey = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);
const spell = (attributes: Attributes) => stringify(attributes.entries().sort(byKey));
const eventKey = (event: SpanEvent) => `${event.time} ${event.name} ${spell(event.attributes)}`;
const linkKey = (link: SpanLink) => `${link.traceId} ${link.spanId}`;
const fingerprint = (span: Span) =>
  `${span.name} ${span.parentId} ${span.otelKind} ${span.statusMessage} ${spell(span.attributes)}`;

/** A total order on records, best first, so that a merge does not depend on the order of arrival. */
function byAuthority(a: Span, b: Span): number {
  const rank =
    (b.end || 0) - (a.end || 0) ||
    (a.start || Infinity) - (b.start || Infinity) ||
    STATUS_RANK[b.status] - STATUS_RANK[a.status] ||
    b.attributes.values.length - a.attributes.values.length;
  if (rank) return rank;
  const [first, second] = [fingerprint(a), fingerprint(b)];
  return first < second ? -1 : Number(first > second);
}

function union<Item>(lists: (readonly Item[])[], keyOf: (item: Item) => string): Item[] {
  const items = new Map<string, Item>();
  for (const list of lists) {
    // Within one record a repeat is real, such as two equal messages.
    const repeats = new Map<string, number>();
    for (const item of list) {
      const key = keyOf(item);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      items.set(`${repeats.get(key)} ${key}`, item);
    }
  }
  return [...items.values()];
}

const byTime = (a: SpanEvent, b: SpanEvent) => (a.time || 0) - (b.time || 0) || (a.nanos ?? 0) - (b.nanos ?? 0);

function eventsOf(records: readonly Span[]): readonly SpanEvent[] {
  const lists = records.map((record) => record.events).filter((events) => events.length > 0);
  return lists.length === 1 ? lists[0]! : union(lists, eventKey);
}

/** One span from several records of it, of which at least one is no fragment. Logged events follow the span's own. */
export function mergeRecords(records: readonly Span[]): Span {
  const span = mergeWhole(records.filter((record) => !record.isFragment));
  const logged = eventsOf(records.filter((record) => record.isFragment)).toSorted(byTime);
  if (logged.length > 0) span.events = span.events.length > 0 ? union([span.events, logged], eventKey) : logged;
  return span;
}

/** An ended record wins over a started one; the others fill its gaps. */
function mergeWhole(unordered: readonly Span[]): Span {
  const records = unordered.toSorted(byAuthority);
  const span = { ...records[0]! };
  const attributes = new Map(span.attributes.entries());
  for (const other of records.slice(1)) {
    for (const [key, value] of other.attributes.entries()) if (!attributes.has(key)) attributes.set(key, value);
    if (other.start < span.start || Number.isNaN(span.start)) [span.start, span.startNanos] = [other.start, other.startNanos];
    if (other.status === 'error' && span.status !== 'error')
      [span.status, span.statusMessage] = [other.status, other.statusMessage];
    if (span.origin === NO_ORIGIN) span.origin = other.origin;
    span.name ||= other.name;
    span.parentId ??= other.parentId;
    span.otelKind ??= other.otelKind;
    span.isParentRemote ??= other.isParentRemote;
    span.traceState ??= other.traceState;
    span.dropped = Math.max(span.dropped, other.dropped);
  }
  if (attributes.size > span.attributes.layout.positions.size) span.attributes = Attributes.of(attributes);
  span.events = eventsOf(records);
  span.links = union(
    records.map((record) => record.links),
    linkKey,
  );
  return span;
}
