import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test, vi } from 'vitest';
import { reportOf, runOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, pairs, records, request, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { failed, healthy, openStore, scratch, storeFixture } from '../testing/store';
import { analystOf } from './analyst';
import { Store } from './store';

const SAMPLE = readFileSync('public/samples/refund-desk.json');
const DAY = 86_400_000;

test('a stored run reads back to the same report, however often and in whatever batches it was sent', async () => {
  const { store, read, send } = openStore();
  const { spans } = JSON.parse(SAMPLE).resourceSpans[0].scopeSpans[0];
  for (const batch of [spans.slice(10), spans.slice(0, 15), spans]) await send(JSON.stringify(request(batch, 'support-desk')));
  const stored = await read(traceIdOf('refund-desk'));
  expect(await reportOf(stored)).toEqual(await reportOf(SAMPLE));
  expect(JSON.parse(stored).resourceSpans[0].scopeSpans[0].spans).toHaveLength(25);
  const { latest } = store.locate(traceIdOf('refund-desk'));
  await send(SAMPLE);
  expect(store.locate(traceIdOf('refund-desk')).latest).toBe(latest);
  await vi.waitFor(() => expect(store.list({}).runs).toMatchObject([{ spanCount: 25, errorCount: 1, service: 'support-desk' }]), {
    timeout: 10_000,
  });
});

test('a store of schema version 1 opens whole', async () => {
  const { store, read } = openStore({ folder: storeFixture('version-1') });
  const run = await runOf(await read(traceIdOf('refund-desk')));
  expect(run).toMatchObject({ spanCount: 25, usage: { inputTokens: 22_880, outputTokens: 914 } });
  expect(run.handoffs[0].payload).toContain('"amount": 129.00');
  expect(store.list({ text: '88231' }).runs).toHaveLength(1);
});

test('a store from a newer version is refused, and left as it is', () => {
  const folder = scratch();
  new Database(join(folder, 'hopscope.db')).exec('PRAGMA user_version = 99');
  expect(() => new Store({ folder })).toThrow(/newer Hopscope/);
});

test('credentials never reach the disk, the span says so, and only its owner can read the file', async () => {
  const { read, send, onDisk, folder } = openStore({ redact: ['ACME-\\d+'] });
  const key = ['sk', 'proj', 'Zq81'.repeat(10)].join('-');
  const args = JSON.stringify({ config: JSON.stringify({ note: `use ${key}` }), badge: 'ACME-4471' });
  await send(otlp(tool('t', 'call', [0, 1], { args, 'http.request.header.cookie': 'sid=crumb9713' })));
  for (const secret of [key, 'ACME-4471', 'crumb9713']) expect(onDisk()).not.toContain(secret);
  expect(await read(traceIdOf('trace'))).toMatch(/"redacted".*gen_ai\.tool\.call\.arguments/);
  if (process.platform !== 'win32') expect(statSync(join(folder, 'hopscope.db')).mode & 0o777).toBe(0o600);
});

test('the list is newest first, pages, and filters by time, status and text', async () => {
  const { store, send, ids } = openStore();
  for (const text of [healthy('second', 1000), failed('first'), healthy('third', 2000)]) await send(text);
  const [first, second, third] = ['first', 'second', 'third'].map(traceIdOf);
  const page = store.list({ limit: 2 });
  expect([page.runs.map(({ id }) => id), ids({ cursor: page.cursor }), page.services]).toEqual([
    [third, second],
    [first],
    ['test'],
  ]);
  expect([ids({ status: 'error' }), ids({ text: 'ASK THIRD' }), ids({ to: page.runs[1].start }), ids({ text: '%' })]).toEqual([
    [first],
    [third],
    [second, first],
    [],
  ]);
});

test('traces that a traceparent joins are one run, in either order, and are deleted together', async () => {
  const { store, send, ids, onDisk } = openStore();
  await send(
    otlp(
      agent('b', 'worker', [50, 60], [chat('m', [51, 59], { input: 'A private matter' })], {
        traceparent: `00-${traceIdOf('one')}-${idOf('a')}-01`,
      }),
      'two',
    ),
  );
  await send(otlp(agent('a', 'lead', [0, 10]), 'one'));
  await vi.waitFor(() => expect(store.list({}).runs).toMatchObject([{ id: traceIdOf('one'), agents: ['lead', 'worker'] }]), {
    timeout: 10_000,
  });
  expect(await store.delete(traceIdOf('one'))).toBe(true);
  expect([ids(), store.locate(traceIdOf('two'))]).toEqual([[], undefined]);
  expect(onDisk()).not.toMatch(/private matter/i);
});

test('a started record is listed as running until the ended one comes', async () => {
  const { store, send } = openStore();
  const [ended] = records(agent('r', 'solo', [0, 10]));
  await send(
    JSON.stringify(
      request([
        { ...ended, endTimeUnixNano: undefined, attributes: [...ended.attributes, ...pairs({ 'task.goal': 'Ship it' })] },
      ]),
    ),
  );
  expect(store.list({}).runs).toMatchObject([{ name: 'Ship it', status: 'running' }]);
  expect(store.list({ status: 'ok' }).runs).toEqual([]);
  expect(store.list({}, Date.now() + DAY).runs).toMatchObject([{ status: 'incomplete' }]);
  await send(JSON.stringify(request([ended])));
  await vi.waitFor(() => expect(store.list({}).runs).toMatchObject([{ name: 'Ship it', status: 'ok', spanCount: 1 }]), {
    timeout: 10_000,
  });
});

test('the list gives a run the status that its page does, and finds it by an error further down', async () => {
  const { store, send } = openStore();
  await send(SAMPLE);
  await send(otlp(tool('t', 'look', [0, 10], { error: 'boom' }), 'crashed'));
  const listed = store.list({ status: 'error' }).runs.map(({ id, status }) => [id, status]);
  expect(Object.fromEntries(listed)).toEqual({ [traceIdOf('refund-desk')]: 'ok', [traceIdOf('crashed')]: 'error' });
});

test('a store in which version 1 let in values that are too deep opens whole, is summarised and can be deleted from', async () => {
  const { store, read, send, ids, settled } = openStore({ folder: storeFixture('version-1-deep') });
  await send(healthy('new'));
  await settled();
  const text = await read(traceIdOf('deep'));
  expect(await runOf(text)).toMatchObject({ spanCount: 4, goal: 'Ask deep' });
  expect(text.match(/the bottom/g)).toHaveLength(2);
  expect(store.list({ text: 'ask deep' }).runs).toMatchObject([{ spanCount: 4, status: 'ok' }]);
  expect(await store.delete(traceIdOf('deep'))).toBe(true);
  expect(ids().sort()).toEqual(['beside', 'later', 'new'].map(traceIdOf).sort());
});

test('a run that cannot be summarised is listed as such, harms no other, and can be read and deleted', async () => {
  const summarise = (traces) =>
    traces[0] === 1 ? Promise.reject(new Error('Out of memory.')) : analystOf(store.parts.records).summarise(traces);
  const { store, send, read, told, settled } = openStore({}, { summarise });
  for (const text of [healthy('bad'), failed('bad'), healthy('good')]) await send(text);
  await settled();
  const listed = Object.fromEntries(store.list({}).runs.map(({ id, status, problem }) => [id, status ?? problem]));
  expect(listed).toEqual({ [traceIdOf('bad')]: 'Out of memory.', [traceIdOf('good')]: 'ok' });
  expect(told).toEqual([expect.stringContaining('could not be summarised')]);
  expect(await read(traceIdOf('bad'))).toContain('boom');
  expect(await store.delete(traceIdOf('bad'))).toBe(true);
});

test('a damaged batch spoils only its own run', async () => {
  const { store, send, folder, settled, read } = openStore({ payloadLifeMs: 1 });
  for (const text of [healthy('bad'), healthy('good')]) await send(text, 0);
  new Database(join(folder, 'hopscope.db')).exec(
    `UPDATE packs SET body = x'ffff' WHERE trace = 1; UPDATE traces SET is_stale = 1`,
  );
  await store.sweep(DAY);
  await settled();
  expect(store.list({}).runs.filter(({ problem }) => problem)).toMatchObject([{ id: traceIdOf('bad') }]);
  expect(store.list({ status: 'ok' }).runs).toMatchObject([{ id: traceIdOf('good') }]);
  expect(JSON.parse(await read(traceIdOf('bad'))).hopscope).toEqual({ notices: ['unreadable-line'] });
  expect(await store.delete(traceIdOf('bad'))).toBe(true);
});

test('log records whose span never comes are listed, read back and deleted', async () => {
  const { store, send, read } = openStore();
  const logRecords = [{ traceId: traceIdOf('logs'), spanId: idOf('a'), body: { stringValue: 'Said alone' } }];
  await send(JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }));
  expect(store.list({}).runs).toMatchObject([{ id: traceIdOf('logs'), spanCount: 0 }]);
  expect(await read(traceIdOf('logs'))).toContain('Said alone');
  expect(await store.delete(traceIdOf('logs'))).toBe(true);
});

test('a run that is deleted while it arrives comes back as incomplete, until all of it is sent again', async () => {
  const { store, send, read, settled } = openStore();
  const steps = Array.from({ length: 29 }, (_, at) => tool(`t${at}`, 'look', [at, at + 1], { args: { at } }));
  const [root, ...rest] = records(agent('a', 'solo', [0, 99], steps));
  const state = async () => {
    await settled();
    const { status, spanCount, notices } = await runOf(await read(traceIdOf('trace')));
    return [store.list({}).runs[0].status, status, spanCount, notices.map(({ message }) => message)];
  };
  await send(JSON.stringify(request(rest.slice(0, 13))));
  await store.delete(traceIdOf('trace'));
  await send(JSON.stringify(request([...rest.slice(13), root])));
  expect(await state()).toEqual(['incomplete', 'incomplete', 17, [expect.stringContaining('deleted from the store while')]]);
  expect(store.list({ status: 'ok' }).runs).toEqual([]);
  await send(JSON.stringify(request(rest)));
  expect(await state()).toEqual(['ok', 'completed', 30, []]);
});

test('a trace is read back in parts, so that its size does not matter', async () => {
  const { store, send } = openStore();
  for (let at = 0; at < 12; at++) await send(otlp(tool(`t${at}`, 'read', [at, at + 1], { result: 'x'.repeat(1e6) })));
  const reading = store.startReading(traceIdOf('trace'));
  const parts = [];
  for (let part; (part = await store.readOn(reading));) parts.push(part);
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(6e6);
  expect(JSON.parse(parts.join('')).resourceSpans[0].scopeSpans[0].spans).toHaveLength(12);
});

test('a trace that is deleted while it is read is broken off, not cut short', async () => {
  const { store, send } = openStore();
  for (let at = 0; at < 6; at++) await send(otlp(tool(`t${at}`, 'read', [at, at + 1], { result: 'x'.repeat(1e6) })));
  const reading = store.startReading(traceIdOf('trace'));
  await store.readOn(reading);
  await store.delete(traceIdOf('trace'));
  await expect(store.readOn(reading)).rejects.toThrow('deleted while it was being read');
});
