import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';

test.each([
  ['gen_ai.conversation.id', 'c1'],
  ['session.id', 'c1'],
  ['langsmith.metadata.thread_id', 'c1'],
  ['mcp.session.id', undefined],
  ['langsmith.trace.session_id', undefined],
])('%s gives the conversation id %s', async (key, id) => {
  expect((await describedSpan('step', { [key]: 'c1' })).conversationId).toBe(id);
});

test('an id that Langfuse has encoded as JSON loses its quotes', async () => {
  expect((await describedSpan('step', { 'langfuse.observation.metadata.thread_id': '"c1"' })).conversationId).toBe('c1');
});
