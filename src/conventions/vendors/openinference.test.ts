import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';

test.each([
  ['agent_collaborator[soil_checker]', {}],
  ['agent_collaborator', { metadata: { agent_collaborator_name: 'soil_checker' } }],
])('a Bedrock collaborator is named on the span %s', async (name, attributes) => {
  expect((await describedSpan(name, { 'openinference.span.kind': 'AGENT', ...attributes })).agent).toBe('soil_checker');
});
