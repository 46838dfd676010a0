import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reportOf, runOf } from '../../testing/open-trace';
import { agent, chat, idOf, otlp, pairs, records, request, span, tool, traceIdOf } from '../../testing/otlp-builder.mjs';
import { Store } from './store';

const SAMPLE = readFileSync('public/samples/refund-desk.json');
const DAY = 86_400_000;

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'hopscope-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function openStore(options = {}) {
  const folder = options.folder ?? scratch();
  const store = new Store({ ...options, folder });
  onTestFinished(() => store.close());
  const send = (text, now) => store.ingest('json', Buffer.from(text), now);
  const onDisk = () =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join('');
  return { store, send, onDisk, folder, ids: (query = {}) => store.list(query).runs.map(({ id }) => id) };
}

const healthy = (trace, start = 0) =>
  otlp(
    agent('a', 'solo', [start, start + 10], [chat('m', [start + 1, start + 9], { input: `Ask ${trace}`, output: 'Fine' })]),
    trace,
  );
const failed = (trace) => otlp(agent('a', 'solo', [0, 10], [tool('t', 'look', [1, 2], { error: 'boom' })]), trace);

test('a stored run reads back to the same report, however often and in whatever batches it was sent', async () => {
  const { store, send } = openStore();
  const { spans } = JSON.parse(SAMPLE).resourceSpans[0].scopeSpans[0];
  for (const batch of [spans.slice(10), spans.slice(0, 15), spans]) await send(JSON.stringify(request(batch, 'support-desk')));
  const stored = store.otlp(traceIdOf('refund-desk'));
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
  const folder = scratch();
  copyFileSync(new URL('fixtures/version-1.db', import.meta.url), join(folder, 'hopscope.db'));
  const { store } = openStore({ folder });
  const run = await runOf(store.otlp(traceIdOf('refund-desk')));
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
  const { store, send, onDisk, folder } = openStore({ redact: ['ACME-\\d+'] });
  const key = ['sk', 'proj', 'Zq81'.repeat(10)].join('-');
  const args = JSON.stringify({ config: JSON.stringify({ note: `use ${key}` }), badge: 'ACME-4471' });
  await send(otlp(tool('t', 'call', [0, 1], { args, 'http.request.header.cookie': 'sid=crumb9713' })));
  for (const secret of [key, 'ACME-4471', 'crumb9713']) expect(onDisk()).not.toContain(secret);
  expect(store.otlp(traceIdOf('trace'))).toMatch(/"redacted".*gen_ai\.tool\.call\.arguments/);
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
  expect(store.delete(traceIdOf('one'))).toBe(true);
  expect([ids(), store.locate(traceIdOf('two'))]).toEqual([[], undefined]);
  expect(onDisk()).not.toMatch(/private matter/i);
});

test('a started record is listed as running until the ended one comes', async () => {
  const { store, send } = openStore();
  const [ended] = records(span('r', 'task', [0, 10]));
  await send(JSON.stringify(request([{ ...ended, endTimeUnixNano: undefined, attributes: pairs({ 'task.goal': 'Ship it' }) }])));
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

test('nothing is deleted by default', async () => {
  const { store, send } = openStore();
  await send(healthy('old'), 0);
  await store.sweep(9999 * DAY);
  expect(store.otlp(traceIdOf('old'))).toContain('Ask old');
});

test('expired payloads leave the disk, while the graph, the tokens and the merge stay', async () => {
  const { store, send, onDisk } = openStore({ payloadLifeMs: DAY });
  await send(SAMPLE, 0);
  await send(healthy('young'), 2 * DAY);
  await store.sweep(2 * DAY);
  const [before, after] = [await runOf(SAMPLE), await runOf(store.otlp(traceIdOf('refund-desk')))];
  expect(after.agents).toEqual(before.agents);
  expect(after.handoffs.map(({ from, to }) => [from, to])).toEqual(before.handoffs.map(({ from, to }) => [from, to]));
  expect(after.merges[0]).toMatchObject({
    selected: before.merges[0].selected,
    conflicts: [{ a: idOf('billing'), b: idOf('policy') }],
  });
  expect(onDisk()).not.toMatch(/88231|store credit|Malm/);
  expect(store.otlp(traceIdOf('young'))).toContain('Ask young');
});

test('sampling keeps failed and flagged runs, recent ones, and those from before it was switched on', async () => {
  const folder = scratch();
  await openStore({ folder }).send(healthy('before'), 0);
  const { store, send, ids } = openStore({ folder, sampleHealthy: 0 });
  const repeats = [1, 2, 3].map((at) =>
    tool(`t${at}`, 'look', [at * 10, at * 10 + 1], { args: { q: 'same' }, result: 'same result' }),
  );
  for (const text of [healthy('dropped'), failed('failed'), otlp(agent('a', 'solo', [0, 99], repeats), 'flagged')])
    await send(text, 0);
  await send(healthy('recent'), DAY);
  await store.sweep(DAY);
  expect(ids().sort()).toEqual(['before', 'failed', 'flagged', 'recent'].map(traceIdOf).sort());
});
