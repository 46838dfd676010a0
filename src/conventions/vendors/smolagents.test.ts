import { expect, test } from 'vitest';
import { edgesOf, runOf } from '../../testing/open-trace';
import { chat, otlp, span } from '../../testing/otlp-builder.mjs';

const agentRun = (id, name, times, task, children, attributes = {}) =>
  span(
    id,
    `${name}.run`,
    times,
    { 'openinference.span.kind': 'AGENT', 'smolagents.max_steps': 5, 'input.value': JSON.stringify({ task }), ...attributes },
    children,
  );
const WORKERS = { 'smolagents.managed_agents.0.name': 'law', 'smolagents.managed_agents.1.name': 'tax' };

test.each([
  ['their briefs', (name) => `You're a helpful agent named '${name}'.\nGo.`, 'Asking both.', ['tax', 'law']],
  ['the manager’s calls', () => 'Go.', 'print(tax(task="Go."), law(task="Go."))', ['tax', 'law']],
  ['their class where nothing says more', () => 'Go.', 'Asking both.', ['ToolCallingAgent', 'ToolCallingAgent']],
])('workers are named by %s', async (_, briefOf, output, names) => {
  const workers = ['tax', 'law'].map((name, at) => {
    const times = [20 + at * 30, 40 + at * 30];
    return agentRun(name, 'ToolCallingAgent', times, briefOf(name), [chat(`${name} call`, times)]);
  });
  const manager = agentRun('m', 'CodeAgent', [0, 90], 'Advise me', [chat('c', [0, 10], { output }), ...workers], WORKERS);
  expect(edgesOf(await runOf(otlp(manager)))).toEqual(names.map((name) => `CodeAgent>${name}`));
});

test.each([
  ["ActionStep(step_number=1)FinalAnswerStep(output='It\\'s due.')", "It's due."],
  ["ToolCall(name='add')FinalAnswerStep(output=42)", '42'],
  ["RunResult(output='Due.', state='success', steps=[])", 'Due.'],
  ['ChatMessageStreamDelta(content=None)', undefined],
])('the answer is read out of a printed result: %s', async (events, answer) => {
  const run = await runOf(otlp(agentRun('m', 'clerk', [0, 9], 'Advise me', [], { 'output.value': events })));
  expect(run.answer?.text).toBe(answer);
});

test('a worker is handed its task, without the switches of the call', async () => {
  const input = { 'input.value': JSON.stringify({ task: 'Go.', stream: false, images: null }) };
  const worker = agentRun('w', 'tax', [20, 40], '', [chat('wc', [20, 40])], input);
  const { handoffs } = await runOf(otlp(agentRun('m', 'lead', [0, 90], 'Advise me', [chat('c', [0, 10]), worker], WORKERS)));
  expect(handoffs).toMatchObject([{ to: 'tax', payload: 'Go.' }]);
});
