import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';

test.each([
  ['LLM', { kind: 'model', model: 'called' }],
  ['TOOL', { kind: 'tool', tool: 'called' }],
])('a span of the kind %s names what it called', async (kind, facts) => {
  const attributes = { 'openinference.span.kind': kind, 'aiq.span.kind': kind, 'aiq.subspan.name': 'called' };
  expect(await describedSpan('called.2', attributes)).toMatchObject(facts);
});
