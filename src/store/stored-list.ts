import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { RunPage, RunQuery } from '../sources/source';
import { storePath } from './disk';
import { isFault } from './faults';
import { StoreClient } from './store-client';

/** A long backlog, as after an upgrade, is left to a server or to later commands. */
const MAX_CATCHING_UP_MS = 10_000;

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
    const caughtUp = store.call('catchUp').catch((error: unknown) => {
      if (!isFault(error, 'full', 'locked')) throw error;
    });
    await Promise.race([caughtUp, pause(MAX_CATCHING_UP_MS, undefined, { ref: false })]);
    let page: RunPage = { runs: [] };
    do {
      const next = await store.call('list', { ...query, cursor: page.cursor, limit: query.limit - page.runs.length });
      page = { ...next, runs: [...page.runs, ...next.runs] };
    } while (page.cursor && page.runs.length < query.limit);
    return page;
  } finally {
    await store.close();
  }
}
