import { memoryViewStore, type ViewStore } from './view-store';

/** Browsers refuse a page that rewrites its address on every frame of a drag. */
const WRITES_PER_BURST = 20;
const BURST_MS = 7000;
const THROTTLED_MS = 400;

export const addressOf = (view: URLSearchParams): string =>
  view.size > 0 ? `?${view.toString().replaceAll('%2F', '/').replaceAll('%3A', ':')}` : location.pathname;

export function addressViewStore(): ViewStore {
  let recentWrites: number[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const write = (method: 'pushState' | 'replaceState') => history[method](null, '', addressOf(store.get()));

  const store = memoryViewStore(new URLSearchParams(location.search), (isNewPage) => {
    clearTimeout(timer);
    recentWrites = recentWrites.filter((time) => time > performance.now() - BURST_MS);
    if (isNewPage) write('pushState');
    else if (recentWrites.length >= WRITES_PER_BURST) timer = setTimeout(write, THROTTLED_MS, 'replaceState');
    else {
      recentWrites.push(performance.now());
      write('replaceState');
    }
  });
  addEventListener('popstate', () => {
    clearTimeout(timer);
    store.restore(new URLSearchParams(location.search));
  });
  return store;
}
