import { append, firstPassing } from '../../json/collections';
import type { Span } from '../../trace/span';
import type { Micros } from '../../trace/time';
import { perAnalysis } from '../analyse';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';

type Period = readonly [from: Micros, to: Micros];

/** The same moments, as periods that are in order and do not touch. */
function merged(periods: readonly Period[]): Period[] {
  const result: [Micros, Micros][] = [];
  for (const [from, to] of periods.filter(([start, end]) => start < end).sort(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

const lengthOf = (periods: readonly Period[]): Micros => merged(periods).reduce((sum, [from, to]) => sum + to - from, 0);

function without([start, end]: Period, gaps: readonly Period[]): Period[] {
  const left: Period[] = [];
  let from = start;
  for (const gap of merged(gaps)) {
    left.push([from, Math.min(gap[0], end)]);
    from = Math.max(from, gap[1]);
  }
  return [...left, [from, end]];
}

/**
 * Where a run's time went, by the clock on the wall: a moment counts once for an agent, however many of its turns were open.
 * A turn waits while any turn below it, or any that it had set to work, is running, unless it calls its model meanwhile.
 * One with no end lasts as long as the run.
 */
export const timesOf = perAnalysis((analysis) => {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const periodOf = ({ start, end }: Turn): Period => [start, end || run.end];
  const waits = new Map<Turn, Period[]>();
  for (const turn of turns.turns) {
    const senders = timeline.handoffsTo(turn).flatMap(({ kind, sender }) => (kind === 'delegate' && sender ? [sender] : []));
    for (const caller of new Set([turn.above, ...senders])) if (caller) append(waits, caller, periodOf(turn));
  }
  function working(turn: Turn): Period[] {
    const gaps = merged(waits.get(turn) ?? []);
    // A call that began before the wait may be only a stream that stayed open.
    const beganWaiting = ({ start }: Span) => (gaps[firstPassing(gaps, ([, to]) => to > start)]?.[0] ?? Infinity) <= start;
    const calls = gaps.length > 0 ? timeline.modelCalls(turn).filter((call) => run.after[call] === call + 1) : [];
    const meanwhile = calls.map((call) => run.spans[call]!).filter(beganWaiting);
    const period = periodOf(turn);
    return [
      ...without(period, gaps),
      ...meanwhile.map(({ start, end }): Period => [Math.max(start, period[0]), Math.min(end, period[1])]),
    ];
  }
  const turnsOf = turns.agents.names.map((): Turn[] => []);
  for (const turn of turns.turns) turnsOf[turn.agent]!.push(turn);
  const unknown = Number.isNaN(run.start) ? NaN : 0;
  return {
    ownTimeOf: (turn: Turn): Micros => lengthOf(working(turn)),
    /** NaN when no times are recorded. */
    byAgent: turnsOf.map((own) => {
      const ownTime = unknown + lengthOf(own.flatMap(working));
      return { ownTime, waitingTime: lengthOf(own.map(periodOf)) - ownTime };
    }),
    /** While no turn was open. */
    outside: run.end - run.start - lengthOf(turns.turns.map(periodOf)),
  };
});
