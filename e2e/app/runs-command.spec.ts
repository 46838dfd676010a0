import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { agent, chat, idOf, otlp, tool, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test } from '../fixtures';

const refund = (trace, start, call) =>
  otlp(
    agent(
      'a',
      'billing',
      [start, start + 10],
      [
        tool('t', 'lookup', [start + 1, start + 2], call),
        chat('m', [start + 3, start + 9], {
          input: `Refund ${trace}`,
          output: `Done \x1b[2J for badge ACME-4471`,
          'user.id': trace,
        }),
      ],
    ),
    trace,
  );

test('hopscope runs lists and searches the store once its server has gone', async () => {
  const data = scratchFolder();
  const runs = (...args) => hopscope(['runs', '--data', data, ...args]);
  const report = async (...args) => JSON.parse((await runs('--json', ...args)).stdout);
  expect([(await report()).runs, existsSync(join(data, 'hopscope.db'))]).toEqual([[], false]);

  const server = await startServer(['--data', data]);
  for (const body of [refund('first', 0, { result: 'Order ORD-1042 of ACME-4471' }), refund('second', 1000, { error: 'boom' })])
    await fetch(`${server.origin}/v1/batch`, { method: 'POST', body });
  await server.stop();

  const [first, second] = [
    { id: traceIdOf('first'), goal: 'Refund first', status: 'ok', detections: [] },
    { id: traceIdOf('second') },
  ];
  expect(await report()).toMatchObject({ runs: [second, first], hasMore: false, pendingCount: 0 });
  expect(await report('--limit', '1')).toMatchObject({ runs: [second], hasMore: true });
  expect((await report('--search', 'ord-1042')).runs).toMatchObject([{ ...first, match: { spanId: idOf('t') } }]);
  expect((await report('--status', 'error', '--tool', 'lookup')).runs).toMatchObject([second]);
  expect((await report('--attribute', 'user.id=first', '--sort', 'tokens')).runs).toMatchObject([first]);

  const { stdout } = await runs('--search', 'ORD-1042', '--redact', 'ACME-\\d+');
  expect(stdout).toContain(`span ${idOf('t')}: Order ORD-1042 of [REDACTED]`);
  expect([stdout.includes('\x1b'), stdout.includes('ACME')]).toEqual([false, false]);
  expect(await runs('--status', 'fine')).toMatchObject({ code: 2, stderr: expect.stringContaining('Allowed choices') });
  rmSync(data, { recursive: true });
});

test('hopscope runs searches the payloads of a store of version 1', async () => {
  const data = scratchFolder();
  writeFileSync(join(data, 'hopscope.db'), gunzipSync(readFileSync('src/store/fixtures/version-1.db.gz')));
  expect((await hopscope(['runs', '--search', 'store credit', '--data', data])).stdout).toContain(traceIdOf('refund-desk'));
  rmSync(data, { recursive: true });
});
