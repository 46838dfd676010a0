import { expect, test } from 'vitest';
import { lead, reportOn, typesIn, worker } from '../../../testing/faults';
import { recording } from '../../../testing/framework-spans';
import { runOf } from '../../../testing/open-trace';
import { chat, idOf, span } from '../../../testing/otlp-builder.mjs';

const CUT = 'Orders older than thirty days qualify for';
const cut = (details) => chat('cut', [10, 20], { input: 'State the rule.', output: CUT, finish: 'length', ...details });
const cutWorker = worker(
  'w',
  'policy',
  [10, 20],
  { input: 'State the rule.', output: CUT, finish: 'length' },
  { 'stop.reason': 'truncated' },
);

test('a cut reply is reported once, on the model call, with its end', async () => {
  const run = await reportOn(lead([cutWorker, chat('answer', [30, 40], { input: CUT })]));
  expect(run.detections).toMatchObject([{ type: 'truncated', spanIds: [idOf('w says')], quotes: [{ text: CUT }], tokens: 120 }]);
});

test('a later call that takes the cut text as its input is no continuation', async () => {
  expect(await typesIn(lead([cut(), chat('next', [30, 40], { input: `Translate: ${CUT}` })]))).toEqual(['truncated']);
});

test.each([
  [
    'a continuation',
    [
      cut(),
      chat('next', [30, 40], {
        input: [
          ['assistant', CUT],
          ['user', 'Go on.'],
        ],
      }),
    ],
  ],
  ['a retry', [cut(), chat('next', [30, 40], { input: 'State the rule.' })]],
  [
    'a second attempt by the worker',
    [cutWorker, worker('w2', 'policy', [30, 40], { input: 'State the rule.', output: 'Store credit.' })],
  ],
  ['a one-token classifier', [cut({ 'gen_ai.request.max_tokens': 1 })]],
  [
    'a result that the merge excluded',
    [cutWorker, span('merge', 'merge', [30, 40], { 'merge.excluded_output_refs': [idOf('w')] })],
  ],
])('%s is no fault', async (_, children) => expect(await typesIn(lead(children))).toEqual([]));

test('a framework that throws at the token limit gives one detection, which says that the call failed', async () => {
  const { detections } = await runOf(recording('strands-tool-retry'));
  expect(detections.filter(({ agent }) => agent === 'boss')).toMatchObject([
    { type: 'truncated', message: 'boss hit its token limit, and the call failed.' },
  ]);
});

test.each([
  ['another request', 'What does it cost?', ['truncated']],
  ['a request to continue', 'Please continue.', []],
  ['the same question', 'State the rule.', []],
])('outside any agent, a cut reply that is followed by %s', async (_, asked, types) => {
  const input = [
    ['assistant', CUT],
    ['user', asked],
  ];
  expect(await typesIn(span('root', 'chat app', [0, 50], {}, [cut(), chat('next', [30, 40], { input })]))).toEqual(types);
});
