import { openAsBlob } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { Hono } from 'hono';
import type { PayloadStore } from '../sources/config';
import { isSafeKey, requestPayload } from '../sources/payloads';
import { InputError } from '../trace/input-error';
import { excerpt } from '../trace/wording';
import { failureReply, passOn } from './failure-reply';

export const payloadPath = (index: number): string => `api/payloads/${index}?key={key}`;

const notKept = (key: string) =>
  new InputError(
    `The payload store does not have ${excerpt(key, 120)}.`,
    'Check the store’s settings. The payload may also have expired.',
  );

async function fileIn(folder: string, key: string): Promise<Response> {
  const [top, path] = await Promise.all([folder, join(folder, key)].map((name) => realpath(name).catch(() => undefined)));
  // A symbolic link must not lead out of the folder either.
  if (!top || !path?.startsWith(join(top, sep)) || !(await stat(path)).isFile()) throw notKept(key);
  return new Response(await openAsBlob(path));
}

/** Reads a payload from a configured store. A request names a key, never an address. */
export function payloadRoutes(stores: readonly PayloadStore[]): Hono {
  return new Hono().get('/api/payloads/:index{[0-9]+}', ({ req: request }) => {
    const [store, key = ''] = [stores[Number(request.param('index'))], request.query('key')];
    if (!store || !isSafeKey(key)) return failureReply(notKept(key), 404);
    const reply = store.folder ? fileIn(store.folder, key) : requestPayload({ store, key }, request.raw.signal);
    return reply.then(passOn, failureReply);
  });
}
