import { expect, test } from 'vitest';
import { troubleIn } from '../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../testing/open-trace';
import { agent, otlp, span, tool } from '../testing/otlp-builder.mjs';

const native = (id, type, times, attributes = {}, children = []) =>
  span(id, `claude_code.${type}`, times, { 'span.type': type, ...attributes }, children);

test('a subagent is named by its type, cached tokens count as input, and a failed execution fails its call', async () => {
  const request = (id, times, attributes = {}) =>
    native(id, 'llm_request', times, {
      input_tokens: 1,
      cache_read_tokens: 90,
      cache_creation_tokens: 9,
      output_tokens: 5,
      ...attributes,
    });
  const bash = native('b', 'tool', [5, 6], { tool_name: 'Bash', agent_id: 'a1f3' }, [
    native('be', 'tool.execution', [5, 6], { success: false, error: 'Exit 1' }),
  ]);
  const delegation = native('t', 'tool', [2, 8], { tool_name: 'Agent', subagent_type: 'Explore' }, [
    native('e', 'tool.execution', [2, 8], {}, [request('r2', [3, 4], { agent_id: 'a1f3' }), bash]),
  ]);
  const trace = otlp(native('i', 'interaction', [0, 9], { user_prompt: 'Find it' }, [request('r1', [0, 1]), delegation]));
  const run = await runOf(trace);
  expect(run).toMatchObject({ goal: 'Find it', usage: { inputTokens: 200, outputTokens: 10 } });
  expect(edgesOf(run)).toEqual(['Claude Code>Explore']);
  expect(troubleIn(await analysisOf(trace))).toContain('Explore: Bash failed');
});

test('the Agent SDK’s subagent is named by the call that starts it', async () => {
  const subagent = span('s', 'ClaudeAgentSDK.Agent', [2, 3], { 'openinference.span.kind': 'AGENT', 'agent.name': 'Agent' });
  const trace = otlp(agent('a', 'lead', [0, 9], [tool('t', 'Agent', [1, 4], { args: { subagent_type: 'maths' } }, [subagent])]));
  expect(edgesOf(await runOf(trace))).toEqual(['lead>maths']);
});
