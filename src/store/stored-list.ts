import { existsSync } from 'node:fs';
import type { RunPage, RunQuery } from '../sources/source';
import { listUnfolding } from '../sources/store';
import { storePath } from './disk';
import { isFault } from './faults';
import { StoreClient } from './store-client';

/**
 * The first `limit` stored runs that meet a query, whether or not a server is running. Runs that have yet to be analysed or
 * indexed, as when `hopscope run` has just ended, are seen to first if the store can be written to.
 */
export async function storedList(
  folder: string,
  query: RunQuery & { limit: number },
  onProgress: (text: string) => void,
): Promise<RunPage> {
  if (!existsSync(storePath(folder))) return { runs: [] };
  const store = new StoreClient({ folder }, (event) => 'progress' in event && onProgress(event.progress));
  try {
    await store.call('catchUp').catch((error: unknown) => {
      if (!isFault(error, 'full', 'locked')) throw error;
    });
    const source = { list: (asked: RunQuery) => store.call('list', asked) };
    const { query: shown, ...page } = await listUnfolding(source, query, new AbortController().signal);
    while (page.cursor && page.runs.length < query.limit) {
      const next = await source.list({ ...shown, cursor: page.cursor, limit: query.limit - page.runs.length });
      page.runs.push(...next.runs);
      page.cursor = next.cursor;
    }
    return page;
  } finally {
    await store.close();
  }
}
