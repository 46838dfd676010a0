import { useQuery, type QueryKey } from '@tanstack/react-query';
import { storedConversationPath } from '../../sources/connection';
import { byConversation, meets, sortedRuns } from '../../sources/run-selection';
import type { ListedRun, RunFacets, RunQuery } from '../../sources/source';
import { useHost } from '../state/hooks';
import type { ViewPatch } from '../state/view-store';
import type { FilterScope } from './filters';

/** The runs that meet the filters, in the order in which they are shown. */
export interface Arranged {
  /** A conversation's turns are one group, unless that would break the order that the reader asked for. */
  groups: ListedRun[][];
  runs: ListedRun[];
  plainCount: number;
}

/** A list of runs, whatever its source. */
export interface Listing extends Arranged, FilterScope {
  /** The view of the list, without its filters. */
  place: ViewPatch;
  /** What a run's address says of this list. */
  list: string;
  viewOf(id: string): ViewPatch;
  conversationView?(id: string, turn: ListedRun): ViewPatch;
  /** The rows are not yet those that the filters ask for. */
  isLoading: boolean;
  unread: number;
  /** Why the rows lack the reader's verdicts and notes. */
  notesError?: Error;
  loadMore?(): unknown;
  isLoadingMore?: boolean;
}

export const storedConversation = (id: string): ViewPatch => ({ url: storedConversationPath(id), conversation: id });

export function inGroups(runs: ListedRun[], { sort }: RunQuery, plainCount = 0): Arranged {
  const groups = (sort?.by ?? 'start') === 'start' ? byConversation(runs) : runs.map((run) => [run]);
  return { groups, runs: groups.flat(), plainCount };
}

/** Applies a query to rows in memory. Plain traces are folded away only beside other runs. */
export function arranged(rows: readonly ListedRun[], query: RunQuery): Arranged {
  const met = rows.filter((run) => meets(run, query));
  const others = met.filter(({ isPlain }) => !isPlain);
  const shown = query.showsPlain || others.length === 0 ? met : others;
  return inGroups(sortedRuns(shown, query.sort), query, met.length - others.length);
}

export function facetsOf(rows: readonly ListedRun[], attributeKeys: string[] = []): RunFacets {
  const all = (namesOf: (run: ListedRun) => string[] | undefined) => [...new Set(rows.flatMap((run) => namesOf(run) ?? []))];
  return {
    agents: all((run) => run.agents),
    tools: all((run) => run.tools),
    models: all((run) => run.models),
    detections: all((run) => run.detections),
    scores: all((run) => run.scores?.map(({ name }) => name)),
    attributeKeys,
  };
}

/** While there are `ids`, asks for their rows and puts what comes into the map of rows that is cached under `key`. */
export function useFilling<Row extends { id: string }>(key: QueryKey, ids: string[], fill: (ids: string[]) => Promise<Row[]>) {
  const { queries } = useHost();
  useQuery({
    queryKey: ['filling', key, ids],
    enabled: ids.length > 0,
    gcTime: 0,
    throwOnError: true,
    async queryFn() {
      const filled = (await fill(ids)).map((row) => [row.id, row] as const);
      queries.setQueryData<Map<string, Row>>(key, (rows) => rows && new Map([...rows, ...filled]));
      return null;
    },
  });
}
