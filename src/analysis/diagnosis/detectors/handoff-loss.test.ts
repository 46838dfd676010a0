import { expect, test } from 'vitest';
import { lead, reportOn, typesIn, worker } from '../../../testing/faults';
import { chat, tool } from '../../../testing/otlp-builder.mjs';

const task = 'Check the ledger for a duplicate charge.';
const constraint = 'Amounts are in Swiss francs and include tax.';
const plan = (brief) => chat('plan', [1, 9], { output: JSON.stringify(brief) });
const billing = (input = task) => worker('b', 'billing', [20, 30], { input }, { 'handoff.payload': JSON.stringify({ task }) });
const asTool = (args, input) => tool('call', 'ask_billing', [10, 40], { args }, [worker('b', 'billing', [20, 30], { input })]);

test('a field that was written and not forwarded is named and quoted', async () => {
  const run = await reportOn(lead([plan({ task, limits: { currency: 'CHF' } }), billing()]));
  expect(run.detections).toMatchObject([
    { type: 'handoff-loss', mast: { mode: '2.4' }, quotes: [{ text: 'limits.currency: CHF' }] },
  ]);
  expect(run.handoffs[0].lostFields).toEqual(['limits.currency']);
});

test('so is an argument that the worker’s prompt leaves out', async () => {
  expect(await typesIn(lead([asTool({ task, constraint }, task)]))).toEqual(['handoff-loss']);
});

test.each([
  ['routing fields', [plan({ task, next_agent: 'accounts', reason: 'It concerns money owed.' }), billing()]],
  ['empty fields', [plan({ task, constraint: '', notes: [] }), billing()]],
  ['settings of the call', [asTool({ task, max_results: 5, thread_id: 'th-9', description: 'Ledger audit' }, task)]],
  [
    'fields that the shared history holds',
    [
      plan({ task, constraint }),
      billing([
        ['assistant', constraint],
        ['user', task],
      ]),
    ],
  ],
  ['fields for another worker', [plan({ task, constraint }), billing(), worker('t', 'tax', [40, 50], { input: constraint })]],
  ['fields of a prompt that is not recorded', [plan({ task, constraint }), billing('')]],
])('%s are not lost', async (_, children) => expect(await typesIn(lead(children))).toEqual([]));

test.each([
  [{ rooms: 2, nights: 2 }, 'two rooms for two nights'],
  [{ date: '2027-03-12', budget: 1500 }, 'on 12 March 2027 for under €1,500'],
  [{ start: '2027-04-03T14:00:00', discount: 0.15 }, 'on April 3, 2027 at 2 pm, with 15% off'],
  [{ language: 'de' }, 'and answer in German'],
  [{ deposit_cents: 4999 }, 'with a deposit of $49.99'],
  [{ noches: 3, quarter: 'Q3' }, 'por tres noches in the third quarter'],
  [{ date: '2027-03-12', onward: 'Zurich' }, 'for Friday, and then Zürich'],
  [{ rooms: 1 }, 'and take a room'],
  [{ guest: 'C-20931' }, 'for Ann Lee, a gold member who prefers quiet upper floors'],
])('%j is not lost from a prompt that says “%s”', async (fields, words) =>
  expect(await typesIn(lead([asTool({ city: 'Porto', ...fields }, `Book Porto ${words}.`)]))).toEqual([]),
);

test.each([
  [{ date: '2027-03-12', budget: 1500 }, 'for under €1,500', 'date'],
  [{ adults: 2, children: 2 }, 'for two adults', 'children'],
  [{ budget: 300, currency: 'CHF' }, 'for 300', 'currency'],
])('of %j, a prompt that says “%s” has lost the %s', async (fields, words, lost) => {
  const run = await reportOn(lead([asTool({ city: 'Porto', ...fields }, `Book Porto ${words}.`)]));
  expect(run.handoffs[0].lostFields).toEqual([lost]);
});
