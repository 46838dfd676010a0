import { expect, test } from 'vitest';
import { agentsOf, asAttributes, describedSpan, recording, said } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';
import { agent, chat, failing, idOf, otlp, span, traceIdOf } from '../../testing/otlp-builder.mjs';

const linksTo = (...ids) => ({ links: ids.map((id) => ({ traceId: traceIdOf('trace'), spanId: idOf(id) })) });

test('members hand over through the manager, and a member with no agent span is named by its type', async () => {
  const runtime = { 'messaging.operation': 'process' };
  const delivery = (id, type, [start, end], work, cause) =>
    span(
      id,
      `autogen process ${type}`,
      [start, end],
      { ...runtime, recipient_agent_type: `${type}_01234567-89ab-cdef-0123-456789abcdef` },
      [...work, span(`${id}-sent`, 'autogen create topic', [end, end], runtime)],
      cause ? linksTo(`${cause}-sent`) : {},
    );
  const run = await runOf(
    otlp([
      delivery('w', 'writer', [0, 10], [agent('a', 'writer', [1, 9])]),
      delivery('m', 'RoundRobinGroupChatManager', [11, 12], [], 'w'),
      delivery('c', 'critic', [13, 20], [chat('call', [14, 19])], 'm'),
    ]),
  );
  expect(agentsOf(run)).toEqual(['writer', 'critic']);
  expect(edgesOf(run)).toEqual(['writer>critic']);
});

test('a turn’s printed messages are read, whatever their text holds', async () => {
  const { input } = await describedSpan('writer.on_messages_stream', {
    'openinference.span.kind': 'AGENT',
    'graph.node.id': 'writer',
    'input.value': {
      messages: [
        String.raw`id='1' source='user' models_usage=None metadata={} content="It's content='x' \nnow" type='TextMessage'`,
        String.raw`id='2' source='critic' models_usage=None metadata={} content='Go on' target='writer' type='HandoffMessage'`,
      ],
      cancellation_token: '<CancellationToken>',
    },
  });
  expect(input.messages).toMatchObject([
    said('user', "It's content='x' \nnow"),
    { ...said('assistant', 'Go on'), name: 'critic' },
  ]);
});

test('a team is given its task, and its result is the last message that is no event', async () => {
  const messages = [
    { source: 'user', content: 'Count', type: 'TextMessage' },
    { source: 'clerk', content: 'Three', type: 'TextMessage' },
    { source: 'clerk', content: 'Hmm', type: 'ThoughtEvent' },
  ];
  const team = await describedSpan('Swarm.run_stream', {
    team_id: 't',
    'input.value': { task: 'Count', cancellation_token: null },
    'output.value': { messages },
  });
  expect(team).toMatchObject({ input: { text: 'Count' }, output: { text: 'Three' } });
});

test('a tool call that both AutoGen and OpenInference record is one call, with the error’s own words', async () => {
  const own = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.system': 'autogen', 'gen_ai.tool.name': 'find' };
  const outer = asAttributes({ 'openinference.span.kind': 'TOOL', 'tool.name': 'find', 'input.value': { key: 1 } });
  const inner = span('inner', 'execute_tool find', [2, 3], own, [], failing('No such key'));
  const { run } = await analysisOf(
    otlp(agent('a', 'clerk', [0, 9], [span('outer', 'clerk.find', [1, 4], outer, [inner], failing('Tool execution failed'))])),
  );
  expect(run.facts.filter(({ kind }) => kind === 'tool')).toMatchObject([{ tool: 'find', error: { message: 'No such key' } }]);
});

test('a team inside an agent keeps its own order, though each member names that agent as its parent', async () => {
  const runtime = { 'messaging.operation': 'process' };
  const member = (name, start, cause) =>
    span(
      `to ${name}`,
      'autogen process member',
      [start, start + 9],
      runtime,
      [agent(name, name, [start + 1, start + 8], [], { parent_agent_id: 'desk' })],
      cause ? linksTo(`to ${cause}`) : {},
    );
  const run = await runOf(otlp(agent('desk', 'desk', [0, 30], [member('writer', 0), member('critic', 10, 'writer')])));
  expect(edgesOf(run)).toEqual(['desk>writer', 'writer>critic']);
});

test('each turn has one row that is not folded away', async () => {
  const { run } = await analysisOf(recording('python-autogen-team'));
  const shown = run.facts.filter(({ kind, plumbing }) => kind === 'agent' && !plumbing);
  expect(shown.map((facts) => facts.agent)).toEqual(['orders', 'policy', 'writer']);
});
