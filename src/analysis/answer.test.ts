import { expect, test } from 'vitest';
import { runOf } from '../testing/open-trace';
import { agent, chat, failing, idOf, otlp, pairs, span, tool } from '../testing/otlp-builder.mjs';

const turn = (name, start, output, more = []) =>
  agent(name, name, [start, start + 9], [chat(`${name} call`, [start + 1, start + 4], { input: 'Go.', output }), ...more]);
const calling = (name, args) => [{ type: 'tool_call', name, arguments: args }];
const run = (children, result, fields) =>
  runOf(
    otlp(
      span(
        'run',
        'run',
        [0, 99],
        { 'gen_ai.operation.name': 'invoke_workflow', 'output.value': result && JSON.stringify(result) },
        children,
        fields,
      ),
    ),
  );
const [DRAFT, CRITIQUE] = ['Buy the ship for 4M.', 'The draft reads well.'];
const pair = [turn('writer', 0, DRAFT), turn('critic', 10, CRITIQUE)];

test.each([
  ['the field of a state that is named as an answer', { final_answer: DRAFT, notes: CRITIQUE }],
  ['the last thing written that is no verdict', { memo: DRAFT, critique: CRITIQUE }],
  ['the only field of a record', { value: DRAFT.slice(4) }, DRAFT.slice(4)],
  ['what an envelope holds', { message: JSON.stringify([{ text: DRAFT }]) }],
])('a recorded answer is %s, with the call that wrote it', async (_, state, text = DRAFT) => {
  expect((await run(pair, state)).answer).toEqual({ text, spanId: idOf('writer call'), evidence: 'recorded' });
});

test('the state that a paused graph returns is no answer', async () => {
  const paused = { 'output.value': '{"question":"Refund order 1042?"}', 'stop.reason': 'paused' };
  const graph = span('run', 'run', [0, 99], { 'gen_ai.operation.name': 'invoke_workflow', ...paused });
  expect(await runOf(otlp(graph))).toMatchObject({ answer: null, noAnswer: 'The run stopped before it gave an answer.' });
});

test('a result that code put together is the answer whole', async () => {
  expect((await run(pair, { price: 4, buy: true })).answer).toMatchObject({
    text: '{"price":4,"buy":true}',
    spanId: idOf('run'),
  });
});

test.each([
  [
    'a guardrail’s verdict',
    span('guard', 'check', [10, 20], { 'gen_ai.operation.name': 'guardrail_check' }, [turn('screen', 10, '{"safe": true}')]),
  ],
  ['a grader’s verdict', turn('grader', 10, '{"verdict":"pass","score":9}')],
  ['a sign-off', turn('admin', 10, 'TERMINATE')],
  ['a call that ends a loop', turn('critic', 10, calling('exit_loop', {}), [tool('exit', 'exit_loop', [15, 16])])],
])('with no recorded result, the last reply before %s is the answer', async (_, last) => {
  expect((await run([pair[0], last])).answer).toEqual({ text: DRAFT, spanId: idOf('writer call'), evidence: 'inferred' });
});

test('an answer may be given through a tool', async () => {
  expect((await run([turn('writer', 0, calling('final_answer', { answer: DRAFT }))])).answer.text).toBe(DRAFT);
});

test.each([
  [/failed/, [pair, undefined, failing('boom')]],
  [/failed/, [[pair[0], agent('last', 'last', [10, 19], [], {}, failing('Guardrail tripwire triggered'))]]],
  [/only called a tool/, [[turn('writer', 0, calling('search', { q: 'ships' }))]]],
  [/records no answer/, [[pair[0], turn('editor', 10, undefined)]]],
  [
    /payloads were removed/,
    [[turn('writer', 0, DRAFT)], undefined, { attributes: pairs({ 'output.value': '[payload left out]' }) }],
  ],
  [/records no answer/, [[turn('writer', 0, undefined)]]],
  [/records no answer/, [[turn('writer', 0, calling('look', {}), [chat('unrecorded', [5, 8])])]]],
])('a run with no answer says why: %s', async (reason, parts) => {
  expect(await run(...parts)).toMatchObject({ answer: null, noAnswer: expect.stringMatching(reason) });
});
