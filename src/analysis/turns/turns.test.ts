import { expect, test } from 'vitest';
import { runOf } from '../../testing/open-trace';
import { chat, otlp, span } from '../../testing/otlp-builder.mjs';

test('calls that stand beside their agent’s span, within its time, are of its turn', async () => {
  const named = { 'gen_ai.agent.name': 'desk' };
  const own = span('desk', 'desk', [1, 8], { ...named, 'gen_ai.operation.name': 'invoke_agent' });
  const turnsWith = async (times) =>
    (await runOf(otlp(span('root', 'POST', [0, 20], {}, [own, chat('call', times, named)])))).agents[0].turns;
  expect([await turnsWith([2, 7]), await turnsWith([10, 15])]).toEqual([1, 2]);
});
