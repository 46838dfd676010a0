import { expect, test } from 'vitest';
import { called, codex, counted, said } from '../../testing/agent-logs';
import { openLogs } from '../../testing/open-logs';
import { edgesOf } from '../../testing/open-trace';

const event = (type, fields) => ['event_msg', { type, ...fields }];
const turn = (id, records) => [event('task_started', { turn_id: id }), ...records, event('task_complete', { turn_id: id })];
const exchange = (id, asked, answer, calls = 1) => turn(id, [said('user', asked), said('assistant', answer), counted(calls)]);
const CIPHERTEXT = 'gAAAAABmadeUpForThisTest_0123456789-abcdef==';
const letter = (kind, author, block) => [
  'response_item',
  {
    type: 'agent_message',
    author,
    content: [{ type: 'input_text', text: `Message Type: ${kind}\nSender: ${author}\nPayload:\n` }, block],
  },
];

test.each([
  ['an event', [event('sub_agent_activity', { kind: 'started', event_id: 'spawn_agent', agent_thread_id: 'c' })]],
  ['an item', [event('item_completed', { item: { type: 'SubAgentActivity', id: 'spawn_agent', agent_thread_id: 'c' } })]],
  ['its path', []],
])('a version 2 sub-agent is linked by %s, and its encrypted brief is not shown', async (_, link) => {
  const { run, texts, givenFor } = await openLogs({
    parent: codex(
      0,
      { id: 'p' },
      turn('t1', [
        said('user', 'Which port is used?'),
        ...called('spawn_agent', { task_name: 'ports', message: CIPHERTEXT }, '{"task_name":"/root/ports"}'),
        ...link,
        ...Array(6).fill(event('noise')),
        letter('FINAL_ANSWER', '/root/ports', { type: 'input_text', text: 'It is 48213.' }),
        said('assistant', 'The port is 48213.'),
      ]),
    ),
    child: codex(
      5,
      { id: 'c', parent_thread_id: 'p', agent_path: '/root/ports', agent_nickname: 'Darwin' },
      turn('t2', [
        letter('NEW_TASK', '/root', { type: 'encrypted_content', encrypted_content: CIPHERTEXT }),
        said('assistant', 'It is 48213.'),
      ]),
    ),
  });
  expect(run).toMatchObject({
    handoffs: [{ from: 'main', to: 'ports', payload: '[encrypted in the log]' }],
    notices: [],
    detections: [],
  });
  expect(texts.join()).not.toMatch(/gAAAAA|Payload:/);
  expect(givenFor('The port is 48213.')).toContain('model: It is 48213.');
});

const HISTORY = exchange('01', 'Plan it', 'Planned.');
const OWN = exchange('03', 'Build it', 'Built.', 2);
const CHILD = { id: '02', parent_thread_id: '00' };

test.each([
  ['its ordinal', { subagent_history_start_ordinal: HISTORY.length + 2 }, true],
  ['the parent’s turns', {}, true],
  ['the age of its turns', {}, false],
])('a child’s copy of its parent’s history is known by %s', async (_, header, hasParent) => {
  const child = codex(20, { ...CHILD, ...header }, [['session_meta', { id: '00' }], ...HISTORY, ...OWN]);
  const { run } = await openLogs({ child, ...(hasParent && { parent: codex(0, { id: '00' }, HISTORY) }) });
  expect(run.agents.find(({ name }) => name === 'sub-agent').usage.inputTokens).toBe(100);
  expect(run.usage.inputTokens).toBe(hasParent ? 200 : 100);
});

test.each([
  ['the same thread', { id: '00' }, [200]],
  ['a new thread', { id: '02' }, [200]],
  ['a fork', { id: '02', forked_from_id: '00' }, [100, 100]],
])('a file that builds on another as %s loses no tokens', async (_, header, tokens) => {
  const { runs } = await openLogs({
    first: codex(0, { id: '00' }, HISTORY),
    second: codex(20, { ...header, history_base: { thread_id: '00', end_ordinal_exclusive: 6 } }, OWN),
  });
  expect(runs.map(({ usage }) => usage.inputTokens)).toEqual(tokens);
});

test('usage that is recorded in both ways counts once', async () => {
  const record = ['token_usage_record', { response_id: 'r', usage: { input_tokens: 100, output_tokens: 5 } }];
  const records = turn('t', [
    said('user', 'Go'),
    said('assistant', 'Gone.'),
    record,
    record,
    counted(1),
    event('token_count', { info: null }),
  ]);
  expect((await openLogs({ log: codex(0, { id: 'p' }, records) })).run.usage).toMatchObject({
    inputTokens: 100,
    outputTokens: 5,
  });
});

test.each([
  ['a rollback', event('thread_rolled_back', { num_turns: 1 }), ['user: One', 'model: First.', 'user: Three']],
  ['a compaction', ['compacted', { message: 'So far: two things.' }], ['model: So far: two things.', 'user: Three']],
])('after %s the model sees only what is left', async (_, record, given) => {
  const records = [
    ...exchange('1', 'One', 'First.'),
    ...exchange('2', 'Two', 'Second.', 2),
    record,
    ...exchange('3', 'Three', 'Third.', 3),
  ];
  const { run, givenFor } = await openLogs({ log: codex(0, { id: 'p' }, records) });
  expect(givenFor('Third.')).toEqual(given);
  expect(run.usage.inputTokens).toBe(300);
});

test('a sub-agent’s words are not the answer of a run that was interrupted', async () => {
  const { run } = await openLogs({
    parent: codex(0, { id: 'p' }, [
      event('user_message', { message: 'Get a joke' }),
      ...called('spawn_agent', {}, '{"agent_id":"c"}'),
      event('turn_aborted'),
    ]),
    child: codex(3, { id: 'c', parent_thread_id: 'p', agent_role: 'joker' }, exchange('t', 'Tell one', 'A joke.')),
  });
  expect(run).toMatchObject({ goal: 'Get a joke', status: 'stopped', answer: null });
  expect(edgesOf(run)).toEqual(['main>joker']);
});

test('an event tells that a command has failed, and commentary is no answer', async () => {
  const [call, , output] = called('shell', {}, 'no such file');
  const [type, remark] = said('assistant', 'Trying another way.');
  const records = [
    said('user', 'Go'),
    call,
    event('exec_command_end', { call_id: 'shell', exit_code: 1 }),
    output,
    [type, { ...remark, phase: 'commentary' }],
  ];
  const { run, analysis } = await openLogs({ log: codex(0, { id: 'p' }, records) });
  expect(analysis.run.spans.find(({ name }) => name === 'shell').status).toBe('error');
  expect(run).toMatchObject({ status: 'running', answer: null });
});

test('a model on the user’s own server has no list price', async () => {
  const costOn = async (provider) => {
    const records = [['turn_context', { model: 'gpt-oss-20b' }], ...exchange('t', 'Hi', 'Hello.')];
    return (await openLogs({ log: codex(0, { id: 'p', model_provider: provider }, records) })).run.usage.costUsd;
  };
  expect([await costOn('ollama'), await costOn('groq')]).toEqual([null, expect.any(Number)]);
});
