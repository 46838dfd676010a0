import { queryFromParams } from '../../sources/run-query';
import type { RunFacets, RunQuery } from '../../sources/source';
import type { Filters } from '../state/session-query';
import { patched } from '../state/view-store';

const HOUR_MS = 3_600_000;

/** The values of `since`. With `custom`, `after` and `before` hold ISO times. */
export const PERIODS: Record<string, { label: string; ms?: number }> = {
  '1h': { label: 'Last hour', ms: HOUR_MS },
  '24h': { label: 'Last 24 hours', ms: 24 * HOUR_MS },
  '7d': { label: 'Last 7 days', ms: 7 * 24 * HOUR_MS },
  '30d': { label: 'Last 30 days', ms: 30 * 24 * HOUR_MS },
  all: { label: 'Any time' },
  custom: { label: 'Between…' },
};

/** What a list can be narrowed by, and what it is narrowed by now. */
export interface FilterScope {
  /** Those in force: what the reader has chosen and the source can apply, over the source's defaults. */
  filters: Filters;
  /** What the source groups runs by, and the groups that it has. */
  group?: { kind: string; names: string[]; isNeeded: boolean };
  /** Only where the rows are made from the runs' spans. A backend's own list tells too little for most filters. */
  facets?: () => Promise<RunFacets>;
  /** How many runs are still to be read, so that a filter or a search may miss them. */
  unread?: number;
}

/** The same filters always give the same text. */
export function filtersText(filters: Filters): string {
  const params = patched(new URLSearchParams(), filters);
  params.sort();
  return String(params);
}

/** The query that the filters stand for at this moment. */
export function queryOf(filters: Filters): RunQuery {
  const { since = 'all', after = '', before = '', inConversation } = filters;
  const now = Date.now();
  const { ms } = PERIODS[since] ?? {};
  const [from, to] = since === 'custom' ? [Date.parse(after), Date.parse(before)] : ms ? [now - ms] : [];
  return {
    ...queryFromParams(patched(new URLSearchParams(), filters)),
    from: from ? from * 1000 : undefined,
    to: to ? to * 1000 : undefined,
    conversation: inConversation,
  };
}

const NO_CONDITIONS = new Set(['sort', 'showsPlain', 'inFull']);

/** The keys of the filters that leave runs out. */
export const conditionsIn = (filters: Filters): string[] =>
  Object.entries(filters).flatMap(([key, value]) =>
    value === undefined || NO_CONDITIONS.has(key) || (key === 'since' && value === 'all') ? [] : [key],
  );

export const cleared = (keys: readonly string[]): Filters => Object.fromEntries(keys.map((key) => [key, undefined]));
