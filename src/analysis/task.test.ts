import { expect, test } from 'vitest';
import { lead, reportOn } from '../testing/faults';
import { runOf } from '../testing/open-trace';
import { chat, otlp, span } from '../testing/otlp-builder.mjs';

test('the goal is in the first call that records a prompt, however deep the wrappers around it', async () => {
  const wrapper = span('w', 'generate', [1, 9], { 'gen_ai.request.model': 'gpt-4o' }, [
    span('x', 'execute', [2, 8], {}, [chat('call', [3, 7], { input: 'Is it open?' })]),
  ]);
  const agent = (id, times, children) => span(id, id, times, { 'gen_ai.agent.name': 'finder' }, children);
  const root = span('root', 'main', [0, 9], {}, [
    agent('start', [0, 1], [span('load', 'load', [0, 1])]),
    agent('ask', [1, 9], [wrapper]),
  ]);
  expect((await runOf(otlp(root))).goal).toBe('Is it open?');
});

test('the request beside an agent’s instructions is the goal', async () => {
  const instructions = { 'agent.instructions': 'Be brief.', 'gen_ai.prompt': 'Be brief.' };
  expect((await runOf(otlp(span('root', 'run', [0, 9], { ...instructions, 'workflow.input': '"Is it open?"' })))).goal).toBe(
    'Is it open?',
  );
});

test('an agent’s name is shown without the line break that a YAML block leaves', async () => {
  const run = await reportOn(lead([span('w', 'work', [1, 9], { 'gen_ai.agent.name': 'Scout\n' })]));
  expect(run.agents.at(-1).name).toBe('Scout');
});
