import { perAnalysis, type Analysis } from '../analysis/analyse';
import { isSamePart } from '../analysis/messages/identity';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import { turnInput, turnOutput, type Located } from '../analysis/turns/turn-content';
import type { Turn } from '../analysis/turns/turns';
import { append } from '../json/collections';
import { plainText } from '../json/value';
import type { Attributes } from '../trace/attributes';
import type { Message, Payload } from '../trace/content';
import { payloadsGone } from '../trace/payload-markers';
import { findByKey } from '../trace/run';
import { isPlaceholder } from '../trace/span';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { handoffDetail } from './handoffs';

export interface ShownPayload {
  payload: Payload;
  /** Set when it was taken from another span of the turn. */
  from?: SpanHandle;
}

const isSameMessage = (a: Message, b: Message) =>
  a.parts.length === b.parts.length && a.parts.every((part, at) => isSamePart(part, b.parts[at]!));

function resentCount({ run, turns }: Analysis, index: IndexIntoSpans): number {
  const { kinds, turnOf } = turns;
  const messages = run.content(index).input?.messages;
  if (kinds[index] !== 'model' || !messages) return 0;
  let earlier = index - 1;
  const isEarlierCall = () =>
    kinds[earlier] === 'model' &&
    turnOf[earlier]?.agent === turnOf[index]?.agent &&
    !(run.spans[earlier]!.end > run.spans[index]!.end);
  while (earlier >= 0 && !isEarlierCall()) earlier--;
  if (earlier < 0) return 0;
  const { input, output } = run.content(earlier);
  const known = [...(input?.messages ?? []), ...(output?.messages ?? [])];
  const firstNew = messages.findIndex((message, at) => message.role !== known[at]?.role || !isSameMessage(message, known[at]));
  return firstNew < 0 ? messages.length - 1 : firstNew;
}

/** How each merge treated this span's result. */
function mergeRoles(analysis: Analysis, spanId: string) {
  const labelOf = (id: string) => (analysis.run.find(id) === NO_SPAN ? id : spanHandle(analysis, analysis.run.find(id)).label);
  return analysis.recordedMerges.flatMap((merge) => {
    const exclusion = merge.excluded.find((entry) => entry.spanId === spanId);
    const outcome = exclusion ? 'excluded' : merge.selected.includes(spanId) ? 'selected' : undefined;
    const conflicts = merge.conflicts
      .filter(({ a, b }) => a === spanId || b === spanId)
      .map(({ a, b, ...account }) => ({ other: labelOf(a === spanId ? b : a), ...account }));
    return outcome || conflicts.length > 0
      ? { merge: spanHandle(analysis, merge.span), outcome, reason: exclusion?.reason ?? undefined, conflicts }
      : [];
  });
}

/** Positions among the run's hand-offs, by the turn that receives them and by each span that makes or receives them. */
const handoffIndex = perAnalysis(({ handoffs }) => {
  const index = new Map<IndexIntoSpans | Turn, number[]>();
  handoffs.forEach(({ receiver, calls }, position) => {
    for (const key of receiver ? [receiver, receiver.span, ...calls] : calls) append(index, key, position);
  });
  return index;
});

const turnAt = ({ turns }: Analysis, index: IndexIntoSpans) => (turns.kinds[index] === 'agent' ? turns.turnOf[index] : undefined);

/** The hand-offs that a call makes, or that a turn receives. */
export function handoffsAt(analysis: Analysis, index: IndexIntoSpans): number[] {
  const positions = [index, turnAt(analysis, index) ?? index].flatMap((key) => handoffIndex(analysis).get(key) ?? []);
  return [...new Set(positions)].sort((a, b) => a - b);
}

/** What a span was given and what it produced. A turn that records neither has those of the calls inside it. */
export function exchangeOf(analysis: Analysis, index: IndexIntoSpans) {
  const [{ input, output }, turn] = [analysis.run.content(index), turnAt(analysis, index)];
  const shown = (own: Payload | undefined, ofTurn: typeof turnInput): ShownPayload | undefined => {
    const found: Located | undefined = own ? { span: index, payload: own } : turn && ofTurn(analysis.run, analysis.turns, turn);
    return found && { payload: found.payload, from: found.span === index ? undefined : spanHandle(analysis, found.span) };
  };
  return { input: shown(input, turnInput), output: shown(output, turnOutput) };
}

export function spanDetail(analysis: Analysis, key: string) {
  const { run, turns, usage } = analysis;
  const index = findByKey(run, key);
  if (index === NO_SPAN) return null;
  const span = run.spans[index]!;
  const facts = run.facts[index]!;
  const content = run.content(index);
  const turn = turns.turnOf[index];
  const [handoff, ...moreHandoffs] = handoffsAt(analysis, index);
  const isInsideReceiver = handoff === undefined && turn && handoffIndex(analysis).has(turn);
  return {
    ...spanHandle(analysis, index),
    spanId: span.spanId,
    traceId: span.traceId,
    name: span.name,
    kind: turns.kinds[index]!,
    isPlaceholder: isPlaceholder(span),
    role: facts.role,
    /** From the start of the run. */
    at: span.start - run.start,
    duration: span.end - span.start,
    isTimeEstimated: facts.isTimeEstimated,
    model: facts.model,
    /** As recorded on the span. */
    tokens: facts.tokens,
    tokensCount: usage.counts[index] === 1,
    subtreeTokens: usage.subtreeTokens[index]!,
    costUsd: facts.costUsd,
    stopReason: facts.stopReason,
    error: facts.error || undefined,
    dropped: span.dropped,
    /** Why its payloads were removed, if they were. */
    gone: payloadsGone(span),
    provider: content.provider,
    settings: content.settings,
    references: content.references,
    redacted: content.redacted,
    toolCallId: content.toolCallId,
    ...exchangeOf(analysis, index),
    /** How many leading input messages this agent's previous model call already had. */
    resent: resentCount(analysis, index),
    /** The hand-offs that this span receives or makes: the first one whole, the others by position. */
    handoff: handoff === undefined ? undefined : handoffDetail(analysis, handoff),
    moreHandoffs,
    /** For a span inside a turn: that turn, if it was handed something. */
    receivingTurn: isInsideReceiver ? spanHandle(analysis, turn.span) : undefined,
    mergeRoles: mergeRoles(analysis, span.spanId),
  };
}

export type SpanDetail = NonNullable<ReturnType<typeof spanDetail>>;
export type MergeRole = SpanDetail['mergeRoles'][number];

export type Pairs = [key: string, value: string][];

const pairs = (attributes: Attributes): Pairs => attributes.entries().map(([key, value]) => [key, plainText(value) ?? 'null']);

/** A span as recorded, uninterpreted. A link to a span outside this run has no `span`. */
export function spanRecord(analysis: Analysis, key: string) {
  const { run } = analysis;
  const span = run.spans[findByKey(run, key)];
  if (!span) return null;
  return {
    attributes: pairs(span.attributes),
    resource: pairs(span.origin.resource),
    scope: span.origin.scope,
    events: span.events.map(({ name, time, attributes }) => ({ name, at: time - run.start, attributes: pairs(attributes) })),
    links: span.links.map(({ traceId, spanId, attributes }) => {
      const index = run.find(spanId, traceId);
      return {
        traceId,
        spanId,
        span: index === NO_SPAN ? undefined : spanHandle(analysis, index),
        attributes: pairs(attributes),
      };
    }),
    raw: span.raw?.text() ?? '',
  };
}
