import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { otlp, records, request, span } from '../../testing/otlp-builder.mjs';
import { Store } from '../store/store';
import { httpReceiver } from './http';
import { Intake } from './intake';
import { MAX_REQUEST_BYTES } from './refusal';

const folder = mkdtempSync(join(tmpdir(), 'hopscope-test-'));
const store = new Store({ folder });
afterAll(() => {
  store.close();
  rmSync(folder, { recursive: true });
});

const JSON_TYPE = { 'content-type': 'application/json' };
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const GOOD = otlp(span('a', 'a', [0, 1]), 'refused');
const post = (body, headers = JSON_TYPE, path = '/v1/traces', intake = new Intake(store)) =>
  httpReceiver(intake).request(path, { method: 'POST', body, headers });

test.each(['{}', '', '{"resourceSpans":[]}', '{"fieldOfTheFuture":1}'])('the empty request %j is a success', async (body) => {
  const reply = await post(body);
  expect([reply.status, await reply.json()]).toEqual([200, {}]);
});

test('a protobuf success is no bytes, of the same type', async () => {
  const reply = await post(new Uint8Array(), PROTOBUF);
  expect([reply.status, reply.headers.get('content-type'), await reply.text()]).toEqual([200, PROTOBUF['content-type'], '']);
});

test.each([
  ['cut JSON', GOOD.slice(0, -9), JSON_TYPE, 400],
  ['JSON with more after it', `${GOOD}oops`, JSON_TYPE, 400],
  ['a field of the wrong type', '{"resourceSpans":"none"}', JSON_TYPE, 400],
  ['an id that is not hex', GOOD.replace(/"spanId":"../, '"spanId":"zz'), JSON_TYPE, 400],
  ['false gzip', GOOD, { ...JSON_TYPE, 'content-encoding': 'gzip' }, 400],
  ['another content type', GOOD, { 'content-type': 'text/plain' }, 415],
  ['another encoding', GOOD, { ...JSON_TYPE, 'content-encoding': 'br' }, 415],
  ['too many bytes', Buffer.alloc(MAX_REQUEST_BYTES + 1), JSON_TYPE, 413],
  [
    'too many bytes once unpacked',
    gzipSync(Buffer.alloc(MAX_REQUEST_BYTES + 1)),
    { ...JSON_TYPE, 'content-encoding': 'gzip' },
    413,
  ],
])('%s is refused with a status message, and stores nothing', async (_, body, headers, status) => {
  const before = store.list({}).runs;
  const reply = await post(body, headers);
  expect([reply.status, await reply.json()]).toEqual([status, { code: expect.any(Number), message: expect.any(String) }]);
  expect(store.list({}).runs).toEqual(before);
});

test('bad protobuf is refused in protobuf', async () => {
  const reply = await post(Uint8Array.of(10, 200, 1, 2), PROTOBUF);
  expect([reply.status, reply.headers.get('content-type')]).toEqual([400, PROTOBUF['content-type']]);
  expect(await reply.text()).toContain('cut off');
});

test('spans with no ids are a partial success', async () => {
  const [good] = records(span('a', 'a', [0, 1]));
  const reply = await post(JSON.stringify(request([good, { ...good, spanId: '' }, { ...good, traceId: '0'.repeat(32) }])));
  expect(await reply.json()).toMatchObject({ partialSuccess: { rejectedSpans: '2' } });
});

test('the batch route takes any format, and gives each chat log a trace of its own', async () => {
  const log = (text) =>
    JSON.stringify([
      { role: 'user', name: 'asker', content: text },
      { role: 'assistant', name: 'solver', content: 'Done' },
    ]);
  const receipts = await Promise.all(
    ['One', 'Two', 'Two'].map(async (text) => (await post(gzipSync(log(text)), {}, '/v1/batch')).json()),
  );
  expect(receipts.map(({ stored }) => stored)).toEqual([2, 2, 2]);
  expect(new Set(receipts.flatMap(({ traceIds }) => traceIds)).size).toBe(2);
});

test.each([`${GOOD}\n${GOOD.slice(0, -9)}`, `{"trace":${GOOD},"status":"PARTIAL"}`])(
  'the batch route refuses part of a run, which would later pass for whole (%#)',
  async (body) => {
    const before = store.list({}).runs;
    const reply = await post(body, {}, '/v1/batch');
    expect([reply.status, (await reply.json()).message]).toEqual([400, expect.stringContaining('incomplete')]);
    expect(store.list({}).runs).toEqual(before);
  },
);

test('overload and a failing store get a reply that exporters retry', async () => {
  const stuck = new Intake({ ingest: () => new Promise(() => {}) });
  for (const _ of [1, 2]) void stuck.take('json', new Uint8Array(MAX_REQUEST_BYTES));
  for (const intake of [stuck, new Intake({ ingest: () => Promise.reject(new Error('disk is full')) })]) {
    const reply = await post(GOOD, JSON_TYPE, '/v1/traces', intake);
    expect([reply.status, reply.headers.get('retry-after')]).toEqual([503, '1']);
  }
});
