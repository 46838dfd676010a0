// Small logs of coding agents. In each, a sub-agent reads the port 48213 with a tool and the main agent reports it.

const at = (second) => new Date(Date.UTC(2026, 0, 1, 9, 0, second)).toISOString();
export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Claude Code's records of one agent, each given as its second, its type, its message and any other fields. */
export const claude = (agentId, records) =>
  records.map(([second, type, message, more], index) => ({
    sessionId: 'session',
    uuid: `${agentId}${index}`,
    parentUuid: index > 0 ? `${agentId}${index - 1}` : null,
    isSidechain: agentId !== undefined,
    agentId,
    timestamp: at(second),
    type,
    message,
    ...more,
  }));
export const reply = (id, block, output = 5) => ({
  id,
  model: 'claude',
  content: [block],
  usage: { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: output },
});
export const result = (id, content) => ({ content: [{ type: 'tool_result', tool_use_id: id, content }] });

export const CLAUDE_MAIN = claude(undefined, [
  [0, 'user', { content: 'Which port is used?' }],
  [1, 'assistant', reply('m1', { type: 'text', text: 'I will ask.' }, 1)],
  [
    2,
    'assistant',
    reply('m1', { type: 'tool_use', id: 't1', name: 'Agent', input: { subagent_type: 'Explore', prompt: 'Find it' } }),
  ],
  [7, 'user', result('t1', 'It is 48213.'), { toolUseResult: { agentId: 'a1', totalTokens: 999 } }],
  [8, 'assistant', reply('m2', { type: 'text', text: 'The port is 48213.' })],
]);
export const CLAUDE_CHILD = claude('a1', [
  [3, 'user', { content: 'Find it' }],
  [4, 'assistant', reply('m3', { type: 'tool_use', id: 't2', name: 'Read', input: { file: 'env' } })],
  [5, 'user', result('t2', 'PORT=48213')],
  [6, 'assistant', reply('m4', { type: 'text', text: 'It is 48213.' })],
]);

/** A rollout whose records are a second apart, after `from`. */
export const codex = (from, header, records) =>
  [['session_meta', header], ...records].map(([type, payload], index) => ({ timestamp: at(from + index), type, payload }));
export const said = (role, text) => ['response_item', { type: 'message', role, content: [{ type: 'input_text', text }] }];
export const counted = (calls) => [
  'event_msg',
  { type: 'token_count', info: { total_token_usage: { calls }, last_token_usage: { input_tokens: 100, output_tokens: 5 } } },
];
export const called = (name, input, output) => [
  ['response_item', { type: 'function_call', call_id: name, name, arguments: JSON.stringify(input) }],
  counted(1),
  ['response_item', { type: 'function_call_output', call_id: name, output }],
  counted(1),
];

export const CODEX_MAIN = codex(0, { id: 'p' }, [
  said('user', '<environment_context>zsh</environment_context>'),
  said('user', 'Which port is used?'),
  ...called('spawn_agent', { message: 'Find it' }, '{"agent_id":"c"}'),
  said('assistant', 'The port is 48213.'),
  counted(2),
]);
export const CODEX_CHILD = codex(
  3,
  { id: 'c', source: { subagent: { thread_spawn: { parent_thread_id: 'p', agent_role: 'Explore' } } } },
  [said('user', 'Find it'), ...called('shell', { cmd: 'cat env' }, 'PORT=48213'), said('assistant', 'It is 48213.'), counted(2)],
);

const metrics = { prompt_tokens: 100, completion_tokens: 5 };
export const trajectory = (name, asked, tool, outcome, answer) => ({
  schema_version: 'ATIF-v1.7',
  trajectory_id: name,
  agent: { name },
  steps: [
    { source: 'user', message: asked },
    {
      source: 'agent',
      metrics,
      tool_calls: [{ tool_call_id: 'c', function_name: tool, arguments: {} }],
      observation: { results: [{ source_call_id: 'c', ...outcome }] },
    },
    { source: 'agent', metrics, message: answer },
  ],
});
const delegated = { content: 'It is 48213.', subagent_trajectory_ref: [{ trajectory_id: 'Explore' }] };
export const ATIF = {
  ...trajectory('main', 'Which port is used?', 'ask', delegated, 'The port is 48213.'),
  subagent_trajectories: [trajectory('Explore', 'Find it', 'read', { content: 'PORT=48213' }, 'It is 48213.')],
};
