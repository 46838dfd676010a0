import { useMemo, useRef, type ReactNode } from 'react';
import type { ListedRun } from '../../sources/source';
import { failureOf } from '../../trace/input-error';
import { plural } from '../../trace/wording';
import { sideText } from '../compare/sides';
import { Empty } from '../kit/Empty';
import { ViewLink } from '../kit/links';
import { useHome, useHost, useView, useViewValue } from '../state/hooks';
import { useScrollMemory } from '../state/memory';
import { cleared, conditionsIn, queryOf } from './filters';
import { facetsOf, type Listing } from './listing';
import { listKey, runView } from './run-links';
import { RunFilters } from './RunFilters';
import type { RowSettings } from './RunRow';
import { RunTable } from './RunTable';
import { SortChoice } from './sorting';
import { useRowFocus, useRowHeights } from './row-memory';

/** The page around a list. Back returns to the same place in it. */
export function ListPage({ children }: { children: ReactNode }) {
  const scroller = useRef<HTMLElement>(null);
  useScrollMemory(scroller, 'runs');
  return (
    <main ref={scroller} className="relative flex-1 overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto max-w-400 py-5 sm:px-4">{children}</div>
    </main>
  );
}

function PlainTraces({ listing: { runs, plainCount, filters } }: { listing: Listing }) {
  const { view } = useHost();
  if (plainCount === 0 || (!filters.showsPlain && runs[0]?.isPlain)) return null;
  return (
    <button className="link" onClick={() => view.set({ showsPlain: filters.showsPlain ? undefined : '1' })}>
      {filters.showsPlain ? 'Hide' : 'Show'} {plural(plainCount, 'trace')} in which no agent, model or tool ran
    </button>
  );
}

function NoRuns({ listing: { filters, loadMore } }: { listing: Listing }) {
  const { view } = useHost();
  if (loadMore) return <Empty title="No match among the newest runs">Older runs have not been searched yet.</Empty>;
  const conditions = conditionsIn(filters).filter((key) => view.get().has(key) || (key === 'text' && view.get().has('q')));
  return (
    <Empty title="No run matches">
      <p>Change the filters{filters.since !== 'all' && ', or look further back'}.</p>
      <div className="flex justify-center gap-2">
        {conditions.length > 0 && (
          <button className="control" onClick={() => view.set({ ...cleared(conditions), q: undefined })}>
            Clear the filters
          </button>
        )}
        {filters.since === '24h' && (
          <button className="control" onClick={() => view.set({ since: '7d' })}>
            Show the last 7 days
          </button>
        )}
      </div>
    </Empty>
  );
}

function TickedRuns({ ticked, viewOf }: { ticked: string[] } & Pick<Listing, 'viewOf'>) {
  const { view } = useHost();
  const [a, b] = ticked.map((id) => sideText(viewOf(id)));
  return (
    <div className="pointer-events-none sticky bottom-4 z-10 flex justify-center">
      <div
        role="group"
        aria-label="Ticked runs"
        className="pointer-events-auto flex items-center gap-3 rounded-lg border border-line-strong bg-page py-1.5 pr-1.5 pl-3 shadow-lg"
      >
        <span aria-live="polite">{b ? '2 runs ticked' : 'Tick another run to compare'}</span>
        {b && (
          <ViewLink
            to={{ page: 'compare', a, b }}
            className="control border-ink! bg-ink! font-medium text-page! hover:opacity-85"
          >
            Compare
          </ViewLink>
        )}
        <button className="control" onClick={() => view.set({ ticked: undefined })}>
          Untick
        </button>
      </div>
    </div>
  );
}

interface Props {
  listing: Listing;
  /** How many runs meet the filters, where that is more than the listing holds. */
  total?: number;
  /** The orders that the rows have the values for, if not all. */
  sorts?: string[];
  showsFile?: boolean;
  remove?(run: ListedRun): void;
  /** Beside the filters. */
  actions?: ReactNode;
  /** Above the rows, such as what the filters do not cover. */
  note?: ReactNode;
  /** Why the rows are missing or out of date. */
  failure?: ReactNode;
  /** In place of "No run matches". */
  empty?: ReactNode;
}

/** The one list of runs, with its filters: of open files, of the store or of a backend. */
export function RunList({ listing, total, sorts, showsFile, remove, actions, note, failure, empty }: Props) {
  const { view } = useHost();
  const { runs, filters, isLoading, unread, loadMore, isLoadingMore } = listing;
  const [key, isWhole, canCompare] = [listKey(listing), listing.facets !== undefined, useHome() === 'app'];
  const origin = useView('origin');
  useViewValue((keys) => String(keys.getAll('ticked')));
  const ticked = view.get().getAll('ticked').slice(-2);
  const settings = useMemo((): RowSettings => {
    function tick(id: string) {
      const before = view.get().getAll('ticked');
      view.set({ ticked: before.includes(id) ? before.filter((other) => other !== id) : [...before.slice(-1), id] });
    }
    const viewOf = (run: ListedRun) => ({ ...runView(listing, run), origin });
    return { viewOf, isWhole, text: filters.text, showsFile, remove, tick: canCompare ? tick : undefined };
    // The key stands for all that is read of the listing.
    // oxlint-disable-next-line react/exhaustive-deps
  }, [view, key, origin, isWhole, showsFile, remove, canCompare]);
  const table = useRef<HTMLElement>(null);
  const hasRows = runs.length > 0 && !isLoading;
  useRowHeights(table, key, hasRows);
  useRowFocus(table, key, hasRows, settings.tick);

  const { sort = { by: 'start' as const } } = queryOf(filters);
  const count = `${plural(total ?? runs.length, 'run')}${loadMore && total === undefined ? ' so far' : ''}`;
  const isNarrowed = conditionsIn(filters).length > 0;
  const isSettled = !isLoading && !failure && unread === 0;
  return (
    <div className="space-y-3">
      <search className="flex flex-wrap gap-2 px-3">
        <RunFilters scope={listing} hasRows />
        {actions}
      </search>
      {note && <div className="px-3 text-muted">{note}</div>}
      {failure && <div className="px-3">{failure}</div>}
      {listing.notesError && (
        <p role="alert" className="px-3 text-warning">
          Verdicts and notes could not be read. {failureOf(listing.notesError).cause}
        </p>
      )}
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-1 px-3 text-muted">
        <span role="status">{isLoading ? (filters.text ? 'Searching…' : 'Loading runs…') : runs.length > 0 && count}</span>
        {unread > 0 && (
          <span>
            Still reading {plural(unread, 'run')}
            {isNarrowed && ', which the filters may miss'}
          </span>
        )}
        <PlainTraces listing={listing} />
        {runs.length > 1 && <SortChoice sort={sort} scores={facetsOf(runs).scores} only={sorts} />}
      </div>
      {runs.length > 0 && (
        <nav ref={table} aria-label="Runs" aria-busy={isLoading} className={isLoading || failure ? 'opacity-50' : ''}>
          <RunTable
            groups={listing.groups}
            conversationView={listing.conversationView}
            narrow={isWhole && !filters.inConversation ? (inConversation) => view.set({ inConversation }) : undefined}
            settings={settings}
            sort={sort}
            ticked={ticked}
          />
        </nav>
      )}
      {isSettled && runs.length === 0 && (empty || <NoRuns listing={listing} />)}
      {loadMore && (
        <div className="flex justify-center">
          <button className="control" aria-disabled={isLoadingMore} onClick={() => isLoadingMore || loadMore()}>
            {isLoadingMore ? 'Loading…' : 'Load more'}
          </button>
        </div>
      )}
      {canCompare && ticked.length > 0 && <TickedRuns ticked={ticked} viewOf={listing.viewOf} />}
    </div>
  );
}
