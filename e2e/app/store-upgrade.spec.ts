import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'libsql';
import { traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test } from '../fixtures';

const COPIES = 400;
const ORIGINAL = traceIdOf('refund-desk');
const idOfCopy = (copy) => String(copy).padStart(32, '0');

/** A released version's store, with many more copies of one of its runs. */
function oldStore(name) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'hopscope.db'), gunzipSync(readFileSync(`src/store/fixtures/${name}.db.gz`)));
  const db = new Sqlite(join(folder, 'hopscope.db'));
  const copies = `(WITH RECURSIVE n (n) AS (SELECT 1001 UNION ALL SELECT n + 1 FROM n LIMIT ${COPIES}) SELECT n, format('%032d', n) AS new FROM n)`;
  const original = `(SELECT id FROM traces WHERE trace_id = '${ORIGINAL}')`;
  const renamed = `replace(json, '${ORIGINAL}', new)`;
  db.exec(`
    INSERT INTO traces (id, trace_id, updated_at, is_stale, awaits_sampling) SELECT n, new, 1, 0, 0 FROM ${copies};
    INSERT INTO batches SELECT NULL, n, digest, payload_hash, ${renamed} FROM ${copies}, batches WHERE trace = ${original};
    INSERT INTO payloads SELECT n, hash, text FROM ${copies}, payloads WHERE trace = ${original};
    INSERT INTO runs SELECT new, start, service, is_open, has_failed, 1, words, ${renamed} FROM ${copies}, runs WHERE trace_id = '${ORIGINAL}';
    PRAGMA wal_checkpoint(TRUNCATE);
  `);
  db.close();
  return folder;
}

for (const name of ['version-1', 'version-2'])
  test(`a store of ${name} migrates whole, though the server is killed half-way`, async () => {
    test.skip(process.platform !== 'linux', 'The store’s own process is found through /proc.');
    test.slow();
    const folder = oldStore(name);
    const report = async () => (await hopscope(['inspect', idOfCopy(1200), '--json', '--data', folder])).stdout;
    const before = await report();
    expect(before).toContain('88231');
    const listed = async ({ origin }, query) => (await fetch(`${origin}/api/store/runs?limit=5000&${query}`)).json();

    const first = await startServer(['--data', folder]);
    await first.printed(/Upgrading the store: 0 of 40\d traces/);
    expect((await listed(first, 'service=support-desk')).runs).toHaveLength(COPIES + 1);
    await expect
      .poll(async () => (await listed(first, '')).pendingCount, { intervals: [20], timeout: 60_000 })
      .toBeLessThan(COPIES - 20);
    const { pid } = first.child;
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g))
      process.kill(Number(child), 'SIGKILL');
    first.child.kill('SIGKILL');
    await first.stop();
    expect(await report()).toBe(before);

    const second = await startServer(['--data', folder]);
    await second.printed(/Upgrading the store: [1-9].*The store is up to date/s);
    const { runs, pendingCount } = await listed(second, 'text=store credit');
    await second.stop();
    expect([runs.filter(({ match }) => match).length, pendingCount, await report()]).toEqual([COPIES + 1, 0, before]);
    rmSync(folder, { recursive: true });
  });
