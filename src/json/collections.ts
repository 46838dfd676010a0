export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The position of the first item that passes, in a list whose passing items all come last. */
export function firstPassing<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A longest selection of `items`, in their order, whose ranks never fall. It takes n log n time. */
export function longestRising<Item>(items: readonly Item[], rankOf: (item: Item) => number): Item[] {
  const ranks = items.map(rankOf);
  const tails: number[] = [];
  const previous = ranks.map((rank, position) => {
    const length = firstPassing(tails, (tail) => ranks[tail]! > rank);
    tails[length] = position;
    return tails[length - 1] ?? -1;
  });
  const kept: Item[] = [];
  for (let position = tails.at(-1) ?? -1; position >= 0; position = previous[position]!) kept.push(items[position]!);
  return kept.reverse();
}

/** The items under their keys, in order of first appearance. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export const totalOf = (counts: ReadonlyMap<unknown, number>): number =>
  [...counts.values()].reduce((sum, count) => sum + count, 0);

/** A look-up from each word to what it means. The table gives each meaning's words, parted by spaces. */
export function byWord<Meaning extends string>(
  table: Partial<Record<Meaning, string>>,
): ReadonlyMap<string | undefined, Meaning> {
  const entries = Object.entries(table) as [Meaning, string][];
  return new Map(entries.flatMap(([meaning, words]) => words.split(' ').map((word) => [word, meaning] as const)));
}

/** Does the work at most once for each object, and keeps the result for as long as that object lives. */
export function memoized<Key extends object, Result, Rest extends unknown[] = []>(work: (key: Key, ...rest: Rest) => Result) {
  const results = new WeakMap<Key, Result>();
  return (key: Key, ...rest: Rest): Result => {
    if (!results.has(key)) results.set(key, work(key, ...rest));
    return results.get(key)!;
  };
}
