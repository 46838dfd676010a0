import type { Link } from './shapes';

/** More edges than this cannot be read, and would slow the page. */
const MAX_EDGES = 100;
const EDGES_WHEN_THINNED = 60;

/** All links when they are few. Else each agent's busiest way in, then the busiest of the rest. Order is kept. */
export function thin<Kept extends Link>(links: readonly Kept[]): readonly Kept[] {
  if (links.length <= MAX_EDGES) return links;
  const busiest = links.toSorted((a, b) => b.count - a.count);
  const kept = new Set<Kept>();
  const reached = new Set<number>();
  const sent = new Set<number>();
  // Of equally busy links, prefer one from an agent not yet drawn as a sender, so that no hub is suggested.
  for (const spread of [true, false]) {
    for (const link of busiest) {
      if (reached.has(link.to) || (spread && sent.has(link.from) && link.count === busiest.at(-1)!.count)) continue;
      kept.add(link);
      reached.add(link.to);
      sent.add(link.from);
    }
  }
  for (const link of busiest) if (kept.size < EDGES_WHEN_THINNED && link.count > busiest.at(-1)!.count) kept.add(link);
  return links.filter((link) => kept.has(link));
}
