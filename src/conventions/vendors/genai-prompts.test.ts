import { expect, test } from 'vitest';
import { describedSpan, said } from '../../testing/framework-spans';

test('a named key beside the numbered messages hides none of them', async () => {
  const { input } = await describedSpan('openai.chat', {
    'llm.request.type': 'chat',
    'gen_ai.prompt.0.content': 'Hi',
    'gen_ai.prompt.prompt_filter_results': '[]',
  });
  expect(input.messages).toMatchObject([said('user', 'Hi')]);
});

test('an agent’s instructions that are given as its prompt are not the user’s words', async () => {
  const { input } = await describedSpan('run', { 'agent.instructions': 'Be brief', 'gen_ai.prompt': 'Be brief' });
  expect(input.messages).toMatchObject([said('system', 'Be brief')]);
});
