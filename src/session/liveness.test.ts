import { expect, test } from 'vitest';
import { runsOf } from './run-builder';
import { runOf, sessionOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, records, request } from '../testing/otlp-builder.mjs';
import { toProtobuf } from '../testing/otlp-protobuf';
import { Liveness } from './liveness';

const orphan = (fields) => agent('a', 'clerk', [0, 9], [chat('b', [1, 8])], {}, { parentSpanId: idOf('absent'), ...fields });

test.each([
  ['is of the same process', { flags: 0x101 }, 'incomplete'],
  ['may be anywhere', {}, 'incomplete'],
  ['is flagged as remote', { flags: 0x301 }, 'completed'],
  ['called a server', { kind: 2 }, 'completed'],
  ['sent a message', { kind: 5 }, 'completed'],
])('a run whose missing parent %s', async (_, fields, status) => {
  const trace = request(records(orphan(fields)));
  expect(await runOf(JSON.stringify(trace))).toMatchObject({ status, name: 'invoke_agent clerk' });
  expect((await runOf(toProtobuf(trace))).status).toBe(status);
});

test('a run that lacks a span in its middle, or a line of its file, is incomplete', async () => {
  const root = agent('root', 'lead', [0, 10]);
  expect((await runOf(otlp([root, orphan()]))).status).toBe('incomplete');
  expect((await runOf(`${otlp(root)}\n{"resourceSpans": [{"scopeSp\n${otlp(root)}\n`)).status).toBe('incomplete');
});

test('a followed run with no root is running until it has been silent for long', async () => {
  const { log } = await sessionOf(otlp(orphan()));
  const statusAfter = (idleMs) => {
    const liveness = new Liveness();
    liveness.expectMore(idleMs);
    return liveness.apply(runsOf([...log.traces.values()][0].spans))[0].analysis.task.status;
  };
  expect([statusAfter(60_000), statusAfter(3_600_000)]).toEqual(['running', 'incomplete']);
});
