import type { ReactNode } from 'react';
import { grouped } from '../../trace/wording';
import { Stretches } from './Stretches';

interface Props<Item> {
  items: readonly Item[];
  size: number;
  /** Items that are shown wherever they lie in the list, with `around` neighbours on either side. */
  isWanted?: (item: Item, index: number) => boolean;
  around?: number;
  children: (item: Item, index: number) => ReactNode;
}

/** The first few items of a list that may be very long, and more on request. */
export function Paged<Item>({ items, size, isWanted, around = 0, children }: Props<Item>) {
  const wanted = isWanted ? items.flatMap((item, at) => (at >= size && isWanted(item, at) ? { from: at, to: at + 1 } : [])) : [];
  const gap = (left: number, showMore: () => void) => (
    <button className="link block py-1 font-sans text-sm select-none" onClick={showMore}>
      Show more ({grouped(left)} left)
    </button>
  );
  return (
    <Stretches length={items.length} first={size} wanted={wanted} around={around} gap={gap}>
      {(from, to) => items.slice(from, to).map((item, offset) => children(item, from + offset))}
    </Stretches>
  );
}
