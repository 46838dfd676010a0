import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { http, HttpResponse } from 'msw';
import { expect, onTestFinished, test } from 'vitest';
import { mockNetwork, NEVER } from '../testing/backends/network';
import { pageCatalog } from '../testing/backends/proxied';
import { BACKEND } from '../testing/backends/runs';
import { sha256 } from '../testing/otlp-builder.mjs';
import { loadPayload, placeOf } from './payloads';

const TEXT = 'Refund 42 €\n';
const HASH = sha256(TEXT);
const network = mockNetwork();

async function load(stores, payload) {
  const { payloads } = await pageCatalog(network, { payloads: stores });
  return loadPayload(placeOf(payloads, payload), payload, NEVER);
}

test.each([
  [{ reference: 's3://bucket/a/b.txt' }, [0, 'a/b.txt']],
  [{ reference: 'a/b.txt' }, [1, 'a/b.txt']],
  [{ hash: HASH }, [1, HASH.slice(7)]],
  [{ reference: HASH }, [1, HASH.slice(7)]],
  [{ reference: 'https://elsewhere.test/x', hash: HASH }, [1, HASH.slice(7)]],
  [{ reference: 'https://elsewhere.test/x' }],
  [{ reference: 's3://bucket/../other/x' }],
  [{ reference: '/absolute/path' }],
  [{ reference: 'a/%2e%2e/x' }],
])('%j is looked for only in a configured store', (payload, expected) => {
  const stores = [{ prefix: 's3://bucket/' }, {}];
  const place = placeOf(stores, payload);
  expect(place && [stores.indexOf(place.store), place.key]).toEqual(expected);
});

test('a payload is fetched with the store’s key, and checked against its hash', async () => {
  network.use(
    http.get(`${BACKEND}/a/b%20c`, ({ request }) => (request.headers.get('x-key') === 'k' ? HttpResponse.text(TEXT) : undefined)),
  );
  const stores = [{ url: `${BACKEND}/{key}`, headers: { 'x-key': 'k' } }];
  const checks = { [HASH]: 'matches', [sha256('other')]: 'differs', 'md5:0123456789abcdef': 'unchecked' };
  for (const [hash, check] of Object.entries(checks))
    expect(await load(stores, { reference: 'a/b c', hash })).toEqual({ text: TEXT, check });
  expect((await load(stores, { reference: 'a/b c' })).check).toBe('no-hash');
  await expect(load(stores, { reference: 'missing' })).rejects.toThrow(/not found/);
});

test('a folder gives its own files and no others', async () => {
  const top = mkdtempSync(join(tmpdir(), 'hopscope-test-'));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const folder = join(top, 'store');
  mkdirSync(folder);
  writeFileSync(join(folder, HASH.slice(7)), TEXT);
  writeFileSync(join(top, 'outside'), TEXT);
  symlinkSync(join(top, 'outside'), join(folder, 'link'));
  expect(await load([{ folder }], { hash: HASH })).toEqual({ text: TEXT, check: 'matches' });
  await expect(load([{ folder }], { reference: 'link' })).rejects.toThrow(/does not have link/);
  const [store] = (await pageCatalog(network, { payloads: [{ folder }] })).payloads;
  await expect(loadPayload({ store, key: '../outside' }, {}, NEVER)).rejects.toThrow(/does not have/);
});
