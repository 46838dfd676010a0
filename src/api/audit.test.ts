import { expect, test } from 'vitest';
import { lead } from '../testing/faults';
import { analysisOf } from '../testing/open-trace';
import { agent, otlp } from '../testing/otlp-builder.mjs';
import { audit } from './audit';

test('agents with no traced model call and no content leave the rules unable to tell', async () => {
  const entries = await audit(await analysisOf(otlp(lead([agent('w', 'worker', [10, 20])]))));
  const lacking = entries.filter(({ isForRules, status }) => isForRules && status === 'missing');
  expect(lacking.map(({ field }) => field)).toEqual([
    'Spans for model calls',
    'Spans for tool calls',
    'Prompts and replies',
    'Finish reasons',
  ]);
});
