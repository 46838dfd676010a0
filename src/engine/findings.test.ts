import { expect, test } from 'vitest';
import { lead } from '../testing/faults';
import { analysisOf } from '../testing/open-trace';
import { agent, failing, idOf, otlp, span, tool } from '../testing/otlp-builder.mjs';
import { findings } from './findings';

const down = (name, at) =>
  tool(name, name, [at, at + 10], { args: { name }, error: 'timed out' }, [
    span(`${name} request`, 'GET', [at + 1, at + 9], {}, [], failing('504')),
  ]);
const handledIn = async (roots) => (await findings(await analysisOf(otlp(roots)))).handled;

test('an error that a retry made good is handled, and one left standing is not, nor the spans that repeat it', async () => {
  const retry = tool('retry', 'rates', [40, 50], { args: { name: 'rates' }, result: '1.08' });
  const workers = [
    agent('a', 'pricer', [10, 60], [down('rates', 20), retry]),
    agent('b', 'mailer', [70, 99], [down('mail', 80)], {}, failing('timed out')),
  ];
  expect(await handledIn(lead(workers))).toEqual({
    spans: new Set([idOf('rates'), idOf('rates request')]),
    agents: new Set(['pricer']),
  });
});

test('an interrupt that ends the run is not handled', async () => {
  const interrupted = tool('t', 'rates', [10, 20], { error: 'KeyboardInterrupt' });
  expect((await handledIn(lead([interrupted], {}, failing('KeyboardInterrupt')))).spans.size).toBe(0);
});
