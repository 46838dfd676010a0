import { expect, test } from 'vitest';
import { lead, reportOn } from '../testing/faults';
import { chat, idOf, span } from '../testing/otlp-builder.mjs';
import { summaryText } from './summary';

const textOf = async (root) => summaryText({ runs: [await reportOn(root)] });

test('a value that several calls wrote with no source is listed once', async () => {
  const said = { input: 'What does the stay cost?', output: 'It costs 640 euros.' };
  const run = await reportOn(lead([chat('only', [1, 9], said)]));
  const text = summaryText({ runs: [{ ...run, unsourced: [...run.unsourced, { ...run.unsourced[0], spanId: 'other' }] }] });
  expect(text.match(/^ {2}640 .*/gm)).toEqual([`  640  span ${idOf('only')} and 1 more`]);
});

test.each([
  [{ 'gen_ai.request.model': 'house-model' }, 'No price for house-model; give one with --prices.'],
  [{}, 'Calls that record no model have no price.'],
])('a run without agents says why its cost is unknown', async (model, why) => {
  const text = await textOf(
    span('call', 'chat', [0, 9], { 'gen_ai.operation.name': 'chat', 'gen_ai.usage.input_tokens': 9, ...model }),
  );
  expect(text).toContain(`Cost\n  ${why}`);
  expect(text).not.toContain('Agents');
});
