import { ArrowDown, ArrowUp } from 'lucide-react';
import { SORT_KEYS, type RunSort } from '../../sources/source';
import { IconButton, Select } from '../kit/controls';
import { useHost } from '../state/hooks';

/** Words start from A and scores from the worst. Other figures start from the largest. */
const firstOrder = (by: string) => (/^(?:status|goal|answer|agents|tools|models|score:)/.test(by) ? by : `-${by}`);
const reversed = ({ by, isAscending }: RunSort) => (isAscending ? `-${by}` : by);

interface HeadingProps {
  by: RunSort['by'];
  /** Without it, the table cannot be sorted. */
  sort?: RunSort;
  className?: string;
  children: string;
}

export function SortHeading({ by, sort, className, children }: HeadingProps) {
  const { view } = useHost();
  const isChosen = sort?.by === by;
  const Arrow = sort?.isAscending ? ArrowUp : ArrowDown;
  return (
    <div
      role="columnheader"
      aria-sort={isChosen ? (sort.isAscending ? 'ascending' : 'descending') : undefined}
      className={className}
    >
      {sort ? (
        <button
          className={`hover:text-ink ${isChosen ? 'font-medium text-ink' : ''}`}
          onClick={() => view.set({ sort: isChosen ? reversed(sort) : firstOrder(by) })}
        >
          {children}
          {isChosen && <Arrow aria-hidden className="ml-0.5 inline size-3 align-[-2px]" />}
        </button>
      ) : (
        children
      )}
    </div>
  );
}

/** Every order, also those that have no column. `only` names the keys that the rows have values for, if not all. */
export function SortChoice({ sort, scores, only }: { sort: RunSort; scores: string[]; only?: string[] }) {
  const { view } = useHost();
  const keys = [...new Set([...(only ?? SORT_KEYS), ...scores.map((name) => `score:${name}`), sort.by])];
  return (
    <div className="ml-auto flex gap-1">
      <Select
        label="Sort by"
        className="max-w-44 field-sizing-content"
        options={keys.map((key) => [key, `By ${key.replace(/^score:/, 'score ')}`])}
        value={sort.by}
        choose={(by) => view.set({ sort: firstOrder(by) })}
      />
      <IconButton
        icon={sort.isAscending ? ArrowUp : ArrowDown}
        label={sort.isAscending ? 'Ascending: reverse the order' : 'Descending: reverse the order'}
        onClick={() => view.set({ sort: reversed(sort) })}
      />
    </div>
  );
}
