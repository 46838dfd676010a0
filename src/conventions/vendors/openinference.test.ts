import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';
import { runOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

test.each([
  ['agent_collaborator[soil_checker]', {}],
  ['agent_collaborator', { metadata: { agent_collaborator_name: 'soil_checker' } }],
])('a Bedrock collaborator is named on the span %s', async (name, attributes) => {
  expect((await describedSpan(name, { 'openinference.span.kind': 'AGENT', ...attributes })).agent).toBe('soil_checker');
});

test('an OpenAI Agents run has failed if its last agent has, though the spans around that one end normally', async () => {
  const typed = (kind, attributes) => ({ 'openinference.span.kind': kind, ...attributes });
  const clerk = span('a', 'clerk', [2, 7], typed('AGENT', { 'agent.name': 'clerk' }), [], {
    status: { code: 2, message: 'Over quota' },
  });
  const root = span('r', 'Agent workflow', [0, 9], typed('AGENT'), [
    span('t', 'Agent workflow', [1, 8], typed('CHAIN'), [clerk]),
  ]);
  expect((await runOf(otlp(root))).status).toBe('failed');
});
