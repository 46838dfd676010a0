import { expect, test } from 'vitest';
import { claude, CLAUDE_CHILD, CLAUDE_MAIN, reply, result } from '../../testing/agent-logs';
import { openLogs } from '../../testing/open-logs';
import { edgesOf } from '../../testing/open-trace';

const asks = (second, content, more) => [second, 'user', { content }, more];
const says = (second, text, more) => [second, 'assistant', reply(text, { type: 'text', text }), more];
const calls = (second, id, name, input = {}) => [second, 'assistant', reply(id, { type: 'tool_use', id, name, input })];
const returns = (second, id, content, more) => [second, 'user', result(id, content), more];
const fails = (second, id, content) => [second, 'user', { content: [{ ...result(id, content).content[0], is_error: true }] }];
const openMain = (records, others = {}) => openLogs({ 'session.jsonl': claude(undefined, records), ...others });

test('of several requests the first is the goal, and the answer comes with the last', async () => {
  const { run } = await openMain([asks(0, 'Fix the build'), says(2, 'Fixed.'), asks(50, 'Commit it'), says(53, 'Committed.')]);
  expect(run).toMatchObject({ goal: 'Fix the build', lastRequest: 'Commit it', answer: { text: 'Committed.' } });
  expect(run.criticalPath.longest.slice(0, 2)).toMatchObject([
    { name: 'waiting for the user', durationMs: 48_000, isEstimated: undefined },
    { name: 'chat claude', durationMs: 3000, isEstimated: true },
  ]);
  expect((await openLogs({ log: CLAUDE_MAIN })).run.lastRequest).toBeUndefined();
});

test('a request that was interrupted does not get the answer to the one before it', async () => {
  const { run } = await openMain([
    asks(0, 'Fix it'),
    says(1, 'Fixed.'),
    asks(2, 'Push'),
    asks(3, '[Request interrupted by user]'),
  ]);
  expect(run).toMatchObject({ status: 'stopped', answer: null, lastRequest: 'Push' });
});

test('what the person did not type is no request', async () => {
  const { run } = await openMain([
    asks(0, '<command-name>/model</command-name>'),
    [0, 'system', undefined, { subtype: 'local_command', content: '<local-command-stdout>Set</local-command-stdout>' }],
    asks(1, 'Caveat', { isMeta: true }),
    asks(2, [
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: 'Fix it' },
    ]),
    calls(3, 't', 'Read'),
    [4, 'attachment', undefined, { attachment: { type: 'queued_command', prompt: 'And be brief' } }],
    returns(5, 't', 'text'),
    says(6, 'Fixed.'),
  ]);
  expect(run).toMatchObject({ goal: 'Fix it', lastRequest: undefined, answer: { text: 'Fixed.' } });
});

test.each([
  ['a later request', 'undefined1', ['user: One', 'model: First.', 'user: Two again']],
  ['the beginning', null, ['user: Two again']],
])('after a rewind to %s, the model no longer sees what was taken back', async (_, parentUuid, given) => {
  const records = [asks(0, 'One'), says(1, 'First.'), asks(2, 'Two'), says(3, 'Second.')];
  const { run, givenFor } = await openMain([...records, asks(4, 'Two again', { parentUuid }), says(5, 'Third.')]);
  expect(givenFor('Third.')).toEqual(given);
  expect(run.usage.inputTokens).toBe(300);
});

test('after a compaction the model sees the summary, and the earlier steps are still shown', async () => {
  const { run, givenFor, texts } = await openMain([
    asks(0, 'One'),
    says(1, 'First.'),
    [2, 'system', undefined, { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'undefined1' }],
    asks(2, 'So far: one thing.', { isCompactSummary: true }),
    asks(3, 'Two'),
    says(4, 'Second.'),
  ]);
  expect(givenFor('Second.')).toEqual(['model: So far: one thing.', 'user: Two']);
  expect(texts).toContain('First.');
  expect(run.lastRequest).toBe('Two');
});

test('a fork’s copies count in its origin, also when the origin goes on for longer', async () => {
  const shared = [asks(0, 'One'), says(1, 'First.')];
  const origin = claude(undefined, [...shared, asks(2, 'Two'), says(3, 'Second.'), asks(20, 'Three'), says(21, 'Third.')]);
  const own = [asks(10, 'Other', { uuid: 'f0' }), says(11, 'Forked.', { uuid: 'f1', parentUuid: 'f0' })];
  const fork = claude(undefined, [...shared, ...own]).map((record) => ({ ...record, sessionId: 'fork' }));
  const { runs } = await openLogs({ 'fork.jsonl': fork, 'session.jsonl': origin });
  expect(runs.map(({ goal, usage }) => [goal, usage.inputTokens])).toEqual([
    ['One', 300],
    ['Other', 100],
  ]);
});

test('a sidecar names a sub-agent and its call, and a forked one does not count its parent’s calls again', async () => {
  const parent = claude('z', [asks(2, 'Look'), calls(3, 't2', 'Agent'), returns(6, 't2', 'Seen.'), says(7, 'Done.')]);
  const copies = parent.slice(0, 2).map((record) => ({ ...record, agentId: 'a' }));
  const { run } = await openMain([asks(0, 'Go'), calls(1, 't1', 'Agent'), returns(8, 't1', 'Done.'), says(9, 'All done.')], {
    'session/subagents/agent-a.jsonl': [...copies, ...claude('a', [asks(4, 'Look closer'), says(5, 'Seen.')])],
    'session/subagents/agent-a.meta.json': { agentType: 'fork', toolUseId: 't2', spawnDepth: 2 },
    'session/subagents/agent-z.jsonl': parent,
    'session/subagents/agent-z.meta.json': { agentType: 'Plan', toolUseId: 't1', spawnDepth: 1 },
  });
  expect(edgesOf(run)).toEqual(['main>Plan', 'Plan>fork']);
  expect(run.agents.map(({ usage }) => usage.inputTokens)).toEqual([200, 200, 100]);
  expect(run.notices).toEqual([]);
});

test('a sub-agent that ran before the first request gives neither the goal nor a notice about clocks', async () => {
  const early = claude('w', [asks(0, 'Warmup'), says(1, 'Ready.')]);
  const { run } = await openMain([asks(10, 'Fix it'), says(12, 'Fixed.')], { 'agent-w.jsonl': early });
  expect(run).toMatchObject({ goal: 'Fix it', answer: { text: 'Fixed.' }, usage: { inputTokens: 200 }, notices: [] });
});

test('a workflow’s agents hang from the call that ran it', async () => {
  const folder = 'session/subagents/workflows/wf1';
  const { run, analysis } = await openMain(
    [
      asks(0, 'Review'),
      calls(1, 't', 'Workflow'),
      returns(2, 't', 'Launched', { toolUseResult: { runId: 'wf1' } }),
      says(9, 'Fine.'),
    ],
    {
      [`${folder}/agent-w.jsonl`]: claude('w', [asks(3, 'Check the types'), says(4, 'No faults.')]),
      [`${folder}/agent-w.meta.json`]: { agentType: 'checker' },
      [`${folder}/journal.jsonl`]: { type: 'started', agentId: 'w' },
    },
  );
  expect(run).toMatchObject({ handoffs: [{ to: 'checker', payload: 'Check the types' }], notices: [] });
  const { spans, parent } = analysis.run;
  expect(spans[parent[spans.findIndex(({ name }) => name === 'checker')]].name).toBe('Workflow');
});

test('the answers of background agents arrive as their own words, each once, and make one merge', async () => {
  const answers = ['The port is 48213 in the staging file.', 'The host is named in the deployment chart.'];
  const notification = (at) =>
    `<task-notification><task-id>a${at}</task-id><tool-use-id>t${at}</tool-use-id><summary>Agent completed</summary><result>${answers[at]}</result></task-notification>`;
  const children = answers.map((text, at) => [
    `agent-a${at}.jsonl`,
    claude(`a${at}`, [asks(3, 'Brief'), calls(4, `r${at}`, 'Read'), returns(6, `r${at}`, `file ${at}`), says(7 + 3 * at, text)]),
  ]);
  const launch = (at) => [calls(1, `t${at}`, 'Agent', { subagent_type: 'Explore' }), returns(2, `t${at}`, `Launched ${at}`)];
  const { run, givenFor, texts } = await openMain(
    [
      asks(0, 'Find both'),
      ...launch(0),
      ...launch(1),
      says(5, 'Waiting.'),
      asks(8, notification(0)),
      says(9, 'One is in.'),
      asks(11, notification(1)),
      says(12, 'Both found.'),
    ],
    Object.fromEntries(children),
  );
  expect(run).toMatchObject({ lastRequest: undefined, answer: { text: 'Both found.' }, notices: [] });
  expect(edgesOf(run)).toEqual(['main>Explore', 'main>Explore']);
  expect(givenFor('Both found.')).toEqual(expect.arrayContaining(answers.map((text) => `model: ${text}`)));
  expect(texts.filter((text) => text.includes('48213') || text === 'Launched 1')).toHaveLength(2);
  expect(run.merges.map(({ selected }) => selected.length)).toEqual([2]);
});

test('a result that was saved to a file shows the preview that the model got, marked as cut', async () => {
  const preview = '<persisted-output>\nOutput too large. Preview:\nfirst lines</persisted-output>';
  const saved = { toolUseResult: { persistedOutputPath: '/elsewhere/tool-results/t.txt' } };
  const { analysis } = await openMain([
    asks(0, 'List'),
    calls(1, 't', 'Bash'),
    returns(2, 't', preview, saved),
    says(3, 'Many.'),
  ]);
  const { run } = analysis;
  expect(run.content(run.facts.findIndex(({ tool }) => tool)).output).toMatchObject({ text: preview, cut: true });
});

test('a call that the person refused is no tool error, and one that failed is', async () => {
  const typesAfter = async (text) =>
    (await openMain([asks(0, 'Clean'), calls(1, 't', 'Bash'), fails(2, 't', text), says(3, 'Done.')])).run.detections.map(
      ({ type }) => type,
    );
  expect(await typesAfter("The user doesn't want to proceed with this tool use.")).toEqual([]);
  expect(await typesAfter('Exit code 1')).toEqual(['tool-error']);
});

test.each([
  ['Write', []],
  ['Read', ['tool-error']],
])('after an edit is turned down, a %s of another file gives %j', async (tool, types) => {
  const { run } = await openMain([
    asks(0, 'Simplify the hook'),
    calls(1, 'e', 'MultiEdit', { file_path: 'hooks/todos.ts', edits: ['drop the filters and the sorting'] }),
    fails(2, 'e', 'The file has not been read yet.'),
    calls(3, 'w', tool, { file_path: 'simple.ts' }),
    returns(4, 'w', 'ok'),
    says(5, 'Simplified.'),
  ]);
  expect(run.detections.map(({ type }) => type)).toEqual(types);
});

test('a failed request to the model fails the run only if no retry follows', async () => {
  const failure = [1, 'system', undefined, { subtype: 'api_error', error: { status: 529, error: { message: 'Overloaded' } } }];
  expect((await openMain([asks(0, 'Go'), failure, says(2, 'Gone.')])).run).toMatchObject({ status: 'completed', detections: [] });
  expect((await openMain([asks(0, 'Go'), failure])).analysis.task).toMatchObject({ status: 'failed', error: 'Overloaded' });
  expect((await openMain([asks(0, 'Go'), says(1, 'API Error: 500', { isApiErrorMessage: true })])).run.status).toBe('failed');
});

test('a reply whose call has yet to be written is no answer', async () => {
  const [second, type, message] = says(1, 'I will look.');
  const { run } = await openMain([asks(0, 'Go'), [second, type, { ...message, stop_reason: 'tool_use' }]]);
  expect(run).toMatchObject({ status: 'running', answer: null });
});

test('cache writes that are kept for an hour are told apart', async () => {
  const usage = {
    input_tokens: 1,
    cache_creation_input_tokens: 900,
    cache_creation: { ephemeral_1h_input_tokens: 600 },
    output_tokens: 2,
  };
  const { analysis } = await openMain([asks(0, 'Go'), [1, 'assistant', { ...says(1, 'Gone.')[2], usage }]]);
  expect(analysis.run.facts.at(-1).tokens).toMatchObject({ input: 901, cacheWrite: 900, cacheWriteHour: 600 });
});

test('no value is said to have no source, since the log omits part of the prompt', async () => {
  const { run } = await openLogs({ main: CLAUDE_MAIN, child: CLAUDE_CHILD.filter((_, at) => at !== 2) });
  expect(run).toMatchObject({ answer: { text: 'The port is 48213.' }, unsourced: [] });
});

test('a call that the person asks for again is no repeat', async () => {
  const request = (at) => [
    asks(at, 'Again'),
    calls(at + 1, `t${at}`, 'Bash'),
    returns(at + 2, `t${at}`, 'clean'),
    says(at + 3, `${at}`),
  ];
  expect((await openMain([0, 10, 20].flatMap(request))).run.detections).toEqual([]);
});

test('a session is running while an agent of its last request is, however long that has been silent', async () => {
  const launch = [
    calls(1, 't', 'Agent', { subagent_type: 'Explore' }),
    returns(2, 't', 'Launched', { toolUseResult: { agentId: 'a' } }),
  ];
  const child = { 'agent-a.jsonl': claude('a', [asks(3, 'Brief'), calls(4, 'r', 'Bash')]) };
  const main = [asks(0, 'Test it'), ...launch, says(5, 'It has begun.')];
  expect((await openMain(main, child)).run.status).toBe('running');
  expect((await openMain([...main, asks(50, 'Thanks'), says(51, 'Welcome.')], child)).run.status).toBe('completed');
});
