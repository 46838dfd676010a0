import type { Micros } from '../trace/time';
import type { Turn, Turns } from './turns';

/** Gives a turn's duration less the time during which any turn below it was running. */
export function ownTime({ turns }: Turns): (turn: Turn) => Micros {
  const waited = new Map<Turn, { until: Micros; total: Micros }>();
  for (const { above, start, end } of turns.toSorted((a, b) => a.start - b.start)) {
    if (!above) continue;
    const wait = waited.get(above) ?? { until: above.start, total: 0 };
    const until = Math.min(end, above.end);
    if (until > wait.until) waited.set(above, { until, total: wait.total + Math.max(0, until - Math.max(start, wait.until)) });
  }
  return (turn) => turn.end - turn.start - (waited.get(turn)?.total ?? 0) || 0;
}
