import { expect, test } from 'vitest';
import { otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { healthy, openStore, scratch, storeFixture } from '../testing/store';
import { Database } from './database';
import { Records } from './records';
import { RunFinder } from './run-finder';
import { runsInConversation } from './run-list';
import { SearchIndex } from './search-index';

// e2e/app/store-upgrade.spec.ts kills a server half-way through.

function allBatches(db) {
  const records = new Records(db);
  return db.rows('SELECT id FROM traces').flatMap(([trace]) => [...records.batches(trace)]);
}

test.each([
  ['version-1', 'store credit'],
  ['version-1-deep', 'the bottom'],
  ['version-2', 'store credit'],
])('a store of %s keeps every batch exactly, is listed at once, and gains the new columns and search', async (name, text) => {
  const folder = storeFixture(name);
  const old = Database.read(folder);
  const [before, rows] = [allBatches(old), old.rows('SELECT trace_id FROM runs ORDER BY start DESC').flat()];
  old.close();
  const { store, settled, progress, ids } = openStore({ folder });
  const { db } = store.parts;
  expect([ids().sort(), store.list({}).pendingCount > 0, allBatches(db)]).toEqual([rows.sort(), true, before]);
  await settled();
  expect(allBatches(db)).toEqual(before);
  expect(db.value("SELECT count(*) + (SELECT count(*) FROM payloads) FROM batches WHERE json != ''")).toBe(0);
  expect(store.list({ text })).toMatchObject({ runs: [{ detections: expect.any(Array), match: {} }], pendingCount: 0 });
  expect(progress.join('\n')).toMatch(/^Migrating.*\nUpgrading the store: 0 of \d.*up to date\.$/s);
});

test('a run of an older store that grows before it is packed stays in order', async () => {
  const { store, send, settled } = openStore({ folder: storeFixture('version-2') });
  await send(otlp(tool('late', 'look', [1, 2], { result: 'A latecomer' }), 'refund-desk'));
  const before = allBatches(store.parts.db);
  await settled();
  expect(allBatches(store.parts.db)).toEqual(before);
  expect(store.list({ text: 'latecomer' }).runs).toMatchObject([{ spanCount: 26 }]);
});

test('an older store that is only read is listed, and says that nothing in it is indexed', () => {
  const db = Database.read(storeFixture('version-2'));
  const finder = new RunFinder(db, new SearchIndex(db));
  expect(finder.list({ text: 'parcel' }, Date.now())).toMatchObject({ runs: [{ id: traceIdOf('one') }], pendingCount: 4 });
  expect(finder.list({ status: 'incomplete' }, Infinity).runs).toMatchObject([{ id: traceIdOf('open') }]);
  expect([runsInConversation(db, 'talk'), db.version]).toEqual([[traceIdOf('one')], 2]);
  db.close();
});

test('rows that other rules made are counted as pending, give Insights no digest, and are made again', async () => {
  const folder = scratch();
  const first = openStore({ folder });
  await first.send(healthy('one'));
  await first.settled();
  first.store.parts.db.exec(
    `UPDATE upgrade SET rules = 'older'; UPDATE listed_runs SET json = json_set(json, '$.answer', 'Wrong')`,
  );
  const { store, settled } = openStore({ folder });
  const state = () => [store.list({}).pendingCount, store.list({}).runs[0].answer, store.digestsOf([traceIdOf('one')]).length];
  expect(state()).toEqual([1, 'Wrong', 0]);
  await settled();
  expect(state()).toEqual([0, 'Fine', 1]);
});
