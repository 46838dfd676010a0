import { expect, test } from 'vitest';
import { runOf } from '../../testing/open-trace';
import { agent, chat, idOf, otlp, span, traceIdOf } from '../../testing/otlp-builder.mjs';

async function pathOf(inputs) {
  const { longest, waitingMs } = (await runOf(inputs)).criticalPath;
  return { ...Object.fromEntries(longest.map(({ name, durationMs }) => [name, durationMs])), waitingMs };
}

test('of parallel workers only the slowest is on the path, and the caller waits for it', async () => {
  const trace = otlp(agent('a', 'lead', [0, 100], [agent('b', 'quick', [10, 40]), agent('c', 'slow', [10, 80])]));
  expect(await pathOf(trace)).toEqual({ slow: 70, lead: 30, waitingMs: 0 });
  expect((await runOf(trace)).agents[0]).toMatchObject({ ownMs: 30, waitingMs: 70 });
});

test('the path follows a queued task that outlives its sender', async () => {
  expect(await pathOf(otlp(agent('a', 'lead', [0, 10], [agent('b', 'queued', [60, 100])])))).toEqual({
    queued: 40,
    lead: 10,
    waitingMs: 50,
  });
});

test('the path follows a link into another trace, past work that merely ended later', async () => {
  const links = [{ traceId: traceIdOf('one'), spanId: idOf('b') }];
  const first = otlp(agent('a', 'lead', [0, 50], [agent('b', 'sender', [5, 20]), agent('c', 'bystander', [5, 48])]), 'one');
  const path = await pathOf([first, otlp(agent('d', 'linked', [60, 100], [], {}, { links }), 'two')]);
  expect(path).toEqual({ linked: 40, sender: 15, lead: 5, waitingMs: 40 });
});

test.each([1, 5, 200])('a worker that ends %i ms after the next call began stays on the path', async (overlap) => {
  const slow = agent('b', 'slow', [0, 9000 + overlap], [chat('d', [0, 9000 + overlap], { model: 'long' })]);
  const trace = otlp(
    agent('a', 'lead', [0, 10_000], [slow, agent('c', 'quick', [0, 1000]), chat('e', [9000, 10_000], { model: 'last' })]),
  );
  expect(await pathOf(trace)).toEqual({ 'chat long': 9000, 'chat last': 1000, waitingMs: 0 });
});

test('a connection that stays open until the work is done does not hide the work', async () => {
  const children = [span('b', 'http receive', [0, 1000]), chat('c', [0, 990], { model: 'm' })];
  expect(await pathOf(otlp(agent('a', 'lead', [0, 1000], children)))).toEqual({ 'chat m': 990, lead: 10, waitingMs: 0 });
});

test('a slow step that calls no model is on the path all the same', async () => {
  const children = [span('b', 'SELECT', [0, 1000]), chat('c', [0, 600])];
  expect(await pathOf(otlp(agent('a', 'lead', [0, 1000], children)))).toEqual({ SELECT: 1000, waitingMs: 0 });
});
