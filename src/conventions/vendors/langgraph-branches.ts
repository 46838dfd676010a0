import { memoized } from '../../json/collections';
import { payloadText, plainStretches } from '../../trace/content';
import type { DescribedTree } from '../../trace/run';
import type { IndexIntoSpans } from '../../trace/tree';

/** One run of a graph's node. */
export interface Visit {
  span: IndexIntoSpans;
  name: string;
}

function textOfCall({ facts, after, content }: DescribedTree, { span }: Visit, side: 'input' | 'output'): string {
  const kinds = facts.slice(span, after[span]).map(({ kind }) => kind);
  const at = side === 'input' ? kinds.indexOf('model') : kinds.lastIndexOf('model');
  return at < 0 ? '' : payloadText(content(span + at)[side]);
}

/** By node: the nodes whose results are in its first prompt. It is empty unless that accounts for every node of both steps. */
function readPairs(tree: DescribedTree, earlier: readonly Visit[], later: readonly Visit[]): Map<string, string[]> {
  const results = earlier.map((visit) => textOfCall(tree, visit, 'output'));
  const signs = results.map((result, at) =>
    plainStretches(result).filter((stretch) => results.every((other, of) => of === at || !other.includes(stretch))),
  );
  const pairs = later.map((visit): [string, string[]] => {
    const prompt = textOfCall(tree, visit, 'input');
    return [visit.name, earlier.filter((_, at) => signs[at]!.some((sign) => prompt.includes(sign))).map(({ name }) => name)];
  });
  const isComplete =
    pairs.every(([, names]) => names.length > 0) && new Set(pairs.flatMap(([, names]) => names)).size === earlier.length;
  return new Map(isComplete ? pairs : []);
}

const pairsIn = memoized<DescribedTree, Map<string, Map<string, string[]>>>(() => new Map());

/**
 * Where several nodes run side by side in each of two steps, the metadata does not say which followed which, but the prompts do.
 * A graph's edges are fixed, so the prompts are read only the first time that the same nodes meet.
 */
export function branchPairs(tree: DescribedTree, earlier: readonly Visit[], later: readonly Visit[]): Map<string, string[]> {
  if (earlier.length < 2 || later.length < 2) return new Map();
  const known = pairsIn(tree);
  const key = JSON.stringify([earlier, later].map((visits) => visits.map(({ name }) => name).sort()));
  if (!known.has(key)) known.set(key, readPairs(tree, earlier, later));
  return known.get(key)!;
}
