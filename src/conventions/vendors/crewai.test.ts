import { expect, test } from 'vitest';
import { asAttributes, describedSpan, troubleIn } from '../../testing/framework-spans';
import { analysisOf, runOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

const use = (id, name, args, output, children = []) =>
  span(
    id,
    `${name}._use`,
    [1, 5],
    asAttributes({
      'openinference.span.kind': 'TOOL',
      'tool.name': name,
      'input.value': { calling: `tool_name='${name}' arguments=${args}` },
      'output.value': output,
    }),
    children,
  );
const task = (children) =>
  otlp(
    span(
      't',
      'Task._execute_core',
      [0, 9],
      asAttributes({ task_key: 'k', 'input.value': { agent: "id=1 role='Manager' goal='Ship'" } }),
      children,
    ),
  );

test('a coworker with no span of its own receives the task and owns the calls below it', async () => {
  const run = await runOf(
    task([
      use('d', 'Delegate work to coworker', "{'coworker': 'Planner', 'task': 'Plan it'}", 'Done', [
        use('s', 'search', '{}', 'Found'),
      ]),
    ]),
  );
  expect(run.agents).toMatchObject([
    { name: 'Manager', spanCount: 2 },
    { name: 'Planner', spanCount: 1 },
  ]);
  expect(run.handoffs).toMatchObject([{ to: 'Planner', kind: 'delegate', payload: expect.stringContaining('Plan it') }]);
});

test('asking for a coworker who does not exist is a failure, and invents no agent', async () => {
  const analysis = await analysisOf(
    task([use('d', 'ask_question_to_coworker', "{'coworker': 'Nobody'}", 'Error executing tool. coworker mentioned not found')]),
  );
  expect(analysis.turns.agents.names).toEqual(['Manager']);
  expect(troubleIn(analysis)).toEqual(['Manager: ask_question_to_coworker failed']);
});

test('a crew that runs again is asked what its first task says, and not what it lists from the run before', async () => {
  const crew = { crew_key: 'c', crew_tasks: JSON.stringify([{ description: 'Sell pears' }]), crew_inputs: { fruit: 'plums' } };
  const first = { task_key: 'k', 'graph.node.id': 'seller', 'output.value': { description: 'Sell plums', raw: 'Sold' } };
  const run = await runOf(
    otlp(span('c', 'Shop.kickoff', [0, 9], asAttributes(crew), [span('t', 'seller._execute_core', [1, 8], asAttributes(first))])),
  );
  expect(run.goal).toBe('Sell plums');
});

test('an agent that runs without a crew has its role as its name, its message as input and its reply as output', async () => {
  const turn = await describedSpan('seller.kickoff', {
    'openinference.span.kind': 'AGENT',
    'graph.node.id': 'seller',
    agent_id: '878531b6-3bbb-4cea-84bc-ba9426d6d19d',
    'input.value': { messages: 'Sell plums' },
    'output.value': { raw: 'Sold', agent_role: 'seller' },
  });
  expect(turn).toMatchObject({ agent: 'seller', input: { text: 'Sell plums' }, output: { text: 'Sold' } });
});
