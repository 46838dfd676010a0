import { toHex } from '../trace/ids';
import { InputError } from '../trace/input-error';
import type { PayloadStore } from './config';
import { get } from './http';

const MAX_BYTES = 20e6;
const SHA256 = /^(?:sha-?256[:-])?([\da-f]{64})$/i;
const HASH = /^(?:[\w-]+:)?([\da-f]{8,})$/i;
const HAS_SCHEME = /^[a-z][\w+.-]*:/i;

/** A text that a span does not hold. */
export interface KeptPayload {
  reference?: string;
  hash?: string;
}

export interface PayloadPlace {
  store: PayloadStore;
  key: string;
}

export interface LoadedPayload {
  text: string;
  check: 'matches' | 'differs' | 'no-hash' | 'unchecked';
}

/** A key comes from a trace, so it must not lead out of its store. */
export const isSafeKey = (key: string): boolean => key.split('/').every((part) => !/^\.{0,2}$|[\\\0]|%2[ef]|%5c/i.test(part));

/** A reference belongs to the store whose prefix it has. Stores without a prefix take relative references, and hashes. */
export function placeOf(stores: readonly PayloadStore[], { reference, hash }: KeptPayload): PayloadPlace | undefined {
  const places = stores.flatMap((store) =>
    store.prefix && reference?.startsWith(store.prefix)
      ? [{ store, key: reference.slice(store.prefix.length).replace(/^\//, '') }]
      : [],
  );
  const store = stores.find(({ prefix }) => !prefix);
  const key = reference && !HAS_SCHEME.test(reference) ? reference : (HASH.exec(reference ?? '') ?? HASH.exec(hash ?? ''))?.[1];
  if (store && key) places.push({ store, key });
  return places.find((place) => isSafeKey(place.key));
}

export function requestPayload({ store, key }: PayloadPlace, signal: AbortSignal): Promise<Response> {
  const address = store.url!.replaceAll('{key}', key.split('/').map(encodeURIComponent).join('/'));
  return get(new URL(address), signal, { headers: store.headers, redirect: 'manual' });
}

function atMost(limit: number): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      if ((size += chunk.length) > limit) throw new RangeError('Too large');
      controller.enqueue(chunk);
    },
  });
}

async function checkOf(bytes: ArrayBuffer, { reference, hash }: KeptPayload): Promise<LoadedPayload['check']> {
  const expected = SHA256.exec(hash ?? reference ?? '')?.[1]?.toLowerCase();
  if (!expected && !hash) return 'no-hash';
  // A page that is neither on loopback nor on HTTPS has no `subtle`.
  if (!expected || !crypto.subtle) return 'unchecked';
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))) === expected ? 'matches' : 'differs';
}

export async function loadPayload(place: PayloadPlace, payload: KeptPayload, signal: AbortSignal): Promise<LoadedPayload> {
  const { body } = await requestPayload(place, signal);
  const bytes = await new Response(body?.pipeThrough(atMost(MAX_BYTES))).arrayBuffer().catch(() => {
    throw new InputError('The payload broke off, or is larger than 20 MB, which is the limit.', 'Read it in its store.');
  });
  return { text: new TextDecoder().decode(bytes), check: await checkOf(bytes, payload) };
}
