import { expect, test } from 'vitest';
import { lead, reportOn, typesIn, typesWhileGrowing, worker, workflow } from '../../../testing/faults';
import { agent, chat, idOf, tool } from '../../../testing/otlp-builder.mjs';

/** Agents that transfer to one another in a ring, each saying the next of `lines`. */
const ring = (names, lines, work = () => []) =>
  workflow(
    lines.map((output, at) =>
      agent(
        `t${at}`,
        names[at % names.length],
        [at * 100, at * 100 + 90],
        [
          chat(`m${at}`, [at * 100, at * 100 + 50], { output }),
          ...work(at),
          ...(at + 1 < lines.length
            ? [tool(`x${at}`, `transfer_to_${names[(at + 1) % names.length]}`, [at * 100 + 80, at * 100 + 85])]
            : []),
        ],
      ),
    ),
  );
const times = (count, lines) => Array(count).fill(lines).flat();
const STUCK = [
  'I need the hotel dates before I can choose flights.',
  'I cannot reserve a room until the flight dates are known.',
];
const PAIR = ['flights', 'hotels'];

test('a long loop is one detection, which begins at its first fruitless turn and costs the fruitless turns', async () => {
  const run = await reportOn(ring(PAIR, times(5, STUCK)));
  expect(run.detections).toMatchObject([{ type: 'ping-pong', mast: { mode: '1.3' }, tokens: 8 * 120, durationMs: 8 * 90 }]);
  expect(run.detections[0].quotes[0].text).toBe(STUCK[0]);
  expect(run.firstDivergence).toBe(idOf('t2'));
});

test('the wording may drift', async () => {
  const drift = [
    'Without the hotel dates I cannot pick flights.',
    'Flight dates first, then I reserve the room.',
    'Still waiting for hotel dates to choose a flight.',
    'No room can be reserved while flight dates are unknown.',
  ];
  expect(await typesIn(ring(PAIR, [...STUCK, ...drift]))).toEqual(['ping-pong']);
});

test('three agents may go round, and a loop is reported while it is still going', async () => {
  expect(await typesWhileGrowing(ring(['tax', 'pay', 'law'], times(9, ['Not my department.'])))).toEqual(['ping-pong']);
});

test('workers that a loop runs in turn may be stuck too', async () => {
  const turns = times(3, STUCK).map((output, at) => worker(`w${at}`, PAIR[at % 2], [at * 100, at * 100 + 90], { output }));
  expect(await typesIn(lead(turns))).toEqual(['ping-pong']);
});

test.each([
  ['two rounds', ring(PAIR, times(2, STUCK))],
  [
    'the same words with new tool work',
    ring(PAIR, times(3, STUCK), (at) => [
      tool(`p${at}`, 'read_page', [at * 100 + 60, at * 100 + 70], { args: { page: at }, result: `page ${at}` }),
    ]),
  ],
  [
    'haggling over a number',
    ring(
      ['buyer', 'seller'],
      [60, 100, 70, 90, 75, 85].map((price) => `My offer is ${price}.`),
    ),
  ],
  [
    'a draft that changes',
    ring(
      ['writer', 'critic'],
      [
        'We mend bikes.',
        'Too plain.',
        'Bike repairs at your desk.',
        'Mention speed.',
        'Fixed before lunch, at work.',
        'Excellent, approved.',
      ],
    ),
  ],
  ['turns whose words are redacted', ring(PAIR, times(6, ['__REDACTED__']))],
  ['turns whose words are not recorded', ring(PAIR, Array(6).fill(undefined))],
])('%s is no ping-pong', async (_, trace) => expect(await typesIn(trace)).toEqual([]));

/** A lead whose model decides before each errand. An errand is a worker's name, its brief and its answer. */
const errands = (list, work = () => []) =>
  lead(
    list.flatMap(([name, input, output], at) => [
      ...work(at),
      chat(`d${at}`, [at * 100 + 10, at * 100 + 20], { output: input }),
      worker(`w${at}`, name, [at * 100 + 30, at * 100 + 90], { input, output }),
    ]),
  );
const ASKED_AGAIN = [
  ['analyst', 'Get the Q3 revenue.', 'Which company do you mean for the revenue?'],
  ['analyst', 'Please get the revenue for Q3.', 'For which company is the revenue?'],
  ['analyst', 'Q3 revenue, please.', 'I need the company to get the revenue.'],
];

test('a caller that keeps sending one worker back is in a loop with it', async () => {
  const { detections } = await reportOn(errands(ASKED_AGAIN));
  expect(detections).toMatchObject([{ type: 'ping-pong', message: expect.stringMatching(/^lead and analyst .* 3 rounds/) }]);
});

test('counting the attempts is no progress', async () => {
  const lines = [1, 2, 3, 4, 5, 6].map((count) => `Not my department (attempt ${count}).`);
  expect(await typesIn(ring(PAIR, lines))).toEqual(['ping-pong']);
});

const CITIES = ['Oslo', 'Rome', 'Bern', 'Riga'];
test.each([
  ['one worker with a list of tasks', errands(CITIES.map((city) => ['booker', `Book a room in ${city}.`, 'Done.']))],
  [
    'two workers with a list of tasks',
    errands(
      CITIES.flatMap((city) => [
        ['booker', `Book a room in ${city}.`, 'Done.'],
        ['checker', `Check ${city}.`, 'Approved.'],
      ]),
    ),
  ],
  [
    'a worker that is asked until it has news',
    errands([...ASKED_AGAIN, ['analyst', 'Q3 revenue, please.', 'It was 4.2 million.']]),
  ],
  [
    'a caller that works between its errands',
    errands(ASKED_AGAIN, (at) => [
      tool(`e${at}`, 'edit_file', [at * 100 + 1, at * 100 + 5], { args: { line: at }, result: 'ok' }),
    ]),
  ],
])('%s is no ping-pong', async (_, trace) => expect(await typesIn(trace)).toEqual([]));

test.each([
  [
    ['pricing', 'access control', 'hiring', 'known limits'],
    'The _ chapter is saved for review.',
    'The _ chapter is approved, go on.',
  ],
  [['billing', 'search', 'login', 'export'], 'I have moved the _ module to the new client and it builds.', 'Good. Next please.'],
])('working through %j is no loop', async (items, ...forms) => {
  const lines = items.flatMap((item) => forms.map((form) => form.replace('_', item)));
  expect(await typesIn(ring(['writer', 'editor'], lines))).toEqual([]);
});

test('one request with another verb each time is a loop', async () => {
  const lines = ['handle', 'process', 'review', 'take'].flatMap((verb) => [
    `Please ${verb} this refund, it is a billing matter.`,
    'This is a support matter.',
  ]);
  expect(await typesIn(ring(['front', 'billing'], lines))).toEqual(['ping-pong']);
});
