/** The WebSocket on which our server names the paths whose content has changed. One that ends in a slash stands for all below it. */
export const CHANGES_PATH = '/api/changes';
/** Reply headers of a path that can grow: the query that asks for what came after this reply, and how long it has been unchanged. */
export const NEXT_HEADER = 'hopscope-next';
export const IDLE_HEADER = 'hopscope-idle-ms';

const RECONNECT_MS = 2000;

/** One socket per page or worker, open only while someone listens. Unlike long polls, it takes none of a browser's six connections. */
const sockets = new Map<string, { socket: WebSocket; listeners: Set<Listener> }>();

/** Hears of the paths that have changed, and of the connection itself. */
type Listener = (news: string[] | 'opened' | 'closed') => void;

function connect(origin: string, listeners: Set<Listener>): void {
  const socket = new WebSocket(origin.replace(/^http/, 'ws') + CHANGES_PATH);
  sockets.set(origin, { socket, listeners });
  socket.onopen = () => listeners.forEach((listener) => listener('opened'));
  socket.onmessage = ({ data }) => {
    const paths = JSON.parse(data as string) as string[];
    listeners.forEach((listener) => listener(paths));
  };
  socket.onclose = () => {
    listeners.forEach((listener) => listener('closed'));
    setTimeout(() => sockets.get(origin)?.socket === socket && connect(origin, listeners), RECONNECT_MS);
  };
}

function listen({ origin }: URL, listener: Listener, signal: AbortSignal): void {
  if (signal.aborted) return;
  if (!sockets.has(origin)) connect(origin, new Set());
  const { socket, listeners } = sockets.get(origin)!;
  if (socket.readyState === socket.OPEN) listener('opened');
  listeners.add(listener);
  signal.addEventListener('abort', () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    sockets.get(origin)?.socket.close();
    sockets.delete(origin);
  });
}

/** Calls `changed` whenever what our server has at `url` may have changed, as anything may while there is no connection. */
function watchChanges(url: URL, changed: () => void, signal: AbortSignal): void {
  const covers = (path: string) => (path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path);
  listen(url, (news) => news !== 'closed' && (news === 'opened' || news.some(covers)) && changed(), signal);
}

/** Says whether our server is out of reach, at each attempt to connect and when the connection is lost. */
export const watchConnection = (url: URL, tell: (isLost: boolean) => void, signal: AbortSignal): void =>
  listen(url, (news) => tell(news === 'closed'), signal);

/** Makes a function that resolves once `url` may have changed since it last resolved. */
export function changesOf(url: URL): (signal: AbortSignal) => Promise<void> {
  let hasChanged: boolean | undefined;
  let wake = () => {};
  return async (signal) => {
    if (hasChanged === undefined) {
      hasChanged = false;
      signal.addEventListener('abort', () => wake());
      watchChanges(url, () => ((hasChanged = true), wake()), signal);
    }
    if (!hasChanged && !signal.aborted) await new Promise<void>((resolve) => (wake = resolve));
    signal.throwIfAborted();
    hasChanged = false;
  };
}
