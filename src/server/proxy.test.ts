import { http, HttpResponse } from 'msw';
import { beforeEach, expect, test } from 'vitest';
import { mockNetwork } from '../testing/backends/network';
import { BACKEND } from '../testing/backends/runs';
import { proxy } from './proxy';

const headers = { authorization: 'Bearer s3cret' };
const app = proxy({
  sources: [
    { id: 'fuse', type: 'langfuse', url: BACKEND, headers },
    { id: 'own', type: 'generic', url: BACKEND, trace: '/rpc?call=read&id={id}', list: '/runs' },
  ],
  payloads: [{ url: `${BACKEND}/s3cret/{key}`, headers }],
});

const network = mockNetwork();
let received;
beforeEach(() => {
  received = [];
  network.use(
    http.all(`${BACKEND}/*`, ({ request }) => {
      received.push(request);
      return HttpResponse.html('<p>Hello', { headers: { 'x-internal': '1' } });
    }),
  );
});

test('the page learns of the sources, but of no key', async () => {
  const text = await (await app.request('/api/sources')).text();
  expect(JSON.parse(text).sources.map(({ id }) => id)).toEqual(['fuse', 'own']);
  expect(text).not.toContain('s3cret');
});

test('a read goes out with the source’s headers alone, and comes back as plain bytes', async () => {
  const reply = await app.request('/api/sources/fuse/api/public/traces/t1', {
    headers: { cookie: 'hopscope-token=t', origin: 'http://localhost', authorization: 'Bearer t' },
  });
  expect(received[0].url).toBe(`${BACKEND}/api/public/traces/t1`);
  expect(Object.fromEntries(received[0].headers)).toEqual({ accept: 'application/json', ...headers });
  expect(Object.fromEntries(reply.headers)).toEqual({ 'content-type': 'application/octet-stream', 'cache-control': 'no-store' });
});

test.each([
  ['DELETE', 'fuse/api/public/traces/t1'],
  ['POST', 'fuse/api/public/traces'],
  ['GET', 'fuse/api/public/projects'],
  ['GET', 'fuse/api/public/traces/t1/../../projects'],
  ['GET', 'fuse/api/public/traces/..%2Fprojects'],
  ['GET', 'fuse/api/public/traces/..%252Fprojects'],
  ['GET', 'fuse//backend.test/api/public/traces'],
  ['GET', 'other/api/public/traces'],
  ['GET', 'own/rpc?call=delete&id=1'],
  ['GET', 'own/rpc?call=read&id=1&call=delete'],
  ['GET', 'own/rpc?id=1'],
  ['GET', 'own/runs?purge=1'],
])('%s %s is refused', async (method, path) => {
  expect([403, 404]).toContain((await app.request(`/api/sources/${path}`, { method })).status);
  expect(received).toEqual([]);
});

test.each(['/api/sources/fuse/api/public/traces', '/api/payloads/0?key=a'])(
  'another site’s image or link to %s is refused',
  async (path) => {
    const reply = await app.request(path, { headers: { 'sec-fetch-site': 'cross-site' } });
    expect([reply.status, received]).toEqual([403, []]);
  },
);
