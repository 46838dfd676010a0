import { useState, type ReactNode } from 'react';
import { grouped } from '../../trace/wording';

interface Props<Item> {
  items: readonly Item[];
  size: number;
  children: (item: Item, index: number) => ReactNode;
}

/** The first few items of a list that may be very long, and more on request. */
export function Paged<Item>({ items, size, children }: Props<Item>) {
  const [shown, setShown] = useState(size);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button className="link block py-1 font-sans text-sm" onClick={() => setShown(shown * 3)}>
          Show more ({grouped(items.length - shown)} left)
        </button>
      )}
    </>
  );
}
