import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';
import { runOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

test('a span that names a target agent hands its message to it, once', async () => {
  const edge = { 'app.source_agent.id': 'Planner', 'app.target_agent.id': 'Coder' };
  const run = await runOf(
    otlp([
      span('p', 'step', [0, 4], { 'app.agent.id': 'Planner' }, [
        span('s', 'send', [2, 3], { ...edge, 'app.message.text': 'The plan' }),
      ]),
      span('c', 'step', [5, 9], { 'app.agent.id': 'Coder' }, [span('r', 'receive', [5, 6], edge)]),
    ]),
  );
  expect(run.handoffs).toMatchObject([{ from: 'Planner', to: 'Coder', payload: 'The plan' }]);
});

test.each([
  [{ 'llm.input_tokens': 9, 'llm.output_tokens': 2 }, 'model'],
  [{ 'tool.name': 'look', 'tool.input': 'port' }, 'tool'],
  [{ 'tool.input': 'port' }, undefined],
])('a span with %j has the kind %s', async (attributes, kind) => {
  expect((await describedSpan('work', attributes)).kind).toBe(kind);
});
