/** The WebSocket on which our server names the paths whose content has changed. One that ends in a slash stands for all below it. */
export const CHANGES_PATH = '/api/changes';
/** Reply headers of a path that can grow: the query that asks for what came after this reply, and how long it has been unchanged. */
export const NEXT_HEADER = 'hopscope-next';
export const IDLE_HEADER = 'hopscope-idle-ms';

const RECONNECT_MS = 2000;

/** One socket per page or worker, open only while someone listens. Unlike long polls, it takes none of a browser's six connections. */
const sockets = new Map<string, { socket: WebSocket; listeners: Set<(paths?: string[]) => void> }>();

function connect(origin: string, listeners: Set<(paths?: string[]) => void>): void {
  const socket = new WebSocket(origin.replace(/^http/, 'ws') + CHANGES_PATH);
  sockets.set(origin, { socket, listeners });
  // Anything may have changed while there was no connection.
  socket.onopen = () => listeners.forEach((listener) => listener());
  socket.onmessage = ({ data }) => {
    const paths = JSON.parse(data as string) as string[];
    listeners.forEach((listener) => listener(paths));
  };
  socket.onclose = () => setTimeout(() => sockets.get(origin)?.socket === socket && connect(origin, listeners), RECONNECT_MS);
}

/** Calls `changed` whenever what our server has at `url` may have changed, until `signal` aborts. */
function watchChanges(url: URL, changed: () => void, signal: AbortSignal): void {
  if (signal.aborted) return;
  if (sockets.has(url.origin)) changed();
  else connect(url.origin, new Set());
  const { listeners } = sockets.get(url.origin)!;
  const covers = (path: string) => (path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path);
  const listener = (paths?: string[]) => (!paths || paths.some(covers)) && changed();
  listeners.add(listener);
  signal.addEventListener('abort', () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    sockets.get(url.origin)?.socket.close();
    sockets.delete(url.origin);
  });
}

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
