import { expect, test } from 'vitest';
import { analysisOf, edgesOf, reportOf, runOf } from '../../testing/open-trace';
import { asLines, spansOf } from '../../testing/spans-of';

const group = Array.from({ length: 12 }, (_, at) => ({
  role: 'user',
  name: at % 2 ? 'Critic' : 'Writer',
  content: `Draft ${at}`,
}));

test.each(Object.entries({ list: [group], messages: [{ messages: group }], history: [{ history: group }], lines: group }))(
  'as %s, message i is the untimed span step-i, and its name is the agent',
  async (_, documents) => {
    const { run } = await analysisOf(asLines(...documents));
    expect(run.spans.map(({ spanId, start, end }) => [spanId, start, end])).toEqual(
      group.map((__, at) => [`step-${at}`, NaN, NaN]),
    );
    expect((await runOf(asLines(...documents))).agents.map(({ name }) => name)).toEqual(['Writer', 'Critic']);
  },
);

test('an arrow delegates the message that bears it, the answer is no hand-off, and the human is no agent', async () => {
  const history = [
    ['human', 'Who?'],
    ['Lead (-> Surfer)', 'Search the web'],
    ['Lead (thought)', 'Next speaker Surfer'],
    ['Surfer', 'Found it'],
    ['Lead (thought)', 'Done'],
  ].map(([role, content]) => ({ role, content }));
  const run = await runOf(asLines({ history }));
  expect(run.agents.map(({ name }) => name)).toEqual(['Lead', 'Surfer']);
  expect(edgesOf(run)).toEqual(['Lead>Surfer']);
  expect(run.handoffs[0]).toMatchObject({ spanId: 'step-3', kind: 'delegate', payload: 'Search the web' });
});

test.each([
  [
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'find', arguments: '{"id":7}' } }] },
    { role: 'tool', tool_call_id: 'c', content: 'Found' },
  ],
  [
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'find', input: '{"id":7}' }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'Found' }] },
  ],
  [
    { type: 'function_call', call_id: 'c', name: 'find', arguments: '{"id":7}' },
    { type: 'function_call_output', call_id: 'c', output: 'Found' },
  ],
])("tool result %# is a tool call with its request's name and arguments", async (...traj) => {
  expect((await spansOf({ traj }))['step-1'].attributes).toMatchObject({
    'gen_ai.agent.name': 'assistant',
    'gen_ai.tool.name': 'find',
    'gen_ai.tool.call.arguments': '{"id":7}',
    'gen_ai.tool.call.result': 'Found',
  });
});

test('labels and answers beside the messages are not read', async () => {
  const labels = { mistake_step: '3', mistake_agent: 'Critic', ground_truth: '42', reward: 0, info: { actions: [] } };
  const seen = async (document) =>
    Object.values(await spansOf(document)).map(({ traceId, attributes, raw }) => [traceId, attributes, raw.text()]);
  expect(await seen({ ...labels, history: group })).toEqual(await seen({ history: group }));
});

test('each conversation is a run of its own, also in files of one name', async () => {
  expect((await reportOf([asLines([{ traj: group }, { traj: group }]), asLines(group.slice(1))])).runs).toHaveLength(3);
});

test('messages inside or beside spans are no chat list', async () => {
  const spans = await spansOf({ messages: group }, { span_id: 's', name: 'n', messages: group, data: { messages: group } });
  expect(Object.keys(spans)).toEqual(['s']);
});

test('a conversation may call its messages turns', async () => {
  const turns = [
    { role: 'user', content: 'Is it open?' },
    { role: 'assistant', content: 'Until six.' },
  ];
  expect(await runOf(JSON.stringify({ turns }))).toMatchObject({ goal: 'Is it open?', answer: { text: 'Until six.' } });
});
