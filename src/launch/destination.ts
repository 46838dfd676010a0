import { FINGERPRINTS_HEADER, toHeader } from '../redact/fingerprints';
import { Refusal } from '../server/receiver/refusal';
import { relayPath, type RelayRefusal } from '../server/relay-route';
import { SPANS_PATH, storeRoutes } from '../server/store-routes';
import { passedFailure } from '../sources/http';
import type { Receipt, StoreOptions } from '../store/store';
import { StoreClient } from '../store/store-client';
import { InputError } from '../trace/input-error';
import type { Running } from './running';

/** Where a launched program's spans are stored. */
export interface Destination extends Pick<StoreClient, 'ingest' | 'close'> {
  /** The stored spans of these traces, and of those that are linked to them. */
  read(traceIds: string[]): Promise<Uint8Array>;
}

const stopped = (origin: string) => `The Hopscope at ${origin} no longer answers.`;

async function spansOf(ids: string[], ask: Running['ask']): Promise<Uint8Array> {
  const reply = await ask(SPANS_PATH, { method: 'POST', body: JSON.stringify({ ids }) });
  if (reply.ok) return new Uint8Array(await reply.arrayBuffer());
  throw (await passedFailure(reply)) ?? new InputError(`The runs could not be read back (${reply.status}).`, 'Try again.');
}

export function ownStore(options: StoreOptions, tell: (message: string) => void): Destination {
  const store = new StoreClient(options, (event) => 'told' in event && tell(event.told));
  const routes = storeRoutes(store);
  return {
    ingest: (...request) => store.ingest(...request),
    read: (ids) => spansOf(ids, async (path, init) => routes.request(path, init)),
    close: () => store.close(),
  };
}

/** Going through the server applies its redaction and retention, and its pages hear of each span at once. */
export function storeBehind({ origin, ask }: Running): Destination {
  const askOrExplain: Running['ask'] = (path, init) =>
    ask(path, init).catch(() => Promise.reject(new InputError(stopped(origin), 'Start it again.')));
  return {
    async ingest(kind, body, prints = []) {
      const headers = { [FINGERPRINTS_HEADER]: toHeader(prints) };
      const reply = await askOrExplain(relayPath(kind), { method: 'POST', body: body as Uint8Array<ArrayBuffer>, headers });
      const answer: unknown = await reply.json().catch(() => ({ kind: 'unavailable', message: stopped(origin) }));
      if (reply.ok) return answer as Receipt;
      const refusal = answer as RelayRefusal;
      throw new Refusal(refusal.kind, refusal.message);
    },
    read: (ids) => spansOf(ids, askOrExplain),
    async close() {},
  };
}
