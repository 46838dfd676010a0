import { describe, expect, test } from 'vitest';
import { scriptedClient } from '../../testing/model-server.mjs';
import { analysisOf } from '../../testing/open-trace';
import { agent, chat, idOf, otlp, tool } from '../../testing/otlp-builder.mjs';
import { CORRECT_PRICE, deskModel, LOOKUP, priceDesk } from '../../testing/price-desk.mjs';
import { planSubstitution } from './plan';
import { substitute } from './substitute';

async function planned(trace, name) {
  const analysis = await analysisOf(trace);
  return { analysis, plan: planSubstitution(analysis, analysis.run.find(idOf(name))) };
}

async function substituted(trace, name, corrected, answer = deskModel) {
  const { analysis, plan } = await planned(trace, name);
  const client = scriptedClient(answer);
  const result = await substitute(analysis, plan, corrected, {}, client);
  return { ...result, prompts: client.requests.map(({ messages }) => messages.at(-1).content), requests: client.requests };
}

describe('a substitution', () => {
  test('changes the final answer through two downstream calls', async () => {
    const { prompts, answer, stop } = await substituted(priceDesk(), 'look-up', CORRECT_PRICE);
    expect(prompts).toEqual([
      CORRECT_PRICE,
      'Buyer: Part A-7 costs 21.00 USD each and ships today.\nStock: Part A-7 is out of stock until March.\nQuote ten.',
    ]);
    expect(answer).toMatchObject({ before: 'Ten of part A-7 come to 120 USD.', after: 'Ten of part A-7 come to 210 USD.' });
    expect(stop).toBeUndefined();
  });

  test('takes a turn’s result for its output', async () => {
    const { prompts, answer } = await substituted(priceDesk(), 'buyer', 'It costs 5.00 USD.');
    expect([prompts.length, answer.after]).toEqual([1, 'Ten of part A-7 come to 50 USD.']);
  });

  test('goes no further than a call whose output stays the same', async () => {
    const { prompts, answer } = await substituted(
      priceDesk(),
      'look-up',
      CORRECT_PRICE,
      () => 'Part A-7 costs 12.00 USD each and ships today.',
    );
    expect([prompts.length, answer.after]).toEqual([1, undefined]);
  });

  test('stops where the model asks for a call that the record lacks', async () => {
    const { steps, stop, answer } = await substituted(priceDesk(), 'look-up', CORRECT_PRICE, () => ({
      calls: [{ name: 'look_up', arguments: '{"sku":"B-2"}' }],
    }));
    expect(stop).toMatchObject({
      cause: expect.stringContaining('buyer asked for look_up({"sku":"B-2"}), a call that the record lacks'),
      canContinue: false,
    });
    expect([steps.length, answer]).toEqual([1, undefined]);
  });

  test('answers a call that the record has with its result, corrected', async () => {
    const again = (request) => (request.messages.length === 4 ? { calls: [LOOKUP] } : deskModel(request));
    const { prompts, answer } = await substituted(priceDesk(), 'look-up', CORRECT_PRICE, again);
    expect([prompts[1], answer.after]).toEqual([CORRECT_PRICE, 'Ten of part A-7 come to 210 USD.']);
  });

  test('gives up on an agent that keeps calling tools', async () => {
    const { steps, stop } = await substituted(priceDesk(), 'look-up', CORRECT_PRICE, () => ({ calls: [LOOKUP] }));
    expect([steps.length, stop.cause]).toEqual([5, expect.stringContaining('still calling tools')]);
  });

  test('stops at a redacted prompt or a failure, and keeps the steps before it', async () => {
    const redacted = await substituted(priceDesk({ redacted: ['gen_ai.input.messages'] }), 'look-up', CORRECT_PRICE);
    expect([redacted.steps.length, redacted.stop.nextStep]).toEqual([1, expect.stringContaining('redacted')]);
    const failure = { cause: 'Busy.', nextStep: 'Wait.' };
    const failed = await substituted(priceDesk(), 'look-up', CORRECT_PRICE, (request) =>
      request.tools ? deskModel(request) : { failure },
    );
    expect(failed).toMatchObject({ steps: [{}], stop: { ...failure, canContinue: true } });
  });

  test.each([
    ['write', /No later model call/],
    ['ask', /tools are never run/],
  ])('of %s is refused with the reason', async (name, reason) => {
    expect((await planned(priceDesk(), name)).plan).toMatch(reason);
  });

  const asks = (id, name, args) => [{ type: 'tool_call', id, name, arguments: JSON.stringify(args) }];
  const exchange = (call, response) => [
    ['assistant', call],
    ['tool', [{ type: 'tool_call_response', id: call[0].id, response }]],
  ];

  test('skips a retry that the corrected result makes needless', async () => {
    const [first, second] = [asks('1', 'get', {}), asks('2', 'get', {})];
    const history = [['user', 'Get it'], ...exchange(first, 'Error: timed out')];
    const trace = otlp(
      agent(
        'a',
        'a',
        [0, 90],
        [
          chat('c1', [0, 10], { input: 'Get it', output: first }),
          tool('t1', 'get', [10, 20], { args: {}, result: 'Error: timed out', 'gen_ai.tool.call.id': '1' }),
          chat('c2', [20, 30], { input: history, output: second }),
          tool('t2', 'get', [30, 40], { args: {}, result: 'Error: timed out', 'gen_ai.tool.call.id': '2' }),
          chat('c3', [40, 50], { input: [...history, ...exchange(second, 'Error: timed out')], output: 'I could not get it.' }),
        ],
      ),
    );
    expect(await substituted(trace, 't1', 'Here it is', () => 'Got it.')).toMatchObject({
      prompts: ['Here it is'],
      answer: { before: 'I could not get it.', after: 'Got it.' },
    });
    const retried = await substituted(trace, 't1', 'Still busy', ({ messages }) =>
      messages.length === 3 ? { calls: [{ name: 'get', arguments: '{}' }] } : 'No.',
    );
    expect(retried.requests[1].messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
      'Still busy',
      'Error: timed out',
    ]);
  });

  describe('through a hand-off', () => {
    const [find, brief] = [asks('1', 'find', {}), asks('2', 'writer', { notes: 'The year is 1901.' })];
    const history = [['user', 'When?'], ...exchange(find, 'founded in 1901')];
    const trace = otlp(
      agent(
        'lead',
        'lead',
        [0, 90],
        [
          chat('c1', [0, 10], { input: 'When?', output: find }),
          tool('t1', 'find', [10, 20], { args: {}, result: 'founded in 1901' }),
          chat('c2', [20, 30], { input: history, output: brief }),
          tool('t2', 'writer', [30, 60], { args: brief[0].arguments, result: 'Since 1901, proudly.' }, [
            agent(
              'writer',
              'writer',
              [31, 59],
              [chat('c3', [32, 58], { input: 'Notes: The year is 1901.', output: 'Since 1901, proudly.' })],
            ),
          ]),
          chat('c4', [60, 70], { input: [...history, ...exchange(brief, 'Since 1901, proudly.')], output: 'It was 1901.' }),
        ],
      ),
    );
    const model =
      (args) =>
      ({ messages }) =>
        messages.length === 3
          ? { calls: [{ name: 'writer', arguments: JSON.stringify(args) }] }
          : `Re: ${messages.at(-1).content}`;

    test('passes the new brief to the receiver, and its new result back', async () => {
      const { answer, requests } = await substituted(trace, 't1', 'founded in 1910', model({ notes: 'It is 1910.' }));
      expect(answer.after).toBe('Re: Re: Notes: It is 1910.');
      expect(requests[2].messages[3].tool_calls[0].function.arguments).toBe('{"notes":"It is 1910."}');
    });

    test('stops at a brief whose place in the receiver’s prompt is unknown', async () => {
      const { stop } = await substituted(trace, 't1', 'founded in 1910', model({ notes: 'It is 1910.', tone: 'dry' }));
      expect(stop.cause).toMatch(/a hand-off that the record lacks/);
    });
  });
});
