import { expect, test } from 'vitest';
import { runOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

test('what a failed run returns is its error, and no answer', async () => {
  const attributes = {
    'openinference.span.kind': 'AGENT',
    'agent.name': 'clerk',
    'agno.run.id': '1',
    'output.value': 'Over quota',
  };
  const run = await runOf(
    otlp(span('r', 'clerk.run', [0, 9], attributes, [], { status: { code: 2, message: 'run status: error' } })),
  );
  expect(run).toMatchObject({ status: 'failed', answer: null });
  expect(JSON.stringify(run.detections)).toContain('Over quota');
});
