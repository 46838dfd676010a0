import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, records, request, span, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { failed, healthy, openStore, scratch, storeFixture } from '../testing/store';

const SAMPLE = readFileSync('public/samples/refund-desk.json');
const [MINUTE, DAY] = [60_000, 86_400_000];

test('nothing is deleted by default', async () => {
  const { store, read, send } = openStore();
  await send(healthy('old'), 0);
  await store.sweep(9999 * DAY);
  expect(await read(traceIdOf('old'))).toContain('Ask old');
});

test('expired payloads leave the disk, while the graph, the tokens and the merge stay', async () => {
  const { store, read, send, onDisk } = openStore({ payloadLifeMs: DAY });
  await send(SAMPLE, 0);
  await send(healthy('young'), 2 * DAY);
  await store.sweep(2 * DAY);
  const [before, after] = [await runOf(SAMPLE), await runOf(await read(traceIdOf('refund-desk')))];
  expect(after.agents).toEqual(before.agents);
  expect(after.handoffs.map(({ from, to }) => [from, to])).toEqual(before.handoffs.map(({ from, to }) => [from, to]));
  expect(after.merges[0]).toMatchObject({
    selected: before.merges[0].selected,
    conflicts: [{ a: idOf('billing'), b: idOf('policy') }],
  });
  expect(onDisk()).not.toMatch(/88231|store credit|Malm/);
  expect(await read(traceIdOf('young'))).toContain('Ask young');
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

test('expiry keeps only structure: no number, short text or name that someone said', async () => {
  const { store, send, read, onDisk, settled } = openStore({ payloadLifeMs: DAY });
  const said = { 'gen_ai.tool.call.result': 90417.25, note: '张伟住在北京' };
  await send(
    otlp(span('r', 'Find where Mrs Okafor lives now, and write to her', [0, 9], {}, [tool('t', 'add', [1, 2], said)])),
    0,
  );
  await store.sweep(2 * DAY);
  await settled();
  expect(await read(traceIdOf('trace'))).toContain('add');
  expect(Buffer.from(onDisk(), 'latin1').toString()).not.toMatch(/90417|张伟|okafor/i);
});

test('a store of version 1 loses its payloads by the same rule', async () => {
  const { store, read, onDisk, settled } = openStore({ folder: storeFixture('version-1'), payloadLifeMs: DAY });
  await store.sweep(Date.UTC(2100, 0));
  await settled();
  expect(await runOf(await read(traceIdOf('refund-desk')))).toMatchObject({ spanCount: 25, usage: { inputTokens: 22_880 } });
  expect(onDisk()).not.toMatch(/88231|store credit|Malm/);
});

test('a run that is still open keeps its payloads, and so does one with a newer linked trace', async () => {
  const { store, send, read, settled } = openStore({ payloadLifeMs: MINUTE });
  const [, child] = records(agent('a', 'solo', [0, 10], [chat('m', [1, 9], { input: 'Ask open' })]), 'open');
  await send(JSON.stringify(request([child])), 0);
  await send(healthy('first'), 0);
  await send(
    otlp(agent('b', 'worker', [50, 60], [], { traceparent: `00-${traceIdOf('first')}-${idOf('a')}-01` }), 'second'),
    2 * MINUTE,
  );
  await settled();
  await store.sweep(2 * MINUTE);
  expect([await read(traceIdOf('open')), await read(traceIdOf('first'))].join()).toMatch(/Ask open.*Ask first/);
  await store.sweep(7 * MINUTE);
  expect([await read(traceIdOf('open')), await read(traceIdOf('first'))].join()).not.toContain('Ask');
});

test('a batch that is sent again brings its payloads back', async () => {
  const { store, send, read } = openStore({ payloadLifeMs: DAY });
  await send(healthy('again'), 0);
  await store.sweep(2 * DAY);
  await send(healthy('again'), 2 * DAY);
  expect(await runOf(await read(traceIdOf('again')))).toMatchObject({ goal: 'Ask again', notices: [] });
});

test('requests are answered while many runs expire, and the terminal says what is going on', async () => {
  const { store, send, told, read } = openStore({ payloadLifeMs: DAY });
  await send(
    JSON.stringify(
      request(Array.from({ length: 1000 }, (_, at) => records(tool('t', 'look', [0, 1], { result: 'Old' }), `run ${at}`)).flat()),
    ),
    0,
  );
  const sweeping = store.sweep(2 * DAY).then(() => 'swept');
  expect(await Promise.race([sweeping, send(healthy('new'), 2 * DAY).then(() => 'stored')])).toBe('stored');
  await sweeping;
  expect(told).toEqual([expect.stringContaining('1,000 traces')]);
  expect(await read(traceIdOf('run 999'))).not.toContain('Old');
});

test('an encoded tenant and workflow can be searched for, and outlive the payloads', async () => {
  const { store, send, read, settled, ids } = openStore({ payloadLifeMs: DAY });
  await send(otlp(span('r', 'task', [0, 1], {}, [], { traceState: 'tenant=Acme%2C%20Inc.,workflow=M%C3%BCller' })), 0);
  await settled();
  expect(ids({ text: 'acme, inc.', showsPlain: true })).toEqual([traceIdOf('trace')]);
  await store.sweep(2 * DAY);
  expect(await runOf(await read(traceIdOf('trace')))).toMatchObject({ tenant: 'Acme, Inc.', workflow: 'Müller' });
});
