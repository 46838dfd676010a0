import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { idOf, messages, traceIdOf } from '../testing/otlp-builder.mjs';
import { LOOKUP, priceDesk, RECORDED_PRICE } from '../testing/price-desk.mjs';
import { evalCases } from './eval-cases';

async function exported(request, trace = priceDesk()) {
  const { text } = await evalCases(await analysisOf(trace), {
    judged: [],
    remarks: {},
    address: 'http://localhost/?url=a.json',
    ...request,
  });
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

test('a case holds the turn’s input, settings, tool calls, output, remarks and link', async () => {
  const remarks = { [idOf('buyer')]: { correctedOutput: 'It costs 21.', note: 'Stale price' } };
  expect(await exported({ within: idOf('report'), remarks })).toEqual([
    {
      traceId: traceIdOf('trace'),
      spanId: idOf('buyer'),
      agent: 'buyer',
      input: [
        { role: 'system', content: 'You look up prices.' },
        { role: 'user', content: 'What does part A-7 cost?' },
      ],
      inputGaps: [],
      model: 'gpt-4.1-mini',
      parameters: { temperature: 0.2, max_tokens: 200 },
      tools: [{ type: 'function', function: expect.objectContaining({ name: 'look_up' }) }],
      toolCalls: [{ ...LOOKUP, result: RECORDED_PRICE, error: null }],
      output: 'Part A-7 costs 12.00 USD each and ships today.',
      correctedOutput: 'It costs 21.',
      note: 'Stale price',
      verdict: null,
      notes: [],
      flags: [],
      link: `http://localhost/?url=a.json&span=${idOf('buyer')}`,
      redacted: 0,
    },
  ]);
});

test('the flagged turns are those that a rule or the judge names', async () => {
  const cases = await exported({ judged: [[idOf('report'), 'task-derailment']] });
  expect(Object.fromEntries(cases.map(({ agent, flags }) => [agent, flags]))).toMatchObject({
    buyer: ['task-derailment'],
    stock: ['truncated'],
  });
  expect((await exported({})).map(({ agent }) => agent)).not.toContain('buyer');
});

test('credentials are removed from the input, the remarks and the link', async () => {
  const key = `sk-proj-${'aB3x'.repeat(12)}`;
  const address = `http://localhost/?url=${encodeURIComponent('https://files.test/a.json?X-Amz-Signature=0f1e2d3c4b5a69788796a5b4c3d2e1f0')}`;
  const [only] = await exported(
    { within: idOf('writer'), address, remarks: { [idOf('writer')]: { note: key } } },
    priceDesk({ 'gen_ai.input.messages': messages(['user', `Use ${key}`]) }),
  );
  expect(JSON.stringify(only)).not.toMatch(/aB3x|0f1e2d3c/);
  expect(only.input[0].content).toBe('Use [REDACTED]');
});

test('a missing input is said to be missing', async () => {
  const [only] = await exported({ within: idOf('writer') }, priceDesk({ 'gen_ai.input.messages': undefined }));
  expect(only).toMatchObject({ input: null, inputGaps: [expect.stringContaining('not recorded')] });
});
