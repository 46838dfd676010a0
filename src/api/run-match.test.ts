import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, tool } from '../testing/otlp-builder.mjs';
import { runMatch } from './run-match';

const RESULT = JSON.stringify({ note: `${'early '.repeat(20)}order\n"A-77" was lost` });
const RUN = otlp(
  agent(
    'lead',
    'lead',
    [0, 9],
    [tool('look', 'look', [1, 2], { result: RESULT }), chat('say', [3, 4], { output: 'A-77 is lost' })],
    {
      'cart.size': 31337,
    },
  ),
);

test('a match lies in the first span to end, and is quoted as it reads', async () => {
  const { spanId, spanCount, excerpt } = runMatch(await analysisOf(RUN), 'a-77')!;
  expect([spanId, spanCount]).toEqual([idOf('look'), 2]);
  expect(excerpt).toEqual([expect.stringMatching(/^….*early order "$/), 'A-77', '" was lost"}']);
});

test('a number and an attribute’s key are quoted too, and other text gives no match', async () => {
  const analysis = await analysisOf(RUN);
  expect(runMatch(analysis, '1337')!.excerpt).toEqual(['3', '1337', '']);
  expect(runMatch(analysis, 'cart.')!.excerpt).toEqual(['', 'cart.', 'size']);
  expect(runMatch(analysis, 'A-78')).toBeUndefined();
});
