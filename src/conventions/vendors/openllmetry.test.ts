import { expect, test } from 'vitest';
import { agentsOf, describedSpan, recording, said } from '../../testing/framework-spans';
import { edgesOf, runOf } from '../../testing/open-trace';
import { otlp, span, tool } from '../../testing/otlp-builder.mjs';

test('flattened prompts and completions make a conversation', async () => {
  const call = await describedSpan('openai.chat', {
    'llm.request.type': 'chat',
    'gen_ai.prompt.0.content': 'Hi',
    'gen_ai.completion.0.content': '""',
    'gen_ai.completion.0.finish_reason': 'tool_calls',
    'gen_ai.completion.0.tool_calls.0.name': 'wave',
  });
  expect(call).toMatchObject({ kind: 'model', stopReason: 'tool_call', input: { messages: [said('user', 'Hi')] } });
  expect(call.output.messages[0].parts).toMatchObject([{ type: 'tool-call', name: 'wave' }]);
});

test('agents that run beside their caller, during its tool calls, were delegated to and do not follow one another', async () => {
  const turn = (name, times, children = []) => span(name, `${name}.agent`, times, { 'traceloop.span.kind': 'agent' }, children);
  const lead = turn('lead', [0, 90], [tool('t1', 'ask', [10, 30]), tool('t2', 'ask', [40, 60])]);
  const root = span('w', 'Agent Workflow', [0, 90], { 'traceloop.span.kind': 'workflow' }, [
    lead,
    turn('law', [11, 29]),
    turn('tax', [41, 59]),
  ]);
  expect(edgesOf(await runOf(otlp(root)))).toEqual(['lead>law', 'lead>tax']);
});

test('the span that Python puts around a graph is no agent', async () => {
  const run = await runOf(recording('langgraph-openllmetry-python-steps'));
  expect([agentsOf(run), edgesOf(run)]).toEqual([['scout', 'write'], ['scout>write']]);
});
