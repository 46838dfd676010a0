import { expect, test } from 'vitest';
import { recording } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';
import { chat, idOf, otlp, pairs, span } from '../../testing/otlp-builder.mjs';

test('through OpenInference, each step works for the agent that its event names', async () => {
  const trace = recording('llamaindex-openinference-handoff');
  expect((await runOf(trace)).handoffs).toMatchObject([
    { from: 'supervisor', to: 'billing', kind: 'transfer', reason: 'Refund ORD-58213' },
  ]);
  const { run, turns } = await analysisOf(trace);
  const callers = run.facts.flatMap(({ tool }, index) =>
    tool ? `${turns.agents.names[turns.turnOf[index].agent]} ${tool}` : [],
  );
  expect(callers).toEqual(['supervisor handoff', 'billing lookup_order']);
  const lookup = run.facts.findIndex(({ tool }) => tool === 'lookup_order');
  expect(JSON.parse(run.content(lookup).output.text)).toMatchObject({ txn: 'TX-99017A' });
});

test('through Monocle, a turn is the steps before the span that names its agent', async () => {
  const step = (id, name, times, type, { input, ...attributes } = {}, children = []) =>
    span(id, name, times, { 'monocle_apptrace.version': '0.7', 'span.type': type, ...attributes }, children, {
      events: input && [{ name: 'data.input', attributes: pairs({ input }) }],
    });
  const turn = (name, at, prompt, ending) => [
    step(`${name} step`, 'FunctionAgent.take_step', [at, at + 90], 'generic', {}, [
      step(`${name} call`, 'create', [at, at + 90], 'inference', { input: [JSON.stringify({ user: prompt })] }),
    ]),
    step(name, 'FunctionAgent.finalize', [at + 91, at + 92], 'agentic.invocation', {
      'entity.1.name': name,
      input: 'Passed on',
      ...ending,
    }),
  ];
  const steps = [
    ...turn('desk', 0, 'Hello'),
    ...turn('rail', 100, 'One ticket', { 'entity.1.from_agent_span_id': idOf('desk') }),
  ];
  const request = step('run', 'AgentWorkflow.run', [0, 200], 'agentic.turn', { input: 'Get me to Leeds' }, steps);
  const trace = otlp(step('root', 'workflow', [0, 200], 'workflow', {}, [request]));
  expect(await runOf(trace)).toMatchObject({
    goal: 'Get me to Leeds',
    handoffs: [{ from: 'desk', to: 'rail', payload: 'One ticket' }],
  });
  expect((await analysisOf(trace)).handoffs[0].rule).toBe('namedSender');
});

test('a workflow that a tool runs is handed over to once, whatever machinery lies between its steps', async () => {
  const step = (name, at, children) =>
    span(
      `${at}`,
      `AgentWorkflow.${name}`,
      [at, at + 90],
      { 'openinference.span.kind': 'CHAIN', 'input.value': "current_agent_name='rail'" },
      children,
    );
  const asking = (at) => step('run_agent_step', at, [chat(`call ${at}`, [at, at + 90])]);
  const inner = step('run', 99, [asking(100), step('parse_agent_output', 200), step('setup_agent', 300), asking(400)]);
  const trace = otlp(
    span('desk', 'desk', [0, 600], { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': 'desk' }, [inner]),
  );
  expect(edgesOf(await runOf(trace))).toEqual(['desk>rail']);
});
