import { expect, test } from 'vitest';
import { Attributes } from './attributes';
import { replacePayloads } from './payloads';
import { createSpan } from './span';

function whatRemains(key, value) {
  const span = { ...createSpan('t', 's', 'name'), attributes: Attributes.of({ [key]: value }) };
  return replacePayloads(span, (_, remains) => remains ?? null).attributes.get(key);
}

test.each([
  ['gen_ai.input.messages', '[]'],
  ['llm.input_messages.0.message.content', 'Hi'],
  ['input.code', 'print(1)'],
  ['tool.arguments.name', 'Ada'],
  ['agent.state', '{"history":["Hi"]}'],
  ['ai.value', 'Embed this'],
  ['some.note', 'A sentence that is a good deal longer than any label that names something.'],
])('%s is a payload', (key, value) => {
  expect(whatRemains(key, value)).toBeNull();
});

test.each([
  ['gen_ai.agent.name', 'Billing Agent'],
  ['gen_ai.response.id', 'chatcmpl-1'],
  ['gen_ai.response.finish_reasons', ['length']],
  ['gen_ai.usage.input_tokens', '12'],
  ['llm.input_messages.0.message.role', 'user'],
  ['output.hash', 'sha256:ab'],
  ['merge.selected_output_refs', '["a","b"]'],
  ['error.code', 'timeout'],
])('%s belongs to the index', (key, value) => {
  expect(whatRemains(key, value)).toEqual(value);
});

test('of metadata, the labels remain', () => {
  expect(whatRemains('metadata', '{"langgraph_node":"writer","langgraph_step":2,"user_query":"Hi"}')).toBe(
    '{"langgraph_node":"writer","langgraph_step":2}',
  );
});
