import { groupBy } from '../json/collections';
import { asNumber, isText, plainText, stringify, type Json } from '../json/value';
import { SCORE_EVENT, SCORE_KEYS } from '../trace/score';
import { createEvent, createSpan, type Span, type SpanEvent } from '../trace/span';
import { fromAnyTime } from '../trace/time';
import { byStart } from '../trace/tree';
import { attributesOf } from './attribute-set';

/** A score as a backend keeps it, apart from the spans. Without a span id, it is about the whole trace. */
export interface FoundScore {
  traceId?: string;
  spanId?: string;
  /** Tells a score that an export lists twice from two equal ones. */
  id?: Json;
  name: Json | undefined;
  /** A number, a truth value or a label. */
  value: Json | undefined;
  label?: Json;
  explanation?: Json;
  source?: Json;
  count?: number;
  time?: Json;
}

function scoreEvent({ spanId, name, value, label, explanation, source, count, time }: FoundScore): SpanEvent | undefined {
  const isTruth = typeof value === 'boolean';
  const number = isTruth ? Number(value) : isText(value) ? undefined : asNumber(value);
  const word = plainText(label ?? (isTruth || number === undefined ? value : undefined)) || undefined;
  if (!isText(name) || (number ?? word) === undefined) return undefined;
  const attributes = attributesOf({
    [SCORE_KEYS.name]: name,
    [SCORE_KEYS.value]: number,
    [SCORE_KEYS.label]: word,
    [SCORE_KEYS.explanation]: explanation || undefined,
    [SCORE_KEYS.source]: source,
    [SCORE_KEYS.count]: count && count > 1 ? count : undefined,
    [SCORE_KEYS.isOfTrace]: spanId === undefined || undefined,
  });
  return createEvent(SCORE_EVENT, fromAnyTime(time), attributes);
}

/** Matches the scores of one input with its spans, which may come before or after them. */
export class InputScores {
  private readonly scores = new Map<string, FoundScore>();
  private readonly spans: Span[] = [];

  add(score: FoundScore): void {
    this.scores.set(score.id ? stringify([score.id, score.spanId ?? '']) : `${this.scores.size}`, score);
  }

  see(span: Span): void {
    if (!span.isFragment) this.spans.push(span);
  }

  /** For each span that has scores, a record that adds them to it. A trace's own go to its first root. */
  *fragments(): Generator<Span> {
    if (this.scores.size === 0) return;
    const [byId, byTrace] = [groupBy(this.spans, ({ spanId }) => spanId), groupBy(this.spans, ({ traceId }) => traceId)];
    const roots = new Map(Array.from(byTrace, ([traceId, spans]) => [traceId, firstRoot(spans)]));
    const holderOf = ({ traceId, spanId }: FoundScore) =>
      spanId === undefined ? roots.get(traceId!) : byId.get(spanId)?.find((span) => (traceId ?? span.traceId) === span.traceId);
    for (const [span, scores] of groupBy(this.scores.values(), holderOf)) {
      const events = scores.flatMap((score) => scoreEvent(score) ?? []);
      if (span && events.length > 0)
        yield { ...createSpan(span.traceId, span.spanId, ''), isFragment: true, events, raw: span.raw };
    }
  }
}

function firstRoot(spans: readonly Span[]): Span {
  const ids = new Set(spans.map(({ spanId }) => spanId));
  // A record that only ends a span names no parent, and has no start.
  const roots = spans.filter(({ parentId, start }) => !ids.has(parentId!) && !Number.isNaN(start));
  return roots.sort(byStart)[0] ?? spans[0]!;
}
