import { expect, test } from 'vitest';
import { asAttributes } from '../../testing/framework-spans';
import { analysisOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';
import { nodeState } from './langgraph-state';

const OPEN_INFERENCE = ['input.value', 'output.value'];

async function stateOf(given, returned, [input, output] = OPEN_INFERENCE, final?) {
  const node = span(
    'node',
    'review',
    [1, 2],
    asAttributes({ metadata: { langgraph_node: 'review' }, [input]: given, [output]: returned }),
  );
  const { run } = await analysisOf(otlp(span('graph', 'graph', [0, 3], asAttributes({ [output]: final }), [node])));
  const change = nodeState(run.spans[1], run.spans[0]);
  return change && { before: Object.fromEntries(change.before()), wrote: Object.fromEntries(change.wrote) };
}

test.each([
  [OPEN_INFERENCE],
  [['langfuse.observation.input', 'langfuse.observation.output']],
  [['gen_ai.prompt', 'gen_ai.completion']],
  [['mlflow.spanInputs', 'mlflow.spanOutputs']],
  [['traceloop.entity.input', 'traceloop.entity.output']],
])('a node’s state and update are read from %s', async (keys) => {
  const reply = { role: 'assistant', content: 'Fine.' };
  expect(await stateOf({ round: 1, messages: [reply, reply] }, { round: 2, verdict: 'pass', messages: [reply] }, keys)).toEqual({
    before: { round: { text: '1' }, messages: { messages: 2 } },
    wrote: { round: { text: '2' }, verdict: { text: 'pass' }, messages: { messages: 1 } },
  });
});

test.each([
  ['a Command', { graph: null, update: { city: 'Porto' }, resume: null, goto: 'book' }],
  [
    'a list of them',
    [
      { lg_name: 'Command', goto: ['book'] },
      { lg_name: 'Command', update: [['city', 'Porto']] },
    ],
  ],
  ['a printed one, under LangSmith’s output', { output: "Command(update={'city': 'Porto'}, goto='book')" }],
  ['a callback’s record', { outputs: { city: 'Porto' }, kwargs: { tags: [] } }],
])('an update is read out of %s', async (_, returned) => {
  expect((await stateOf({}, returned)).wrote).toEqual({ city: { text: 'Porto' } });
});

test('a bare text gets its key from the graph’s result, and otherwise says nothing', async () => {
  expect((await stateOf({}, 'Low risk.', OPEN_INFERENCE, { notes: 'Low risk.' })).wrote).toEqual({
    notes: { text: 'Low risk.' },
  });
  expect(await stateOf({}, 'Low risk.', OPEN_INFERENCE, { notes: 'High risk.' })).toBeUndefined();
});

test('an empty update wrote nothing, but a missing or cut one is unknown', async () => {
  expect((await stateOf({}, { update: {}, goto: 'book' })).wrote).toEqual({});
  expect(await stateOf({}, undefined)).toBeUndefined();
  expect(await stateOf({}, '{"notes":"Low ri')).toBeUndefined();
});
