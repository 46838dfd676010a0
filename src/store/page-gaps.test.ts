import { expect, test } from 'vitest';
import { traceIdOf } from '../testing/otlp-builder.mjs';
import { healthy, openStore, scratch, storeFixture } from '../testing/store';

test.each([
  ['a new store', scratch],
  ['a store of version 1', () => storeFixture('version-1')],
])('in %s, no copy of a removed row stays where SQLite has rearranged a page', async (_, folderOf) => {
  const { store, send, settled, files, read } = openStore({ folder: folderOf() });
  const { db } = store.parts;
  for (const name of ['kept', 'deleted']) await send(healthy(name));
  await settled();
  db.transaction(() => {
    db.exec('CREATE TABLE said (id INTEGER PRIMARY KEY, text TEXT); CREATE INDEX said_in_order ON said (text)');
    const ids = Array.from({ length: 1500 }, (_, at) => (at * 611) % 1500);
    for (const id of ids) db.run('INSERT INTO said VALUES (?, ?)', id, `okafor ${id} `.repeat(1 + ((id * 7) % 60)));
    // The longest go on in overflow pages.
    for (const id of ids) db.run('REPLACE INTO said VALUES (?, ?)', id, `gone ${id} `.repeat(id % 100 ? 1 + (id % 40) : 3000));
  });
  await settled();
  expect(files().includes('okafor')).toBe(true);
  const rows = db.rows('SELECT * FROM said');

  await store.delete(traceIdOf('deleted'));
  await settled();
  expect(files().includes('okafor')).toBe(false);
  expect(db.value('PRAGMA integrity_check')).toBe('ok');
  expect(db.rows('SELECT * FROM said')).toEqual(rows);
  expect(await read(traceIdOf('kept'))).toContain('Ask kept');
});
