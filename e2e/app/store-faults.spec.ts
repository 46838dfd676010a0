import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'libsql';
import { agent, chat, noise, otlp, tool, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test as base } from '../fixtures';

const run = (trace) => otlp(agent('a', 'solo', [0, 10], [chat('m', [1, 9], { input: `Ask ${trace}`, output: 'Fine' })]), trace);
const large = (trace, id = 't') => otlp(tool(id, 'read', [0, 1], { result: noise(8e5, trace + id) }), trace);

/** A server, with the calls that these tests make. */
async function serve(args, env) {
  const server = await startServer(args, env);
  const { origin } = server;
  return {
    ...server,
    post: (body) => fetch(`${origin}/v1/traces`, { method: 'POST', body, headers: { 'content-type': 'application/json' } }),
    listed: async () => (await (await fetch(`${origin}/api/store/runs`)).json()).runs,
    isStored: async (trace) => (await (await fetch(`${origin}/v1/traces/${traceIdOf(trace)}`)).text()).includes('"spans"'),
    remove: async (trace) => (await fetch(`${origin}/api/store/runs/${traceIdOf(trace)}`, { method: 'DELETE' })).status,
  };
}

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern
  async started({}, provide) {
    const servers = [];
    await provide(async (args, env) => servers[servers.push(await serve(args, env)) - 1]);
    for (const server of servers) await server.stop();
  },
  /** A file system of 12 MB. Only an administrator on Linux can make one. */
  // oxlint-disable-next-line no-empty-pattern
  async smallDisk({}, provide) {
    const folder = scratchFolder();
    test.skip(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=12m', 'tmpfs', folder]).status !== 0, 'No disk can be mounted.');
    await provide(folder);
    execFileSync('umount', ['--lazy', folder]);
    rmSync(folder, { recursive: true });
  },
});

const fill = (folder) => expect(() => writeFileSync(join(folder, 'filler'), Buffer.alloc(20e6))).toThrow('ENOSPC');

test('runs that fill the disk are refused with the cause, and deleting one makes room', async ({ smallDisk, started }) => {
  const { post, remove, printed, isStored } = await started(['--data', smallDisk]);
  let count = 0;
  while (count < 30 && (await post(large(count < 4 ? 'old' : `run ${count}`, `t${count}`))).ok) count++;
  const refusal = await post(large('new'));
  expect([refusal.status, (await refusal.json()).message]).toEqual([503, expect.stringMatching(/disk .* is full/)]);
  await printed(/could not be stored. The disk .* is full. Free some space, or delete runs/);
  expect(await remove('old')).toBe(204);
  expect((await post(large('new'))).status).toBe(200);
  await printed(/stored again/);
  expect([await isStored('new'), await isStored(`run ${count - 1}`)]).toEqual([true, true]);
});

test('on a disk that something else has filled, even before the start, a run can be deleted', async ({ smallDisk, started }) => {
  const first = await started(['--data', smallDisk]);
  for (const id of 'abcde') await first.post(large('old', id));
  await first.post(run('kept'));
  await first.stop();
  fill(smallDisk);
  expect((await hopscope(['inspect', traceIdOf('kept'), '--data', smallDisk])).stdout).toContain('Ask kept');

  const { post, remove, listed } = await started(['--data', smallDisk]);
  expect((await post(large('new'))).status).toBe(503);
  fill(smallDisk);
  expect(await remove('old')).toBe(204);
  expect((await post(large('new'))).status).toBe(200);
  expect((await listed()).map(({ id }) => id).sort()).toEqual(['kept', 'new'].map(traceIdOf).sort());
});

test('a summary that meets a full disk is made once there is room', async ({ smallDisk, started }) => {
  const { post, listed, printed } = await started(['--data', smallDisk]);
  for (const id of 'ab') await post(large('growing', id));
  fill(smallDisk);
  await post(run('refused'));
  await printed(/is full/);
  rmSync(join(smallDisk, 'filler'));
  await expect.poll(listed).toMatchObject([{ spanCount: 2 }]);
});

test('a store on a read-only mount is read, with what its log holds, and at either version', async ({ smallDisk, started }) => {
  const writer = await started();
  await writer.post(run('logged'));
  for (const name of ['hopscope.db', 'hopscope.db-wal']) cpSync(join(writer.data, name), join(smallDisk, 'new', name));
  cpSync(join(writer.data, 'hopscope.db'), join(smallDisk, 'old/hopscope.db'));
  writeFileSync(join(smallDisk, 'old/hopscope.db'), gunzipSync(readFileSync('src/store/fixtures/version-1-deep.db.gz')));
  execFileSync('mount', ['-o', 'remount,ro', smallDisk]);
  for (const [folder, trace] of Object.entries({ new: 'logged', old: 'deep' }))
    expect((await hopscope(['inspect', traceIdOf(trace), '--data', join(smallDisk, folder)])).stdout).toContain(`Ask ${trace}`);

  const { post, printed, isStored } = await started(['--data', join(smallDisk, 'old')]);
  await printed(/Spans cannot be received.* cannot be written to/);
  expect([await isStored('deep'), (await post(run('new'))).status]).toEqual([true, 503]);
  execFileSync('mount', ['-o', 'remount,rw', smallDisk]);
  expect((await post(run('new'))).status).toBe(200);
});

test('a store that stays locked is named as such, can be read meanwhile, and takes spans again afterwards', async ({
  started,
}) => {
  const { post, listed, printed, data } = await started();
  for (const id of 'ab') await post(large('growing', id));
  const other = new Sqlite(join(data, 'hopscope.db'));
  other.exec('PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE');
  const waiting = post(run('late'));
  expect(await listed()).toHaveLength(1);
  expect([(await waiting).status, (await (await waiting).json()).message]).toEqual([
    503,
    expect.stringContaining('holds a lock'),
  ]);
  await printed(/could not be stored. Another program holds a lock/);
  other.exec('ROLLBACK');
  expect((await post(run('late'))).status).toBe(200);
  await expect.poll(async () => (await listed()).map(({ spanCount }) => spanCount)).toEqual([2, 2]);
});

test('when the folder is removed, the terminal says so and later spans go to a new store', async ({ started }) => {
  test.skip(process.platform === 'win32', 'Windows does not let an open file be removed.');
  const { post, printed, data } = await started();
  await post(run('before'));
  rmSync(data, { recursive: true });
  const replies = await Promise.all(['a', 'b', 'c'].map((trace) => post(run(trace))));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  await printed(/was removed while Hopscope ran/);
  for (const trace of 'abc')
    expect((await hopscope(['inspect', traceIdOf(trace), '--data', data])).stdout).toContain(`Ask ${trace}`);
});

test('when only the log is removed, no run is lost', async ({ started }) => {
  test.skip(process.platform === 'win32', 'Windows does not let an open file be removed.');
  const { post, data } = await started();
  await post(run('before'));
  rmSync(join(data, 'hopscope.db-wal'));
  await post(run('after'));
  for (const trace of ['before', 'after']) expect((await hopscope(['inspect', traceIdOf(trace), '--data', data])).code).toBe(0);
});

const LITTLE_MEMORY = { NODE_OPTIONS: '--max-old-space-size=128' };
const wide = (trace, id, count) =>
  otlp(tool(id, 'read', [0, 1], { list: ['here'] }), trace).replace(
    '{"stringValue":"here"}',
    Array(count).fill('{"arrayValue":{}}').join(),
  );

test('a request that takes all the memory is refused for good, and those beside it are stored', async ({ started }) => {
  const { post, isStored } = await started([], LITTLE_MEMORY);
  const replies = await Promise.all([run('a'), wide('huge', 't', 3e6), run('b')].map(post));
  expect([...replies.map(({ status }) => status), await isStored('a'), await isStored('b')]).toEqual([200, 413, 200, true, true]);
});

test('a run that takes all the memory is listed as not summarised, and can be opened and deleted', async ({ page, started }) => {
  const { post, listed, origin, printed } = await started([], LITTLE_MEMORY);
  const attributes = (at) => Object.fromEntries(Array.from({ length: 10_000 }, (_, key) => [`k${at}.${key}`, 1]));
  for (let at = 0; at < 70; at++)
    expect((await post(otlp(tool(`t${at}`, 'read', [0, 1], attributes(at)), 'huge'))).status).toBe(200);
  await post(run('beside'));
  await printed(/could not be summarised/);
  await page.goto(`${origin}/?source=local`);
  const row = page.getByRole('row', { name: /not summarised/ });
  await row.getByRole('link').click();
  await expect(page.getByRole('treegrid', { name: 'Spans' })).toHaveAttribute('data-span-count', '70');
  await page.goBack();
  await row.getByRole('button', { name: /Delete/ }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect.poll(listed).toMatchObject([{ name: 'Ask beside' }]);
});

test('without a build of SQLite, the server says that it cannot receive, and refuses for good', async ({ started }) => {
  // libsql then looks for a build of its own source.
  const { post, printed, output, data } = await started([], { LIBSQL_JS_DEV: '1' });
  await printed(/Spans cannot be received.* libsql/);
  expect([output().includes('is received'), (await post(run('a'))).status, existsSync(join(data, 'hopscope.db'))]).toEqual([
    false,
    501,
    false,
  ]);
});

test('a run that goes on after its folder was removed is not listed as whole', async ({ started }) => {
  test.skip(process.platform === 'win32', 'Windows does not let an open file be removed.');
  const { post, listed, printed, data } = await started();
  await post(otlp(tool('early', 'read', [0, 1]), 'going'));
  rmSync(data, { recursive: true });
  expect(await listed()).toEqual([]);
  await printed(/was removed while Hopscope ran/);
  await post(run('going'));
  await expect.poll(listed).toMatchObject([{ status: 'incomplete' }]);
});

for (const name of ['hopscope.db', 'hopscope.db-wal', 'hopscope.db-shm'])
  test(`two servers on one folder lose nothing that they acknowledge after ${name} is removed`, async ({ started }) => {
    test.skip(process.platform === 'win32', 'Windows does not let an open file be removed.');
    const first = await started();
    const second = await started(['--data', first.data]);
    for (const server of [first, second]) await server.post(run('before'));
    rmSync(join(first.data, name));
    const servers = [first, await started(['--data', first.data]), second];
    const traces = [...'abcdef'];
    for (const [at, trace] of traces.entries()) expect((await servers[at % 3].post(run(trace))).status).toBe(200);
    for (const server of servers) for (const trace of traces) expect(await server.isStored(trace)).toBe(true);
  });

test('a store of version 1 is read on a disk with no room to migrate it, and is migrated once there is', async ({
  smallDisk,
  started,
}) => {
  writeFileSync(join(smallDisk, 'hopscope.db'), gunzipSync(readFileSync('src/store/fixtures/version-1-deep.db.gz')));
  fill(smallDisk);
  const { post, listed, isStored, remove } = await started(['--data', smallDisk]);
  expect([(await listed()).length, await isStored('deep')]).toEqual([3, true]);
  expect((await (await post(run('new'))).json()).message).toContain('Remove other files from that disk');
  rmSync(join(smallDisk, 'filler'));
  expect([await remove('deep'), (await post(run('new'))).status]).toEqual([204, 200]);
});
