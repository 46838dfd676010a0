import { useEffect } from 'react';
import { changesOf, watchConnection } from '../../sources/changes';
import { STORE_ID, STORE_RUNS_PATH } from '../../sources/connection';
import { pause } from '../../sources/pause';
import { useHost } from '../state/hooks';

const REST_MS = 300;
/** A run stops being "running" by silence, which is no change that the store could announce. */
const RECHECK_MS = 30_000;

/** Every query about a source starts with this key. */
export const sourceKey = (id: string) => ['source', id];

/** Keeps the store's lists up to date. Each stays on show until the next is there. */
export function useStoreChanges(isShown: boolean): void {
  const { base, queries } = useHost();
  useEffect(() => {
    if (!isShown) return;
    const abort = new AbortController();
    const change = changesOf(new URL(STORE_RUNS_PATH, base));
    const filter = { queryKey: sourceKey(STORE_ID) };
    const refresh = () => queries.invalidateQueries(filter, { cancelRefetch: false });
    async function follow() {
      for (;;) {
        await change(abort.signal);
        // A request that is under way may be older than the change, and may be the reader's own for more runs.
        if (queries.isFetching(filter)) await refresh();
        await refresh();
        await pause(REST_MS, abort.signal);
      }
    }
    follow().catch(() => {});
    // Asking a server that has gone makes the list say so.
    let wasLost = false;
    watchConnection(
      new URL(base),
      (isLost) => {
        if (isLost && !wasLost) void refresh();
        wasLost = isLost;
      },
      abort.signal,
    );
    const timer = setInterval(refresh, RECHECK_MS);
    return () => {
      clearInterval(timer);
      abort.abort();
    };
  }, [base, queries, isShown]);
}
