import type { Connection } from './connection';
import { servedDownloads } from './served-files';
import type { Download } from './source';
import { urlSource } from './url';

/** What to open, as data that the page can send to the worker. */
export type Target =
  | { type: 'urls'; addresses: string[]; base: string }
  | { type: 'served'; id: string; base: string }
  | { type: 'backend'; connection: Connection; id: string }
  | { type: 'blobs'; blobs: { name: string; blob: Blob }[] }
  /** From a source that lives on the page. The stream is transferred, so it can be opened once. */
  | { type: 'stream'; name: string; stream: ReadableStream<Uint8Array> };

export async function* downloadsOf(target: Target, signal: AbortSignal): AsyncIterable<Download> {
  if (target.type === 'urls') for (const address of target.addresses) yield* urlSource(target.base).downloads(address, signal);
  else if (target.type === 'served') yield* servedDownloads(target.base, target.id, signal);
  else if (target.type === 'backend')
    yield (await import('./backends/backend-source')).backendSource(target.connection).download(target.id);
  else if (target.type === 'stream') yield { name: target.name, open: async () => ({ body: target.stream }) };
  else for (const { name, blob } of target.blobs) yield { name, open: async () => ({ body: blob.stream(), size: blob.size }) };
}
