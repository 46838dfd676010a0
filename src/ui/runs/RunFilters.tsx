import { SlidersHorizontal } from 'lucide-react';
import { useRef, useState } from 'react';
import { Select } from '../kit/controls';
import { useShortcuts } from '../kit/use-shortcuts';
import { useHost } from '../state/hooks';
import { DETECTION_NAMES } from './detection-names';
import { TimeInput, TypedInput } from './filter-inputs';
import { PERIODS, type FilterScope } from './filters';
import { FilterChips, MoreFilters } from './MoreFilters';

const STATUSES = Object.entries({
  '': 'Any status',
  error: 'With errors',
  ok: 'Without errors',
  stopped: 'Stopped',
  running: 'Running',
  incomplete: 'Incomplete',
});
const DETECTIONS = Object.entries({
  '': 'Any or no detection',
  any: 'With detections',
  none: 'Without detections',
  ...DETECTION_NAMES,
});
const VERDICTS = Object.entries({ '': 'Any verdict', wrong: 'Marked wrong', right: 'Marked right', none: 'Not marked' });
/** A pattern that is much longer cannot be compiled. */
const LONGEST_TEXT = 10_000;
const SELECT = 'max-w-44 field-sizing-content max-sm:max-w-full max-sm:grow';

/** The filters of every list of runs, as items of the caller's wrapping row. With `hasRows`, they apply to rows on the page too. */
export function RunFilters({ scope: { filters, group, facets, unread }, hasRows }: { scope: FilterScope; hasRows?: boolean }) {
  const { view } = useHost();
  const { since, after, before, service, text, hasNotes } = filters;
  const [showsMore, setShowsMore] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  useShortcuts({ '/': () => search.current!.select() });
  const groups = [...new Set([...(group?.isNeeded ? [] : ['']), ...(group?.names ?? []), ...(service ? [service] : [])])];
  const select = (key: 'service' | 'status' | 'detection' | 'verdict', label: string, options: [string, string][]) => (
    <Select
      label={label}
      className={`${SELECT} ${filters[key] && !(key === 'service' && group?.isNeeded) ? 'border-accent-line! bg-accent-soft! text-accent!' : ''}`}
      options={options}
      value={filters[key] ?? ''}
      choose={(value) => view.set({ [key]: value })}
    />
  );
  return (
    <>
      <TypedInput
        ref={search}
        type="search"
        aria-label="Filter runs"
        placeholder={facets ? 'Search goals, answers and payloads' : 'Filter by name, agent or id'}
        maxLength={LONGEST_TEXT}
        className="control min-w-36 flex-1 max-sm:basis-full"
        value={text}
        apply={(value) => view.set({ text: value, q: undefined })}
      />
      {group &&
        select(
          'service',
          group.kind,
          groups.map((name) => [name, name || `Every ${group.kind}`]),
        )}
      {select(
        'status',
        'Status',
        facets ? STATUSES : STATUSES.filter(([value]) => value !== 'stopped' || value === filters.status),
      )}
      {facets && select('detection', 'Detection', DETECTIONS)}
      {(facets || hasRows) && select('verdict', 'Verdict', VERDICTS)}
      <Select
        label="Period"
        className={SELECT}
        options={Object.entries(PERIODS).map(([value, { label }]) => [value, label])}
        value={since}
        choose={(value) => view.set({ since: value, after: undefined, before: undefined })}
      />
      {(facets || hasRows) && (
        <button
          className="control"
          aria-pressed={Boolean(hasNotes)}
          onClick={() => view.set({ hasNotes: hasNotes ? undefined : '1' })}
        >
          With notes
        </button>
      )}
      {facets && (
        <button className="control aria-expanded:bg-chip" aria-expanded={showsMore} onClick={() => setShowsMore(!showsMore)}>
          <SlidersHorizontal aria-hidden className="size-3.5 text-muted" /> More
          <span className="sr-only"> filters</span>
        </button>
      )}
      {since === 'custom' && (
        <div className="order-last flex w-full flex-wrap items-center justify-end gap-2 text-muted">
          Started between <TimeInput name="after" label="Started after" value={after} />
          and <TimeInput name="before" label="Started before" value={before} />
        </div>
      )}
      {facets && showsMore && <MoreFilters filters={filters} facets={facets} isReading={Boolean(unread)} />}
      <FilterChips filters={filters} />
    </>
  );
}
