import type { Run } from '../../trace/run';
import { isPlaceholder } from '../../trace/span';
import { childrenOf, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { Succession, type Branch } from './succession';
import type { Turn, Turns } from './turns';

/**
 * For each turn with no agent above it, the turns that it follows under their workflow. Siblings that
 * overlap are parallel: they share their predecessors and never follow one another.
 */
export function predecessors(run: Run, turns: Turns): Map<Turn, Turn[]> {
  const follows = new Map<Turn, Turn[]>();
  const topTurns = turns.turns.filter((turn) => !turn.above);
  if (topTurns.length < 2) return follows;

  const succession = new Succession(run, turns);
  const branches = new Map<IndexIntoSpans, Branch>();
  const wrappers = new Set<IndexIntoSpans>();
  for (const turn of topTurns) {
    // A chat log has no times, only an order.
    const [start, end] = Number.isNaN(turn.start) ? [turn.span, turn.span] : [turn.start, turn.end || Infinity];
    branches.set(turn.span, { start, end, first: [turn], last: [turn] });
    for (let up = run.parent[turn.span]!; up !== NO_SPAN && !wrappers.has(up); up = run.parent[up]!) wrappers.add(up);
  }
  const branchesUnder = (index: IndexIntoSpans) => childrenOf(run, index).filter((child) => branches.has(child));

  for (const wrapper of [...wrappers].sort((a, b) => b - a)) {
    // A missing parent may have been an agent, whose workers hand nothing to each other.
    const siblings = branchesUnder(wrapper).map((child) => branches.get(child)!);
    branches.set(wrapper, chain(siblings, succession, isPlaceholder(run.spans[wrapper]!) ? undefined : follows));
  }
  const rootsByTrace = new Map<string, Branch[]>(run.traceIds.map((traceId) => [traceId, []]));
  for (const root of branchesUnder(NO_SPAN)) rootsByTrace.get(run.spans[root]!.traceId)!.push(branches.get(root)!);
  for (const roots of rootsByTrace.values()) chain(roots, succession, follows);
  return follows;
}

/** Links siblings that follow one another, and gives the branch that they make together. */
function chain(siblings: Branch[], succession: Succession, follows: Map<Turn, Turn[]> | undefined): Branch {
  const byEnd = siblings.toSorted((a, b) => a.end - b.end);
  const whole: Branch = { start: siblings[0]?.start ?? 0, end: byEnd.at(-1)?.end ?? 0, first: [], last: [] };
  const started = new Set<Branch>();
  let ended = 0;
  let frontier: Turn[] = [];
  /** Turns that began after the same ones had ended. */
  const stages: { earlier: Turn[]; later: Turn[] }[] = [];
  for (const branch of siblings) {
    const from = ended;
    while (started.has(byEnd[ended]!) && succession.hasEnded(byEnd[ended]!, branch)) ended++;
    if (ended > from) {
      frontier = byEnd.slice(from, ended).flatMap(({ last }) => last);
      stages.push({ earlier: frontier, later: [] });
    }
    started.add(branch);
    for (const turn of branch.first) {
      if (frontier.length === 0) whole.first.push(turn);
      else follows?.set(turn, frontier);
      stages.at(-1)?.later.push(turn);
      // A join counts each finished branch once. If it fans out again, the count must not multiply.
      frontier = [...new Map(frontier.map((earlier) => [earlier.agent, earlier])).values()];
    }
  }
  for (const { earlier, later } of follows ? stages : [])
    succession.sourcesOf(later, earlier)?.forEach((sources, at) => follows!.set(later[at]!, sources));
  whole.last = byEnd.slice(ended).flatMap(({ last }) => last);
  return whole;
}
