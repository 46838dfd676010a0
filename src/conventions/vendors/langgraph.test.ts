import { expect, test } from 'vitest';
import { agentsOf, asAttributes, describedSpan, recording, troubleIn } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';
import { agent, chat, otlp, span, tool } from '../../testing/otlp-builder.mjs';

const node = (id, name, step, times, children = [], triggers = [`branch:to:${name}`]) =>
  span(
    id,
    name,
    times,
    asAttributes({
      'openinference.span.kind': name.includes('agent') ? 'AGENT' : 'CHAIN',
      metadata: {
        langgraph_node: name,
        langgraph_step: step,
        langgraph_triggers: triggers,
        langgraph_checkpoint_ns: `${name}:${id}`,
      },
    }),
    children,
  );
const thinker = (id, name, step, triggers) =>
  node(id, name, step, [step * 10, step * 10 + 5], [chat(`${id}-call`, [step * 10, step * 10 + 4])], triggers);
const graph = (nodes, name = 'LangGraph') => span(`graph-${name}`, name, [0, 100], { 'openinference.span.kind': 'CHAIN' }, nodes);

test.each(['openinference', 'langfuse', 'openllmetry'])('a supervisor’s run reads the same through %s', async (through) => {
  const trace = recording(`langgraph-${through}-supervisor`);
  const run = await runOf(trace);
  expect(agentsOf(run)).toEqual(['supervisor', 'a_agent', 'b']);
  expect(edgesOf(run)).toEqual(['supervisor>a_agent', 'supervisor>b']);
  expect(run.handoffs[1].payload).toContain('go B');
  expect(run.usage).toMatchObject({ inputTokens: 700, outputTokens: 70 });
  // Each transfer raises ParentCommand, which is no failure. Langfuse records no finish reason.
  expect(troubleIn(await analysisOf(trace))).toEqual([
    'a_agent: look failed',
    'a_agent: look failed',
    ...(through === 'langfuse' ? [] : ['b: truncated']),
  ]);
});

test.each(['openinference', 'langfuse'])(
  'through %s, a graph under a tool is an agent, named after the tool if need be',
  async (through) => {
    expect(edgesOf(await runOf(recording(`langgraph-${through}-agents-as-tools`))).toSorted()).toEqual([
      'main>ask_anon',
      'main>sub',
    ]);
  },
);

test.each(['openinference', 'langfuse'])('through %s, an interrupt pauses the run and fails nothing', async (through) => {
  const analysis = await analysisOf(recording(`langgraph-${through}-interrupt`));
  expect(analysis.task).toMatchObject({ status: 'stopped', stopReason: 'paused' });
  expect(analysis.run.facts[0].conversationId).toBe('th1');
  expect(troubleIn(analysis)).toEqual([]);
});

test('the model and tool nodes of one agent are not agents', async () => {
  const nodes = [
    thinker('a', 'agent', 1),
    node('t', 'tools', 2, [20, 25], [tool('call', 'look', [20, 24])]),
    thinker('b', 'agent', 3),
  ];
  const run = await runOf(otlp(graph(nodes, 'weather')));
  expect(agentsOf(run)).toEqual(['weather']);
  expect(run.handoffs).toEqual([]);
});

test('a fan-out is one hand-off per branch, and so is the join', async () => {
  const nodes = [thinker('p', 'plan', 1), thinker('w1', 'work', 2), thinker('w2', 'work', 2), thinker('j', 'join', 3)];
  expect(edgesOf(await runOf(otlp(graph(nodes))))).toEqual(['plan>work', 'plan>work', 'work>join', 'work>join']);
});

test('triggers that name their source keep parallel branches apart', async () => {
  const nodes = [
    thinker('1', 'a1', 1),
    thinker('2', 'b1', 1),
    thinker('3', 'a2', 2, ['a1']),
    thinker('4', 'b2', 2, ['branch:b1:route:b2']),
  ];
  expect(edgesOf(await runOf(otlp(graph(nodes)))).toSorted()).toEqual(['a1>a2', 'b1>b2']);
});

test.each([
  ['settle which branch a node is on', 'The ledger is in order.', ['a1>a2', 'b1>b2']],
  ['that leave a result out settle nothing', 'Check something else.', ['a1>a2', 'a1>b2', 'b1>a2', 'b1>b2']],
])('prompts %s', async (_, reviewed, edges) => {
  const saying = (name, step, input, output) =>
    node(name, name, step, [step * 10, step * 10 + 5], [chat(`${name} call`, [step * 10, step * 10 + 4], { input, output })]);
  const nodes = [
    saying('a1', 1, 'Check the ledger.', 'The ledger is in order.'),
    saying('b1', 1, 'Check the permit.', 'The permit runs until 2031.'),
    saying('a2', 2, `Review: ${reviewed}`, 'Fine.'),
    saying('b2', 2, 'Review: The permit runs until 2031.', 'Fine.'),
  ];
  expect(edgesOf(await runOf(otlp(graph(nodes)))).toSorted()).toEqual(edges);
});

test('a node that never calls a model is no agent, and an agent’s visit without a call is a turn', async () => {
  const nodes = [
    thinker('w', 'rédacteur', 1),
    node('s', 'save', 2, [20, 21]),
    thinker('r', 'review', 3),
    thinker('w2', 'rédacteur', 4),
    node('r2', 'review', 5, [50, 51]),
  ];
  expect(edgesOf(await runOf(otlp(graph(nodes))))).toEqual(['rédacteur>review', 'review>rédacteur', 'rédacteur>review']);
});

test('a subgraph’s agents work under the node that holds them', async () => {
  const team = node('team', 'team', 2, [20, 60], [graph([thinker('x', 'search', 3), thinker('y', 'write', 4)], 'inner')]);
  expect(edgesOf(await runOf(otlp(graph([thinker('l', 'lead', 1), team]))))).toEqual([
    'lead>team',
    'team>search',
    'search>write',
  ]);
});

test('a node that only runs another framework’s agent is not a second agent', async () => {
  const runs = (name, step) =>
    node(
      `n${step}`,
      `run_${name}`,
      step,
      [step * 10, step * 10 + 5],
      [agent(name, name, [step * 10, step * 10 + 5], [chat(`c${step}`, [step * 10, step * 10 + 4])])],
    );
  expect(edgesOf(await runOf(otlp(graph([runs('Scout', 1), runs('Writer', 2)]))))).toEqual(['Scout>Writer']);
});

test('the steps of a Koog agent are no agents, though they have LangGraph’s keys', async () => {
  const step = (node, at) =>
    span(node, node, [at, at + 2], { 'koog.node.name': node, 'langfuse.observation.metadata.langgraph_node': node }, [
      span(`${node}-call`, 'chat', [at, at + 1], { 'gen_ai.operation.name': 'chat' }),
    ]);
  const greeter = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.id': 'greeter' };
  expect(agentsOf(await runOf(otlp(span('r', 'run', [0, 9], greeter, [step('ask', 1), step('answer', 4)]))))).toEqual([
    'greeter',
  ]);
});

test('with no metadata, the names of its nodes show a graph', async () => {
  const observed = (id, name, type, times, children) => span(id, name, times, { 'langfuse.observation.type': type }, children);
  const loop = (id, start) => [
    observed(`${id}-hook`, 'Patch.before_agent', 'agent', [start, start + 1]),
    observed(
      `${id}-node`,
      'model',
      'chain',
      [start + 2, start + 9],
      [observed(id, 'ChatOpenAI', 'generation', [start + 3, start + 8])],
    ),
  ];
  const task = observed('task', 'task', 'tool', [11, 39], [observed('inner', 'rota', 'chain', [12, 38], loop('b', 13))]);
  const top = observed(
    'top',
    'LangGraph',
    'chain',
    [0, 50],
    [...loop('a', 0), observed('tools', 'tools', 'chain', [10, 40], [task])],
  );
  expect(edgesOf(await runOf(otlp(top)))).toEqual(['agent>rota']);
});

test('a model that OpenLLMetry calls unknown is named by the metadata', async () => {
  const attributes = {
    'gen_ai.request.model': 'unknown',
    'gen_ai.response.model': 'unknown',
    'gen_ai.usage.input_tokens': 9,
    'traceloop.association.properties.langgraph_node': 'agent',
    'traceloop.association.properties.ls_model_name': 'gpt-4o',
  };
  expect(await describedSpan('ChatLiteLLM.chat', attributes)).toMatchObject({ model: 'gpt-4o', responseModel: undefined });
});
