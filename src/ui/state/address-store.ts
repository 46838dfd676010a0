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
  /** The address that the throttle holds back. */
  let held: string | undefined;
  function release() {
    clearTimeout(timer);
    if (held !== undefined) history.replaceState(history.state, '', held);
    held = undefined;
  }

  const store = memoryViewStore(new URLSearchParams(location.search), (isNewPlace) => {
    const address = addressOf(store.get());
    if (isNewPlace) {
      // Back must find the place as the reader left it.
      release();
      return history.pushState(store.place(), '', address);
    }
    clearTimeout(timer);
    held = address;
    recentWrites = recentWrites.filter((time) => time > performance.now() - BURST_MS);
    if (recentWrites.length >= WRITES_PER_BURST) timer = setTimeout(release, THROTTLED_MS);
    else {
      recentWrites.push(performance.now());
      release();
    }
  });
  history.replaceState(store.place(), '');
  addEventListener('popstate', ({ state }) => {
    held = undefined;
    store.restore(new URLSearchParams(location.search), Number(state));
  });
  return store;
}
