import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';
import { runOf } from '../../testing/open-trace';
import { chat, otlp, span, tool } from '../../testing/otlp-builder.mjs';

test.each([
  [{ inputs: '{"question": "Is it open?"}' }, 'Is it open?'],
  [{ 'chain.inputs': '{"input": "Is it open?"}' }, 'Is it open?'],
  [{ 'app.session.task': 'Is it open?', 'gen_ai.request.model': 'gpt-4o' }, 'Is it open?'],
  [{ inputs: '{"request": {"query": "Is it open?", "limit": 5}, "step": 0}' }, 'Is it open?'],
  [{ 'crewai.task.description': 'Is it open?' }, 'Is it open?'],
  [{ 'crewai.agent.goal': 'Know every shop in town' }, null],
  [{ input: '[TaskOutput(description="Is it open?")]' }, null],
  [{ 'app.task': 'summarise', 'app.tokens.input': '120' }, null],
])('the goal of a root with %j', async (attributes, goal) => {
  const run = await runOf(otlp(span('root', 'main', [0, 9], attributes, [tool('t', 'look', [1, 2]), chat('m', [3, 8])])));
  expect(run.goal ?? null).toBe(goal);
});

test('an output is read, unless it only says that it could not be written', async () => {
  expect((await describedSpan('step', { output: 'Until six' })).output).toMatchObject({ text: 'Until six' });
  expect((await describedSpan('step', { output: '<generator object run at 0x13802bc60>' })).output).toBeUndefined();
});

test('a key may go on to say what the input or the output is', async () => {
  const attributes = { 'llm.input.prompts': 'Is it open?', 'llm.input.prompt_count': 1, 'llm.output.response': 'Until six' };
  expect(await describedSpan('step', attributes)).toMatchObject({
    input: { text: 'Is it open?' },
    output: { text: 'Until six' },
  });
});

test('a bare prompt and response are read on a model call only', async () => {
  const said = { prompt: 'Is it open?', response: 'Until six' };
  expect(await describedSpan('call', { ...said, 'openinference.span.kind': 'LLM' })).toMatchObject({
    input: { text: 'Is it open?' },
    output: { messages: [{ role: 'assistant', parts: [{ text: 'Until six' }] }] },
  });
  expect((await describedSpan('step', said)).output).toBeUndefined();
});

test('a tool’s flattened arguments and result are put together again', async () => {
  const attributes = {
    'gen_ai.tool.name': 'hours',
    'arguments.day': 'Monday',
    'result.hours.0': 'nine',
    'result.hours.1': 'six',
  };
  expect(await describedSpan('call', attributes)).toMatchObject({
    input: { text: '{"day":"Monday"}' },
    output: { text: '{"hours":["nine","six"]}' },
  });
});
