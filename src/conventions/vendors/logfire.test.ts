import { expect, test } from 'vitest';
import { spanLabel } from '../../analysis/span-label';
import { describedSpan, said } from '../../testing/framework-spans';
import { analysisOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

test('a Pydantic AI agent was given what comes before its first new reply', async () => {
  const history = ['user', 'assistant', 'user', 'assistant'].map((role, at) => ({
    role,
    parts: [{ type: 'text', content: `m${at}` }],
  }));
  const run = await describedSpan('agent run', {
    agent_name: 'joker',
    'pydantic_ai.all_messages': history,
    'pydantic_ai.new_message_index': 2,
    final_result: 'Ha',
  });
  expect(run).toMatchObject({ kind: 'agent', agent: 'joker', output: { text: 'Ha' } });
  expect(run.input.messages).toMatchObject([said('user', 'm0'), said('assistant', 'm1'), said('user', 'm2')]);
});

test('a name that is a template is shown filled in', async () => {
  const analysis = await analysisOf(otlp(span('t', 'Turn {turn}', [0, 9], { 'logfire.msg': 'Turn 2' })));
  expect(spanLabel(analysis, 0)).toBe('Turn 2');
});

test('a pending span is no second call', async () => {
  expect(await describedSpan('chat', { 'logfire.span_type': 'pending_span', 'gen_ai.operation.name': 'chat' })).toMatchObject({
    kind: 'step',
    plumbing: true,
  });
});

test('a call of the Responses API has its reply in the response, though its events list it with the prompt', async () => {
  const call = await describedSpan('Responses API', {
    'logfire.msg_template': 'Responses API',
    'gen_ai.operation.name': 'chat',
    raw_input: [{ role: 'user', content: 'Hi' }],
    response: {
      instructions: 'Be brief',
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Ho' }] }],
    },
    events: [{ 'event.name': 'gen_ai.assistant.message', role: 'assistant', content: 'Ho' }],
  });
  expect(call.input.messages).toMatchObject([said('system', 'Be brief'), said('user', 'Hi')]);
  expect(call.output.messages).toMatchObject([said('assistant', 'Ho')]);
});
