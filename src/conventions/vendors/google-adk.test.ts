import { expect, test } from 'vitest';
import { describedSpan, recording, said, troubleIn } from '../../testing/framework-spans';
import { analysisOf, runOf } from '../../testing/open-trace';
import { failing, otlp, span } from '../../testing/otlp-builder.mjs';

test('a tool that threw has no status or attributes, yet its failure, arguments and result are found', async () => {
  const analysis = await analysisOf(recording('adk-tool-retry'));
  expect(troubleIn(analysis)).toEqual([...Array(3).fill('stock: look failed'), 'boss: look failed', 'boss: truncated']);
  // The last one ran beside a call of the same tool that succeeded.
  const last = analysis.run.facts.findLastIndex(({ error }) => error);
  expect(analysis.run.facts[last].error.message).toContain('503 down');
  expect(analysis.run.content(last).input.text).toBe('{"q":"bad"}');
});

test('thinking counts as output, and the span for merged tools is no call', async () => {
  const { run, turns, usage } = await analysisOf(recording('adk-tool-retry'));
  expect(usage.total).toMatchObject({ inputTokens: 700, outputTokens: 105 });
  expect(run.facts[turns.kinds.indexOf('model')].tokens).toMatchObject({ cacheRead: 40, reasoning: 5 });
  expect(run.facts.filter(({ kind }) => kind === 'tool')).toHaveLength(6);
});

test('Python’s request gives instructions, settings and tools, and a refusal is an error', async () => {
  const call = await describedSpan('call_llm', {
    'gcp.vertex.agent.llm_request': {
      contents: [{ role: 'user', parts: [{ text: 'Hi' }] }],
      config: { system_instruction: 'Greet', max_output_tokens: 5, tools: [{ function_declarations: [{ name: 'wave' }] }] },
    },
    'gcp.vertex.agent.llm_response': { error_code: 'RESOURCE_EXHAUSTED', error_message: 'Quota' },
  });
  expect(call.input.messages).toMatchObject([said('system', 'Greet'), said('user', 'Hi')]);
  expect(call).toMatchObject({ settings: { max_tokens: '5' }, tools: [{ name: 'wave' }], error: { message: 'Quota' } });
});

test('the event in which a run reports its failure is no answer', async () => {
  const attributes = { 'openinference.span.kind': 'CHAIN', 'output.value': '{"error_code":"ValueError","author":"clerk"}' };
  const run = await runOf(otlp(span('r', 'invocation [shop]', [0, 9], attributes, [], failing('ValueError'))));
  expect(run.answer).toBeNull();
});

test('a tool’s result is taken out of the envelope in which OpenInference records it', async () => {
  const call = await describedSpan('execute_tool look', {
    'openinference.span.kind': 'TOOL',
    'gcp.vertex.agent.event_id': 'e',
    'output.value': { id: 'call_1', name: 'look', response: { stock: 3 } },
  });
  expect(call.output.text).toBe('{"stock":3}');
});
