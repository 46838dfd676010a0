import { expect, test } from 'vitest';
import { describedSpan, said } from '../../testing/framework-spans';
import { pairs } from '../../testing/otlp-builder.mjs';

const call = { framework: 'promptflow', span_type: 'LLM', 'llm.response.model': 'gpt-4' };
const values = {
  inputs: { messages: [{ role: 'user', content: 'Hi' }] },
  output: { choices: [{ finish_reason: 'length', message: { role: 'assistant', content: 'Hel' } }] },
};
const events = Object.entries(values).map(([key, value]) => ({
  name: `promptflow.function.${key}`,
  attributes: pairs({ payload: JSON.stringify(value) }),
}));

test.each([
  ['attributes', values, {}],
  ['events', {}, { events }],
])('a model call’s messages and finish reason are read from %s', async (_, attributes, fields) => {
  expect(await describedSpan('openai_chat', { ...call, ...attributes }, fields)).toMatchObject({
    kind: 'model',
    model: 'gpt-4',
    stopReason: 'truncated',
    input: { messages: [said('user', 'Hi')] },
    output: { messages: [said('assistant', 'Hel')] },
  });
});
