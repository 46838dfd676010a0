/** A longest selection of `items`, in their order, whose ranks never fall. It takes n log n time. */
export function longestRising<Item>(items: readonly Item[], rankOf: (item: Item) => number): Item[] {
  const ranks = items.map(rankOf);
  const tails: number[] = [];
  const previous = ranks.map((rank, position) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ranks[tails[middle]!]! > rank) high = middle;
      else low = middle + 1;
    }
    tails[low] = position;
    return tails[low - 1] ?? -1;
  });
  const kept: Item[] = [];
  for (let position = tails.at(-1) ?? -1; position >= 0; position = previous[position]!) kept.push(items[position]!);
  return kept.reverse();
}
