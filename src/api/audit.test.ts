import { expect, test } from 'vitest';
import { lead } from '../testing/faults';
import { analysisOf } from '../testing/open-trace';
import { agent, otlp } from '../testing/otlp-builder.mjs';
import { audit } from './audit';

test('agents with no traced model call and no content leave the rules unable to tell', async () => {
  const entries = await audit(await analysisOf(otlp(lead([agent('w', 'worker', [10, 20])]))));
  expect(entries.filter(({ isForRules }) => isForRules)).toMatchObject([
    { field: 'Prompts and replies', status: 'missing' },
    { field: 'Finish reasons', status: 'missing' },
  ]);
});
