import { expect, test } from 'vitest';
import { analysisOf, runOf } from '../../testing/open-trace';

const at = (second) => new Date(Date.UTC(2026, 4, 1, 12, 0, second)).toISOString();
const record = (spanId, parentSpanId, spanType, [start, end], fields = {}) => ({
  traceId: 'ab'.repeat(16),
  spanId,
  parentSpanId,
  name: spanType,
  spanType,
  isEvent: end === undefined,
  startedAt: at(start),
  endedAt: end === undefined ? null : at(end),
  ...fields,
});
const usage = (inputTokens, outputTokens) => ({ inputTokens, outputTokens, inputDetails: { cacheRead: 10 } });
const ASKED = { role: 'user', content: 'When does the shop close?' };
const call = { toolName: 'hours', toolCallId: 'c1', args: { day: 'Monday' } };

const TRACE = JSON.stringify({
  spans: [
    record('a', null, 'agent_run', [0, 9], { entityName: 'Desk', input: ASKED.content, output: { text: 'At six.' } }),
    record('g', 'a', 'model_generation', [0, 9], {
      attributes: { model: 'gpt-4o', usage: usage(250, 30) },
      input: { messages: [ASKED] },
    }),
    record('s0', 'g', 'model_step', [0, 4], {
      attributes: { stepIndex: 0, usage: usage(100, 20), finishReason: 'tool-calls' },
      input: {},
      output: { text: '', toolCalls: [call] },
    }),
    record('t', 's0', 'tool_call', [2, 3], { entityName: 'hours', input: call.args, output: { closes: 'six' } }),
    record('e', 's0', 'model_chunk', [3]),
    record('s1', 'g', 'model_step', [4, 9], {
      attributes: { stepIndex: 1, usage: usage(150, 10), finishReason: 'stop' },
      output: { text: 'At six.' },
    }),
  ],
});

test('a stored trace has its agent, its goal and its answer, and its tokens count once', async () => {
  expect(await runOf(TRACE)).toMatchObject({
    status: 'completed',
    goal: ASKED.content,
    answer: { text: 'At six.', spanId: 's1' },
    agents: [{ name: 'Desk', cachedTokens: 20 }],
    usage: { inputTokens: 250, outputTokens: 30 },
    notices: [],
  });
});

test('each step is a call of the generation’s model, and an event takes no time', async () => {
  const { run } = await analysisOf(TRACE);
  const [step, event] = [run.find('s0'), run.spans[run.find('e')]];
  expect(run.facts[step]).toMatchObject({ kind: 'model', model: 'gpt-4o', stopReason: 'tool_call' });
  expect(run.content(step)).toMatchObject({
    input: { messages: [{ role: 'user' }] },
    output: { messages: [{ parts: [{ type: 'tool-call', name: 'hours', arguments: '{"day":"Monday"}' }] }] },
  });
  expect(event.end).toBe(event.start);
});
