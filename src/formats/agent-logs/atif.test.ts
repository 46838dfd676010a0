import { expect, test } from 'vitest';
import { trajectory } from '../../testing/agent-logs';
import { openLogs } from '../../testing/open-logs';
import { edgesOf } from '../../testing/open-trace';

const metrics = { prompt_tokens: 100, completion_tokens: 5 };
const of = (name, steps, more) => ({ schema_version: 'ATIF-v1.6', agent: { name }, steps, ...more });
const user = (message, more) => ({ source: 'user', message, ...more });
const agent = (message, more) => ({ source: 'agent', message, metrics, ...more });

test('sub-agents in files of their own belong to the trial in their folder, in the order of their references', async () => {
  const names = ['writer', 'asker', 'checker'];
  const references = { subagent_trajectory_ref: names.map((name) => ({ trajectory_path: `${name}.json` })) };
  const trial = (folder) => [
    [`${folder}/trajectory.json`, trajectory('lead', `Task ${folder}`, 'ask', references, 'Done.')],
    ...names.map((name) => [`${folder}/${name}.json`, of(name, [user(`For ${folder}`), agent('Yes.')])]),
  ];
  const { runs } = await openLogs(Object.fromEntries([...trial('a'), ...trial('b')]));
  expect(runs).toHaveLength(2);
  for (const run of runs) {
    expect(edgesOf(run)).toEqual(names.map((name) => `lead>${name}`));
    expect(run.handoffs[0].payload).toContain(run.goal.replace('Task', 'For'));
    expect(run.usage.inputTokens).toBe(500);
  }
});

test('a continuation is part of its run, and its copied steps count once', async () => {
  const copied = { is_copied_context: true };
  const { runs, givenFor } = await openLogs({
    'next.json': of('lead', [user('Go', copied), agent('Half done.', copied), agent('Done.')]),
    'trajectory.json': of('lead', [user('Go'), agent('Begun.'), agent('Half done.')], { continued_trajectory_ref: 'next.json' }),
  });
  expect(runs).toMatchObject([{ goal: 'Go', answer: { text: 'Done.' }, usage: { inputTokens: 300 } }]);
  expect(givenFor('Done.')).not.toContain('model: Begun.');
});

test('a continuation that is not open leaves the run incomplete', async () => {
  const { run } = await openLogs({ log: of('lead', [user('Go'), agent('Begun.')], { continued_trajectory_ref: 'next.json' }) });
  expect(run).toMatchObject({ status: 'incomplete', notices: [{ message: expect.stringContaining('goes on in a file') }] });
});

test('the total stands in for steps that have no tokens, and a larger one gets a notice', async () => {
  const total = { final_metrics: { total_prompt_tokens: 300, total_completion_tokens: 5 } };
  const { run } = await openLogs({ log: of('lead', [user('Go'), agent('Done.', { metrics: null })], total) });
  expect(run).toMatchObject({ usage: { inputTokens: 300, outputTokens: 5 }, notices: [] });
  const short = await openLogs({ log: of('lead', [user('Go'), agent('Done.')], total) });
  expect(short.run).toMatchObject({
    usage: { inputTokens: 100 },
    notices: [{ message: expect.stringMatching(/200 tokens more/) }],
  });
});

test.each([0, '0'])('a step whose count of calls is %j has no model call', async (count) => {
  const step = { source: 'agent', llm_call_count: count, tool_calls: [{ function_name: 'route' }] };
  const { analysis } = await openLogs({ log: of('lead', [user('Go'), step]) });
  expect(analysis.turns.kinds).toEqual(['workflow', 'agent', 'tool']);
});

test('Terminus’s task is the goal, and the commands in its replies are calls', async () => {
  const reply = JSON.stringify({ analysis: 'Empty.', plan: 'Write it.', commands: [{ keystrokes: 'touch a\n' }] });
  const { run, analysis, texts } = await openLogs({
    log: of('terminus-2', [
      user('Reply in JSON.\n\nTask Description:\nMake a file.\n\nCurrent terminal state:\n$'),
      agent(reply, { observation: { results: [{ content: '$ touch a' }] } }),
      user('Here is what the last agent said.'),
    ]),
  });
  expect(run).toMatchObject({ goal: 'Make a file.', lastRequest: undefined });
  expect(analysis.run.facts.flatMap(({ tool }) => tool ?? [])).toEqual(['bash_command']);
  expect(texts).toContain('Analysis: Empty.\nPlan: Write it.');
});
