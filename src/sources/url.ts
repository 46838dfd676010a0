import { displayAddress, get, parseAddress } from './http';
import type { Download, Source } from './source';

export function urlDownload(url: URL, name = url.protocol.startsWith('http') ? displayAddress(url) : 'The data'): Download {
  return {
    name,
    async open(signal) {
      const { body, headers } = await get(url, signal);
      const size = headers.has('content-encoding') ? undefined : Number(headers.get('content-length')) || undefined;
      return { body: body ?? new Blob([]).stream(), size };
    },
  };
}

/** Any address on the web. A run's id is its address, which may be relative to `base`. */
export function urlSource(base?: string): Source {
  return {
    async *downloads(address) {
      const url = parseAddress(address, base);
      const isOurs = base !== undefined && url.origin === new URL(base).origin;
      // On our own host, the file's name says more than its address.
      yield urlDownload(
        url,
        isOurs
          ? decodeURIComponent(
              url.pathname
                .split('/')
                .at(-1)!
                .replace(/%(?![\da-f]{2})/gi, '%25'),
            ) || undefined
          : undefined,
      );
    },
  };
}
