import { ChevronDown, ChevronUp, Search } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { keyAt } from '../../../engine/columns';
import { grouped, plural } from '../../../trace/wording';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useHost, useRun, useView } from '../../state/hooks';
import { useSelect, useSelectedRow } from '../../state/selection';
import { useRowFilter } from '../waterfall/use-row-filter';
import { passes } from '../waterfall/visible-rows';
import { MatchesElsewhere } from './MatchesElsewhere';
import { hasSorted, lowerBound, useMatches } from './use-matches';

/** A pattern that is much longer cannot be compiled. */
const LONGEST_QUERY = 10_000;

export function SearchBox() {
  const { view } = useHost();
  const { snapshot } = useRun();
  const select = useSelect();
  const selected = useSelectedRow();
  const query = useView('q') ?? '';
  const all = useMatches();
  const filter = useRowFilter();
  const matches = useMemo(() => all?.filter((row) => passes(snapshot, filter, row)), [all, snapshot, filter]);
  const input = useRef<HTMLInputElement>(null);
  // One search runs at a time. What is typed meanwhile waits here, so a large trace is not searched once per key.
  const [typed, setTyped] = useState<string>();
  const isSearching = query !== '' && !matches;
  // Once it is in the address, the address leads, so that Back brings its search back.
  if (typed === query) setTyped(undefined);
  const jumpsToFirst = useRef(selected < 0);

  useEffect(() => {
    if (isSearching) return;
    if (typed !== undefined && typed !== query) {
      jumpsToFirst.current = true;
      view.set({ q: typed });
    } else if (jumpsToFirst.current && matches) {
      jumpsToFirst.current = false;
      if (matches.length > 0) select.span(keyAt(snapshot, hasSorted(matches, selected) ? selected : matches[0]!));
    }
  }, [isSearching, typed, query, matches, selected, select, snapshot, view]);

  function step(direction: 1 | -1) {
    if (!matches?.length) return;
    const next = direction === 1 ? lowerBound(matches, selected + 1) : lowerBound(matches, selected) - 1;
    select.span(keyAt(snapshot, matches.at(next % matches.length)!));
  }
  useShortcuts({ '/': () => input.current?.select(), n: () => step(1), N: () => step(-1) });

  const position = hasSorted(matches, selected) ? lowerBound(matches!, selected) + 1 : 0;
  const found = !matches?.length
    ? 'No matches'
    : position
      ? `${grouped(position)} of ${grouped(matches.length)}`
      : plural(matches.length, 'match', 'matches');
  return (
    <search className="relative order-last flex h-7 w-full items-center gap-1.5 rounded-md border border-line-strong pr-1 pl-2 focus-within:border-accent sm:order-none sm:w-72 xl:w-[26rem]">
      <Search aria-hidden className="size-3.5 shrink-0 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search spans"
        placeholder="Search names, attributes and payloads"
        className="min-w-0 flex-1 outline-none! placeholder:text-muted"
        spellCheck={false}
        maxLength={LONGEST_QUERY}
        value={typed ?? query}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
          if (event.key === 'Escape' && !event.currentTarget.value) event.currentTarget.blur();
        }}
      />
      <span role="status" aria-label="Search results" className="text-xs whitespace-nowrap text-muted tabular-nums">
        {query && (isSearching ? 'Searching…' : found)}
      </span>
      {query ? (
        (
          [
            [ChevronUp, 'Previous match', -1],
            [ChevronDown, 'Next match', 1],
          ] as const
        ).map(([Icon, label, direction]) => (
          <button
            key={label}
            aria-label={label}
            title={label}
            disabled={!matches?.length}
            className="rounded p-1 text-muted hover:bg-chip disabled:opacity-40"
            onClick={() => step(direction)}
          >
            <Icon aria-hidden className="size-3.5" />
          </button>
        ))
      ) : (
        <kbd aria-hidden className="px-1.5 font-mono text-xs text-muted">
          /
        </kbd>
      )}
      <MatchesElsewhere
        query={query || undefined}
        hidden={(all?.length ?? 0) - (matches?.length ?? 0)}
        showHidden={() => (jumpsToFirst.current = true)}
      />
    </search>
  );
}
