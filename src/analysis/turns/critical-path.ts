import { append } from '../../json/collections';
import { ROUNDING_SLACK, SKEW_SLACK, type Micros } from '../../trace/time';
import { isWithin, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import { timelineOf } from './timeline';
import type { Turn } from './turns';

/** A stretch of time for which the run's end was waiting on one span. */
interface Stretch {
  span: IndexIntoSpans;
  from: Micros;
  to: Micros;
  /** The span had been asked for and had not started, as in a queue. */
  isWait: boolean;
}

/** A span may end this share of its length after its result was used, or after the work that it only listened to. */
const TAIL = 0.05;

/** What each span set going: its children, and the turns that it handed work to elsewhere in the run. */
function effectsOf({ run, handoffs }: Analysis): Map<IndexIntoSpans, IndexIntoSpans[]> {
  const cause = run.parent.slice();
  for (const { kind, sender, receiver, calls } of handoffs) {
    if (kind === 'transfer' || !sender || !receiver || !(sender.start < receiver.start)) continue;
    if (isWithin(run, sender.span, receiver.span) || isWithin(run, receiver.span, sender.span)) continue;
    // Of several senders, the last to finish is the one that was waited for.
    const earlier = cause[receiver.span]!;
    if (earlier === run.parent[receiver.span] || run.spans[earlier]!.end < sender.end)
      cause[receiver.span] = calls[0] ?? sender.span;
  }
  const effects = new Map<IndexIntoSpans, IndexIntoSpans[]>();
  cause.forEach((up, span) => run.spans[span]!.start >= 0 && append(effects, up, span));
  return effects;
}

/** The chain of work that decided how long the run took, in order of time. */
export const criticalPath = perAnalysis((analysis): Stretch[] => {
  const { run, turns } = analysis;
  const effects = effectsOf(analysis);
  // A queued task outlives its sender, so a span counts until the last thing that it set going has ended.
  const lastEnd = Float64Array.from(run.spans, ({ end }) => end || run.end);
  const leadsToCall = Uint8Array.from(turns.kinds, (kind) => Number(kind === 'model' || kind === 'tool' || kind === 'retrieval'));
  const causesFirst = [NO_SPAN];
  for (const span of causesFirst) for (const effect of effects.get(span) ?? []) causesFirst.push(effect);
  for (const span of causesFirst.reverse()) {
    for (const effect of span === NO_SPAN ? [] : (effects.get(span) ?? [])) {
      lastEnd[span] = Math.max(lastEnd[span]!, lastEnd[effect]!);
      leadsToCall[span]! |= leadsToCall[effect]!;
    }
  }
  const lengthOf = (span: IndexIntoSpans) => lastEnd[span]! - run.spans[span]!.start;
  // A server's open connection or a poll ends just after the work that it waits for, so in a near tie the work comes last.
  const rank = (span: IndexIntoSpans) => lastEnd[span]! - (leadsToCall[span] ? 0 : TAIL * lengthOf(span));

  const path: Stretch[] = [];
  let now = run.end;
  /** The span whose start the walk has just passed. */
  let awaited = NO_SPAN;
  /** The turn whose start it passed last. */
  let nextTurn: Turn | undefined;
  function walkBack(span: IndexIntoSpans, until: Micros): void {
    const end = span === NO_SPAN ? until : Math.max(until, Math.min(now, run.spans[span]!.end || now));
    if (end < now && awaited !== NO_SPAN) path.push({ span: awaited, from: end, to: now, isWait: true });
    if (until < end) path.push({ span, from: until, to: end, isWait: false });
    now = Math.min(now, until);
  }
  /** Whether the span was over, or had given its result, by the moment that the walk has reached. */
  function isAwaited(span: IndexIntoSpans): boolean {
    const [overlap, length] = [lastEnd[span]! - now, lengthOf(span)];
    if (overlap <= ROUNDING_SLACK) return true;
    // Where the clock leaves it open, the hand-offs say whose result the next turn began with.
    const senders = (nextTurn && isWithin(run, awaited, nextTurn.span) ? timelineOf(analysis).handoffsTo(nextTurn) : []).flatMap(
      ({ sender }) => (sender && !isWithin(run, sender.span, awaited) ? [sender.span] : []),
    );
    return senders.length > 0
      ? senders.some((sender) => isWithin(run, span, sender))
      : overlap <= Math.max(Math.min(SKEW_SLACK, length / 2), TAIL * length);
  }
  const visit = (span: IndexIntoSpans) => ({
    span,
    pending: effects.get(span)?.sort((a, b) => rank(a) - rank(b)) ?? [],
    // The walk entered the span before its end, so whatever ran in it at that moment was awaited too.
    enteredAt: lastEnd[span]! > now ? now : NaN,
  });
  for (const stack = [visit(NO_SPAN)]; stack.length > 0;) {
    const { span, pending, enteredAt } = stack.at(-1)!;
    const effect = pending.pop();
    if (effect === undefined) {
      if (span !== NO_SPAN) walkBack(span, Math.min(now, run.spans[span]!.start));
      awaited = stack.pop()!.span;
      if (turns.turnOf[span]?.span === span) nextTurn = turns.turnOf[span];
    } else if (run.spans[effect]!.start < now && (now === enteredAt || isAwaited(effect))) {
      walkBack(span, Math.min(now, lastEnd[effect]!));
      stack.push(visit(effect));
    }
  }
  return path.reverse();
});
