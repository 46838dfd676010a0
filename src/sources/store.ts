import { STORE_FACETS_PATH, STORE_RUNS_PATH, storedRunPath } from './connection';
import { get } from './http';
import { checkPeriod, queryToParams } from './run-query';
import type { RunFacets, RunPage, RunQuery, RunSource } from './source';
import { ownDownload } from './url';

/** The runs that the server at `base` has received. */
export function storeSource(base: string): RunSource {
  async function list(query: RunQuery, signal: AbortSignal) {
    checkPeriod(query);
    const url = new URL(STORE_RUNS_PATH, base);
    url.search = String(queryToParams(query));
    return (await (await get(url, signal)).json()) as RunPage & { services: string[] };
  }
  return {
    list,
    services: async (signal) => (await list({ limit: 1 }, signal)).services,
    facets: async (signal) => (await (await get(new URL(STORE_FACETS_PATH, base), signal)).json()) as RunFacets,
    download: (id) => ownDownload(new URL(storedRunPath(id), base), `Run ${id}`),
  };
}

/** A query's first page, and the query that gave it. Plain traces are folded away only beside other runs. */
export async function listUnfolding(
  source: Pick<RunSource, 'list'>,
  query: RunQuery,
  signal: AbortSignal,
): Promise<RunPage & { query: RunQuery }> {
  const page = await source.list(query, signal);
  const hidesAll = page.runs.length === 0 && !page.cursor && page.plainCount && !query.showsPlain;
  return hidesAll ? listUnfolding(source, { ...query, showsPlain: true }, signal) : { ...page, query };
}

export async function deleteStoredRun(base: string, id: string): Promise<void> {
  await get(new URL(storedRunPath(id), base), new AbortController().signal, { method: 'DELETE' });
}
