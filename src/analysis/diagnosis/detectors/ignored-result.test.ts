import { expect, test } from 'vitest';
import { lead, reportOn, typesIn, typesWhileGrowing, worker } from '../../../testing/faults';
import { agent, chat, idOf, span, tool } from '../../../testing/otlp-builder.mjs';

const LEDGER = 'The ledger shows two captures of 129.00, so a "full" refund is owed.';
const RULE = 'Orders older than thirty days qualify for store credit only, under section four of the returns policy.';
const billing = worker('b', 'billing', [10, 100], { input: 'Check the ledger.', output: LEDGER });
const policy = (end = 100) => worker('p', 'policy', [10, end], { input: 'Find the rule.', output: RULE });
const merge = (input) => chat('merge', [500, 600], { input, output: 'Refunded.' });
const reaches = async (children) =>
  (await reportOn(lead(children))).merges[0].results.map(({ agent: name, reach }) => `${name} ${reach}`).sort();

test('a result that no prompt holds is excluded and reported, but not while the run grows', async () => {
  const trace = lead([billing, policy(), merge(LEDGER)]);
  expect(await reportOn(trace)).toMatchObject({
    merges: [{ evidence: 'inferred', selected: [idOf('b')], excluded: [{ spanId: idOf('p') }] }],
    detections: [{ type: 'ignored-result', agent: 'lead', quotes: [{ text: RULE }], tokens: 120 }],
  });
  expect(await typesWhileGrowing(trace)).toEqual([]);
});

test('a result reaches the prompt whole, in part or too late, and with no prompt one cannot tell', async () => {
  const wrapped = JSON.stringify({ results: JSON.stringify([LEDGER, RULE.toUpperCase()]) });
  expect(await reaches([billing, policy(), merge(wrapped)])).toEqual(['billing whole', 'policy whole']);
  expect(await reaches([billing, policy(), merge(LEDGER + RULE.slice(0, 40))])).toEqual(['billing whole', 'policy part']);
  expect(await reaches([billing, policy(700), merge(LEDGER)])).toEqual(['billing whole', 'policy late']);
  expect(await reaches([billing, policy(), merge(undefined)])).toEqual(['billing unknown', 'policy unknown']);
});

test('the agent that runs after parallel workers is their merge', async () => {
  expect(await typesIn(lead([billing, policy(), worker('w', 'writer', [200, 300], { input: LEDGER })]))).toEqual([
    'ignored-result',
  ]);
});

test.each([
  ['passed to the next worker', [policy(), worker('b', 'billing', [200, 300], { input: RULE, output: LEDGER }), merge(LEDGER)]],
  [
    'written to a file',
    [
      billing,
      agent('p', 'policy', [10, 100], [tool('f', 'write_file', [11, 12]), chat('m', [20, 90], { output: RULE })]),
      merge(LEDGER),
    ],
  ],
  ['replaced by a later attempt', [policy(), worker('p2', 'policy', [200, 300], { output: LEDGER }), merge(LEDGER)]],
  [
    'excluded on record',
    [billing, policy(), span('r', 'merge', [200, 300], { 'merge.excluded_output_refs': [idOf('p')] }), merge(LEDGER)],
  ],
  ['of a prompt that is only partly recorded', [billing, policy(), merge('Decide.')]],
])('a result %s is not ignored', async (_, children) => expect(await typesIn(lead(children))).toEqual([]));

test('parallel workers conflict when they answer one question differently, and not when their subjects differ', async () => {
  const conflictsOf = async (...outputs) => {
    const workers = outputs.map((output, at) =>
      worker(`w${at}`, `w${at}`, [10 + at, 100], { input: `Brief ${at}`, output: JSON.stringify(output) }),
    );
    return (await reportOn(lead([...workers, merge(JSON.stringify(outputs))]))).merges[0].conflicts.map(
      ({ description }) => description,
    );
  };
  expect(await conflictsOf({ order_id: 7, refund: 129, confidence: 1 }, { order_id: 7, refund: 0, confidence: 0.5 })).toEqual([
    'refund: w0 says 129, w1 says 0.',
  ]);
  expect(await conflictsOf({ order_id: 7, refund: 129 }, { order_id: 8, refund: 0 })).toEqual([]);
});

test('of a result that the prompt may hold in other words, one cannot tell', async () => {
  const summary = 'Policy: store credit only after thirty days (returns, section four).';
  expect(
    await reaches([
      billing,
      policy(),
      merge(`${LEDGER} Returns policy, section 4: credit in store for an order past thirty (days).`),
    ]),
  ).toEqual(['billing whole', 'policy unknown']);
  expect(await typesIn(lead([billing, policy(), merge(`${LEDGER} ${summary}`)]))).toEqual([]);
});

const saying = (name, output) => worker(name, name, [10, 100], { input: `Be the ${name}.`, output });
const verdict = (ok, reasoning) => JSON.stringify({ ok, reasoning });

test.each([
  ['a verdict that code acts on', [saying('guard', verdict(true, RULE))], ''],
  ['an approval', [saying('critic', 'APPROVED. The note is accurate and I have nothing to add.')], ''],
  ['an answer after thinking aloud', [saying('clerk', `${RULE} ${RULE}\nFinal: voucher 4471`)], 'Clerk: voucher 4471'],
  ['a result that a tool was given', [policy(), tool('run', 'evaluate', [200, 300], { args: { rule: RULE }, result: 'no' })], ''],
])('%s is not ignored', async (_, others, passedOn) =>
  expect(await typesIn(lead([billing, ...others, merge(`${LEDGER} ${passedOn}`)]))).toEqual([]),
);

test('a verdict is ignored where another of its form was passed on', async () => {
  const judges = [saying('first', verdict(true, LEDGER)), saying('second', verdict(false, RULE))];
  expect(await typesIn(lead([...judges, merge(verdict(true, LEDGER))]))).toEqual(['ignored-result']);
});
