import { InputError } from '../trace/input-error';
import { changesOf, IDLE_HEADER, NEXT_HEADER } from './changes';
import { STORE_RUNS_PATH } from './connection';
import { displayAddress, get, Gone, NotFound, OPEN_LOCAL_FILE, parseAddress } from './http';
import type { Download, Opened } from './source';

export function urlDownload(url: URL, name = url.protocol.startsWith('http') ? displayAddress(url) : 'The data'): Download {
  return { name, open: async (signal) => opened(await get(url, signal)) };
}

function opened({ body, headers }: Response): Opened {
  const size = headers.has('content-encoding') ? undefined : Number(headers.get('content-length')) || undefined;
  return { body: body ?? new Blob([]).stream(), size };
}

/** A path on our own server, which says in its reply whether there can be more. */
export function ownDownload(url: URL, name: string, change = changesOf(url)): Download {
  return {
    name,
    async open(signal) {
      const response = await get(url, signal);
      const query = response.headers.get(NEXT_HEADER);
      if (query === null) return opened(response);
      const next = async (nextSignal: AbortSignal) => {
        await change(nextSignal);
        const opening = ownDownload(new URL(`?${query}`, url), name, change).open(nextSignal);
        // Any other failure may pass.
        await opening.catch((error: unknown) => (error instanceof Gone ? Promise.reject(error) : undefined));
        return { name, open: () => opening };
      };
      return { ...opened(response), continuation: { idleMs: Number(response.headers.get(IDLE_HEADER)), next } };
    },
  };
}

/** Any address on the web, which may be relative to `base`. */
export function addressDownload(address: string, base: string): Download {
  const url = parseAddress(address, base);
  const isOurs = url.protocol.startsWith('http') && url.origin === new URL(base).origin;
  // On our own host, the file's name says more than its address.
  const fileName = new URLSearchParams(`name=${url.pathname.split('/').at(-1)!.replaceAll('+', '%2B')}`).get('name');
  // A trace that bears its input's name is taken to have no id of its own, so a stored run is not named by its id alone.
  const name = address.startsWith(STORE_RUNS_PATH) ? `Run ${fileName}` : fileName || displayAddress(url);
  const download = isOurs ? ownDownload(url, name) : urlDownload(url);
  if (!isOurs || URL.canParse(address)) return download;
  // A path on this site and a path on the reader's computer look alike.
  const explain = (error: unknown): never => {
    if (!(error instanceof NotFound)) throw error;
    throw new InputError(
      `${address.split('?')[0]!.slice(0, 200)} was not found on ${url.host}. If it is a path on your computer, a web page cannot read it.`,
      OPEN_LOCAL_FILE,
    );
  };
  return { ...download, open: (signal) => download.open(signal).catch(explain) };
}
