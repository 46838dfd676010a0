import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { ADAPTERS } from '../../sources/backends/adapters';
import type { AnyConnection } from '../../sources/connection';
import { runSource } from '../../sources/run-source';
import type { RunQuery } from '../../sources/source';
import { useViewValue } from '../state/hooks';
import { filtersIn, queryOf, type Filters } from './filters';
import { sourceKey } from './use-store-changes';

/** The filters that the reader has chosen, those in force with the source's defaults, and what the source groups runs by. */
export function useSourceFilters(connection: AnyConnection) {
  const backend = connection.type === 'store' ? undefined : connection;
  const { groupedBy, needsGroup } = backend ? ADAPTERS[backend.type] : { groupedBy: 'service', needsGroup: false };
  const chosen = filtersIn(new URLSearchParams(useViewValue(String)));
  const { data: names = [] } = useQuery({
    queryKey: [...sourceKey(connection.id), connection.url, 'services'],
    queryFn: ({ signal }) => runSource(connection).services(signal),
  });
  return {
    chosen,
    filters: { since: backend ? '24h' : 'all', service: backend?.project, ...chosen },
    group: groupedBy ? { kind: groupedBy, names, isNeeded: Boolean(needsGroup || backend?.project) } : undefined,
  };
}

export function useRunPages(connection: AnyConnection, filters: Filters) {
  const pages = useInfiniteQuery({
    queryKey: [...sourceKey(connection.id), connection.url, filters],
    // Later pages keep the first one's period, since a cursor is good only for its own query.
    initialPageParam: null as RunQuery | null,
    async queryFn({ pageParam, signal }) {
      const query = pageParam ?? queryOf(filters);
      return { query, ...(await runSource(connection).list(query, signal)) };
    },
    getNextPageParam: ({ query, cursor }) => (cursor ? { ...query, cursor } : undefined),
    placeholderData: keepPreviousData,
  });
  const runs = [...new Map(pages.data?.pages.flatMap((page) => page.runs.map((run) => [run.id, run] as const))).values()];
  return { pages, runs };
}
