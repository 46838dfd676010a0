// Runtimes that pass messages give each delivery a span, the handler, and tie it to its cause by links.
import { firstPassing } from '../../json/collections';
import type { DescribedTree } from '../../trace/run';
import { isPlaceholder } from '../../trace/span';
import { SKEW_SLACK } from '../../trace/time';
import { byStart, childrenOf, isWithin, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';

/** Bounds the search from each turn, which keeps the work linear. */
const MAX_CAUSES = 256;

/** The handlers, and the missing parents that stand for handlers which were never exported: those with no handler below them. */
function handlersIn(tree: DescribedTree, described: readonly IndexIntoSpans[], namePrefix: string): IndexIntoSpans[] {
  const recorded = described.filter((index) => tree.spans[index]!.name.startsWith(namePrefix));
  if (recorded.length === 0) return recorded;
  const holdsOne = (root: IndexIntoSpans) =>
    isWithin(tree, root, recorded[firstPassing(recorded, (index) => index >= root)] ?? NO_SPAN);
  return [...recorded, ...childrenOf(tree, NO_SPAN).filter((root) => isPlaceholder(tree.spans[root]!) && !holdsOne(root))];
}

/** Each handler's first agent span and whether it calls a model, leaving out what handlers below it do. */
export function handlerWork(tree: DescribedTree, described: readonly IndexIntoSpans[], namePrefix: string) {
  const { facts, parent } = tree;
  const handlers = handlersIn(tree, described, namePrefix);
  const work = new Map(handlers.map((handler) => [handler, { turn: NO_SPAN, callsModel: false }]));
  if (work.size === 0) return work;
  const handlerOf = new Int32Array(facts.length);
  facts.forEach(({ kind }, index) => {
    handlerOf[index] = work.has(index) ? index : (handlerOf[parent[index]!] ?? NO_SPAN);
    const done = work.get(handlerOf[index]);
    if (done && kind === 'model') done.callsModel = true;
    if (done?.turn === NO_SPAN && kind === 'agent') done.turn = index;
  });
  return work;
}

const linkedFrom = ({ spans, find }: DescribedTree, index: IndexIntoSpans) =>
  spans[index]!.links.map(({ spanId, traceId }) => find(spanId, traceId));

/** The messages that were routed and that no recorded handler took, in order of time. */
function untakenMessages(tree: DescribedTree, described: readonly IndexIntoSpans[], handlers: Iterable<IndexIntoSpans>) {
  const taken = new Set([...handlers].flatMap((handler) => linkedFrom(tree, handler)));
  const routed = new Set(described.flatMap((index) => linkedFrom(tree, index)));
  return [...routed]
    .filter((sent) => sent !== NO_SPAN && !taken.has(sent))
    .sort((a, b) => byStart(tree.spans[a]!, tree.spans[b]!));
}

/** Lets each handler's turn follow the turns of the nearest handlers that caused it. */
export function followCauses(tree: DescribedTree, described: readonly IndexIntoSpans[], namePrefix: string): void {
  const work = handlerWork(tree, described, namePrefix);
  let untaken: IndexIntoSpans[] | undefined;
  /** A missing handler's links are lost with it. What it took is the last message before it that no other did. */
  function causesOf(index: IndexIntoSpans): IndexIntoSpans[] {
    const { links, start } = tree.spans[index]!;
    if (links.length > 0) return linkedFrom(tree, index);
    if (!work.has(index) || !isPlaceholder(tree.spans[index]!)) return [tree.parent[index]!];
    untaken ??= untakenMessages(tree, described, work.keys());
    return [untaken[firstPassing(untaken, (sent) => tree.spans[sent]!.start > start + SKEW_SLACK) - 1] ?? NO_SPAN];
  }
  for (const [handler, { turn }] of work) {
    if (turn === NO_SPAN) continue;
    const follows: IndexIntoSpans[] = [];
    const causes = new Set([handler]);
    for (const cause of causes) {
      const earlier = cause === handler ? NO_SPAN : (work.get(cause)?.turn ?? NO_SPAN);
      if (earlier !== NO_SPAN) follows.push(earlier);
      else if (cause !== NO_SPAN && causes.size < MAX_CAUSES) for (const next of causesOf(cause)) causes.add(next);
    }
    if (follows.length > 0 && !follows.some((earlier) => isWithin(tree, earlier, turn))) tree.facts[turn]!.follows ??= follows;
  }
}
