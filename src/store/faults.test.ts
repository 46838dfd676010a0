import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { noise, otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { failed, healthy, openStore } from '../testing/store';
import * as disk from './disk';

// e2e/app/store-faults.spec.ts puts the whole server through these, on a real disk where the system lets it make one.

const large = (trace) => otlp(tool('t', 'read', [0, 1], { result: noise(1e6, trace) }), trace);

test('a write that SQLite finds no room for is called a full disk, and a deletion makes room', async () => {
  const { store, send, ids } = openStore();
  await send(large('first'));
  store.parts.db.exec(`PRAGMA max_page_count = ${store.parts.db.value('PRAGMA page_count') + 8}`);
  await expect(send(large('second'))).rejects.toMatchObject({ kind: 'full', message: expect.stringMatching(/disk .* is full/) });
  expect(await store.delete(traceIdOf('first'))).toBe(true);
  await send(large('second'));
  expect(ids()).toEqual([traceIdOf('second')]);
});

test('a write that would leave no room to move the log into the file is not begun', async () => {
  const { send, ids } = openStore();
  const free = vi.spyOn(disk, 'freeBytes').mockReturnValue(3e6);
  onTestFinished(() => free.mockRestore());
  await expect(send(large('large'))).rejects.toMatchObject({ kind: 'full' });
  await send(healthy('small'));
  expect(ids()).toEqual([traceIdOf('small')]);
});

test('a deleted run gives its space back', async () => {
  const { store, send, folder } = openStore();
  for (const text of [large('large'), healthy('small')]) await send(text);
  await store.delete(traceIdOf('large'));
  expect(statSync(join(folder, 'hopscope.db')).size).toBeLessThan(1e6);
});

test('while another program holds the lock, runs can be read, and a request and a summary wait for it', async () => {
  const { store, send, folder, ids, settled } = openStore();
  for (const text of [healthy('first'), failed('first')]) await send(text);
  const other = new Sqlite(join(folder, 'hopscope.db'));
  other.exec('BEGIN IMMEDIATE');
  const waiting = [send(healthy('second')), settled()];
  await new Promise((done) => setTimeout(done, 50));
  expect(ids()).toEqual([traceIdOf('first')]);
  other.exec('ROLLBACK');
  await Promise.all(waiting);
  expect([ids().length, store.list({ status: 'error' }).runs.length]).toEqual([2, 1]);
});

test.skipIf(process.platform === 'win32').each(['', 'hopscope.db', 'hopscope.db-wal'])(
  'once %j is removed from the folder, nothing is acknowledged',
  async (name) => {
    const { send, folder } = openStore();
    await send(healthy('first'));
    rmSync(join(folder, name), { recursive: true });
    await expect(send(healthy('second'))).rejects.toMatchObject({ kind: 'replaced' });
    expect(existsSync(join(folder, name))).toBe(false);
  },
);
