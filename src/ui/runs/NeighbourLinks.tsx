import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronUp, type LucideIcon } from 'lucide-react';
import { useEffect } from 'react';
import type { Overview } from '../../session/session';
import type { AnyConnection } from '../../sources/connection';
import type { ListedRun } from '../../sources/source';
import { excerpt, grouped } from '../../trace/wording';
import { ViewLink } from '../kit/links';
import { useShortcuts } from '../kit/use-shortcuts';
import { catalogQuery } from '../state/catalog-query';
import { useHost, useRun, useView } from '../state/hooks';
import { filtersIn, type Filters } from '../state/session-query';
import type { ViewPatch } from '../state/view-store';
import type { Listing } from './listing';
import { listKey, runView } from './run-links';
import { useFileRuns } from './use-file-runs';
import { lastOpenKey } from './row-memory';
import { useSourceRuns } from './use-source-runs';

/** How far down the store's list a run that was opened by its link is looked for. */
const MAX_SEARCHED = 1000;

function Step({ icon: Icon, label, hint, to }: { icon: LucideIcon; label: string; hint: string; to?: ViewPatch }) {
  const [className, icon] = ['control w-7 justify-center px-0!', <Icon key="icon" aria-hidden className="size-3.5" />];
  return to ? (
    <ViewLink to={to} aria-label={label} title={hint} className={className}>
      {icon}
    </ViewLink>
  ) : (
    <button disabled aria-label={label} className={className}>
      {icon}
    </button>
  );
}

function Links({ listing, ids, searched = 0 }: { listing: Listing; ids: string[]; searched?: number }) {
  const { view, memory } = useHost();
  const [key, panel] = [listKey(listing), useView('panel')];
  const placeIn = (runs: ListedRun[]) => runs.findIndex(({ id }) => ids.includes(id));
  // A verdict may take the run out of its own list. Its neighbours are then those that it had.
  const isListed = placeIn(listing.runs) >= 0;
  const runs = isListed ? listing.runs : ((memory.get(key) as ListedRun[] | undefined) ?? []);
  const at = placeIn(runs);
  useEffect(() => {
    if (isListed) memory.set(key, listing.runs).set(lastOpenKey(key), listing.runs[at]!.id);
  }, [memory, key, isListed, listing.runs, at]);

  const { loadMore, isLoadingMore } = listing;
  const needsMore = at < 0 ? listing.runs.length < searched : isListed && at === runs.length - 1;
  useEffect(() => void (needsMore && !isLoadingMore && loadMore?.()), [needsMore, isLoadingMore, loadMore]);

  const [previous, next] = at < 0 ? [] : [runs[at - 1], runs[at + 1]];
  const viewOf = (run: ListedRun | undefined) => run && { ...runView(listing, run), panel };
  const open = (run: ListedRun | undefined) => () => run && view.go(viewOf(run)!);
  useShortcuts({ J: open(next), K: open(previous) });
  if (at < 0 || (runs.length < 2 && !loadMore)) return null;
  return (
    <div role="group" aria-label="Place in the list" className="flex shrink-0 items-center gap-1">
      <Step
        icon={ChevronUp}
        label="Previous run"
        hint={`Previous run (K): ${excerpt(previous?.name ?? '', 80)}`}
        to={viewOf(previous)}
      />
      <Step icon={ChevronDown} label="Next run" hint={`Next run (J): ${excerpt(next?.name ?? '', 80)}`} to={viewOf(next)} />
      <span className="ml-1 text-xs text-muted tabular-nums max-xl:sr-only">
        {grouped(at + 1)} of {grouped(runs.length)}
        {loadMore && '+'}
      </span>
    </div>
  );
}

function InFiles({ overview, filters }: { overview: Overview; filters: Filters }) {
  const { ref, summary } = useRun();
  const { text, detection, minCostUsd, sort = '' } = filters;
  const needsWholeRows = Boolean(text || detection || minCostUsd) || /^-?(?:answer|detections|cost)$/.test(sort);
  return <Links listing={useFileRuns(ref.session, overview, filters, needsWholeRows)} ids={summary.traceIds} />;
}

function InSource({ connection, filters }: { connection: AnyConnection; filters: Filters }) {
  const { listing, pages } = useSourceRuns(connection, filters, false);
  return (
    <Links
      listing={pages.isError ? { ...listing, loadMore: undefined } : listing}
      ids={[useView('id')!, ...useRun().summary.traceIds]}
      searched={connection.type === 'store' ? MAX_SEARCHED : 0}
    />
  );
}

/** The way to the next and the previous run of the list from which this one was opened, by its filters and its order. */
export default function NeighbourLinks({ overview }: { overview: Overview }) {
  const [source, list] = [useView('source'), useView('list')];
  const { data: catalog } = useQuery({ ...catalogQuery(useHost()), enabled: source !== undefined });
  const filters = filtersIn(new URLSearchParams(list));
  if (!source) return <InFiles overview={overview} filters={filters} />;
  const connection = catalog?.all.find(({ id }) => id === source);
  // A link to one of a backend's runs asks for no list.
  return connection && (list || connection.type === 'store') && <InSource connection={connection} filters={filters} />;
}
