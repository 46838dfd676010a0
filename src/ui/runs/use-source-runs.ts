import { keepPreviousData, skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { ReadRow } from '../../engine/backend-rows';
import { ADAPTERS } from '../../sources/backends/adapters';
import type { AnyConnection, Connection } from '../../sources/connection';
import { runSource } from '../../sources/run-source';
import { rowHolds } from '../../sources/run-selection';
import type { ListedRun, RunQuery } from '../../sources/source';
import { listUnfolding } from '../../sources/store';
import { useHost, useView } from '../state/hooks';
import type { Filters } from '../state/session-query';
import { filtersText, queryOf, type FilterScope } from './filters';
import { arranged, facetsOf, inGroups, storedConversation, useFilling, type Listing } from './listing';
import { useNotedRuns } from './use-noted-runs';
import { sourceKey } from './use-store-changes';

/** Long enough to read a run, compare it and come back to the same pages. */
const KEPT_MS = 600_000;
const READS_AT_ONCE = 4;
/** Several backends take a start of zero as "not given", and then look back only a day or two. */
const EARLIEST = 1e6;
const NOTHING_READ = new Map<string, ReadRow>();

/** The filters that a backend applies to all of its runs. */
const ofBackend = ({ since, after, before, service, status, text }: Filters): Filters => ({
  since,
  after,
  before,
  service,
  status,
  text,
});

export function sourceQueryOf({ type }: AnyConnection, filters: Filters): RunQuery {
  const query = queryOf(filters);
  return type === 'store' ? query : { ...query, from: query.from ?? EARLIEST, to: query.to ?? Date.now() * 1000 };
}

/** What the source itself can be asked. */
export function useSourceScope(connection: AnyConnection, chosen: Filters, isEnabled = true): FilterScope {
  const backend = connection.type === 'store' ? undefined : connection;
  const { groupedBy, needsGroup } = backend ? ADAPTERS[backend.type] : { groupedBy: 'service', needsGroup: false };
  const source = runSource(connection);
  const { data: names = [] } = useQuery({
    queryKey: [...sourceKey(connection.id), connection.url, 'services'],
    queryFn: ({ signal }) => source.services(signal),
    enabled: isEnabled,
  });
  return {
    filters: backend ? ofBackend({ since: '24h', service: backend.project, ...chosen }) : { since: 'all', ...chosen },
    group: groupedBy ? { kind: groupedBy, names, isNeeded: Boolean(needsGroup || backend?.project) } : undefined,
    facets: source.facets && (() => source.facets!(new AbortController().signal)),
  };
}

export function useRunPages(connection: AnyConnection, filters: Filters) {
  const pages = useInfiniteQuery({
    queryKey: [...sourceKey(connection.id), connection.url, 'pages', filtersText(filters)],
    // Later pages keep the first one's period, since a cursor is good only for its own query.
    initialPageParam: null as RunQuery | null,
    async queryFn({ pageParam, signal }) {
      const source = runSource(connection);
      if (pageParam) return { ...(await source.list(pageParam, signal)), query: pageParam };
      return listUnfolding(source, sourceQueryOf(connection, filters), signal);
    },
    getNextPageParam: ({ query, cursor }) => (cursor ? { ...query, cursor } : undefined),
    placeholderData: keepPreviousData,
    gcTime: KEPT_MS,
    // A row that a refresh leaves as it was is not drawn again.
    structuralSharing: true,
  });
  const { data } = pages;
  const runs = useMemo(() => [...new Map(data?.pages.flatMap((page) => page.runs.map((run) => [run.id, run]))).values()], [data]);
  return { pages, runs };
}

/** Fetches a backend's listed runs, a few at a time, for what its list does not tell. */
function useReadRows(backend: Connection | undefined, runs: ListedRun[], { text, attributes }: RunQuery) {
  const { engine } = useHost();
  const prices = useView('prices');
  const key = [...sourceKey(backend?.id ?? ''), backend?.url, 'read', text, attributes, prices];
  const { data = NOTHING_READ } = useQuery({ queryKey: key, queryFn: skipToken, initialData: NOTHING_READ, gcTime: KEPT_MS });
  const unread = backend ? runs.flatMap(({ id }) => (data.has(id) ? [] : [id])) : [];
  useFilling(key, unread.slice(0, READS_AT_ONCE), (ids) =>
    Promise.all(ids.map((id) => engine.readRow(backend!, id, { text, attributes }, prices))),
  );
  return { read: data, unread: unread.length };
}

/** The sorts that a backend's own rows have the values for. */
export const LISTED_SORTS = ['start', 'duration', 'status', 'goal', 'verdict', 'notes'];

/**
 * The runs of the store or of a backend. What a backend cannot apply covers only the pages that are loaded. With `inFull`, each
 * of their runs is fetched, and so is searched and filtered as a file's is.
 */
export function useSourceRuns(connection: AnyConnection, chosen: Filters, isOnShow = true) {
  const scope = useSourceScope(connection, chosen, isOnShow);
  const isStore = connection.type === 'store';
  const reading = connection.type !== 'store' && chosen.inFull ? connection : undefined;
  const { verdict, hasNotes, showsPlain, sort } = chosen;
  const onRows = { verdict, hasNotes, showsPlain, sort: LISTED_SORTS.includes(sort?.replace(/^-/, '') ?? '') ? sort : undefined };
  const filters = isStore ? scope.filters : { ...(reading ? chosen : onRows), ...scope.filters };
  // A backend would drop the runs that hold the text only in a payload, and knows less of a status than their spans do.
  const asked = reading ? { ...scope.filters, text: undefined, status: undefined } : scope.filters;
  const { pages, runs } = useRunPages(connection, asked);

  const text = filtersText(filters);
  // oxlint-disable-next-line react/exhaustive-deps
  const query = useMemo(() => queryOf(filters), [text]);
  const { read, unread } = useReadRows(reading, runs, query);
  const plainCount = pages.data?.pages[0]?.plainCount;
  const merged = useMemo(
    () => runs.map((run): ListedRun & ReadRow => (reading ? { ...run, ...read.get(run.id) } : run)),
    [runs, reading, read],
  );
  const { noted: rows, notesError, awaitsNotes } = useNotedRuns(merged, reading && query.text);
  const listed = useMemo(() => {
    if (isStore) return inGroups(rows, query, plainCount);
    const held = rows.filter((run) => (!query.attributes || run.hasAttributes) && (run.match || rowHolds(run, query.text)));
    return arranged(held, { ...query, from: undefined, to: undefined, service: undefined });
  }, [isStore, rows, query, plainCount]);

  const source = connection.id;
  const listing: Listing = {
    ...listed,
    ...scope,
    filters,
    facets: reading ? async () => facetsOf(rows) : scope.facets,
    place: { source },
    list: filtersText(isStore ? chosen : filters),
    viewOf: (id) => ({ source, id }),
    conversationView: isStore ? storedConversation : undefined,
    isLoading: !pages.isError && (pages.isPending || pages.isPlaceholderData || (awaitsNotes && Boolean(verdict || hasNotes))),
    notesError,
    unread: isStore ? (pages.data?.pages[0]?.pendingCount ?? 0) : unread,
    loadMore: pages.hasNextPage && !pages.isPlaceholderData ? pages.fetchNextPage : undefined,
    isLoadingMore: pages.isFetchingNextPage,
  };
  return { listing, pages, loaded: rows };
}
