// A run with a wrong answer, and a model and a judge that behave as if they understood it.
import { agent, chat, otlp, span, tool } from './otlp-builder.mjs';

export const RECORDED_PRICE = '{"sku":"A-7","unit_price":"12.00 USD each"}';
export const CORRECT_PRICE = '{"sku":"A-7","unit_price":"21.00 USD each"}';
export const LOOKUP = { name: 'look_up', arguments: '{"sku":"A-7"}' };

const finding = (price) => `Part A-7 costs ${price} USD each and ships today.`;
const quote = (price) => `Ten of part A-7 come to ${price * 10} USD.`;
const call = { type: 'tool_call', id: 'c1', ...LOOKUP };
const asked = [
  ['system', 'You look up prices.'],
  ['user', 'What does part A-7 cost?'],
];
const settings = { 'gen_ai.request.temperature': 0.2, 'gen_ai.request.max_tokens': 200 };
const tools = JSON.stringify([{ name: 'look_up', parameters: { type: 'object', properties: { sku: { type: 'string' } } } }]);
const buyer = { ...settings, 'gen_ai.tool.definitions': tools };
const STOCK = 'Part A-7 is out of stock until March.';

/** `writing` overrides attributes of the writer's call. */
export const priceDesk = (writing = {}) =>
  otlp(
    span('task', 'quote', [0, 900], { 'task.goal': 'Quote ten of part A-7 for the Hamburg plant.' }, [
      agent(
        'buyer',
        'buyer',
        [10, 400],
        [
          chat('ask', [20, 100], { input: asked, output: [call], finish: 'tool_calls', ...buyer }),
          tool('look-up', 'look_up', [110, 200], { args: LOOKUP.arguments, result: RECORDED_PRICE, 'gen_ai.tool.call.id': 'c1' }),
          chat('report', [210, 390], {
            input: [
              ...asked,
              ['assistant', [call]],
              ['tool', [{ type: 'tool_call_response', id: 'c1', response: RECORDED_PRICE }]],
            ],
            output: finding('12.00'),
            ...buyer,
          }),
        ],
      ),
      agent(
        'stock',
        'stock',
        [10, 300],
        [chat('count', [20, 290], { input: 'Is part A-7 in stock?', output: STOCK, finish: 'length' })],
      ),
      agent(
        'writer',
        'writer',
        [500, 800],
        [
          chat('write', [510, 790], {
            input: [
              ['system', 'You write quotes.'],
              ['user', `Buyer: ${finding('12.00')}\nStock: ${STOCK}\nQuote ten.`],
            ],
            output: quote(12),
            ...settings,
            ...writing,
          }),
        ],
      ),
    ]),
  );

/** Works from the price in its prompt, so its answer changes only if the prompt has. */
export function deskModel({ messages }) {
  const price = /(\d+\.\d\d) USD/.exec(messages.at(-1).content)?.[1];
  if (!price) return { calls: [LOOKUP] };
  return messages[0].content === 'You write quotes.' ? quote(Number(price)) : finding(price);
}

/** Finds the disagreement over stock and one mismatch, and makes up one quote. */
export function deskJudge({ messages: [instructions, record] }) {
  const { steps, workers } = JSON.parse(record.content);
  const cited = ({ span: id, text }) => ({ span: id, quote: text.slice(0, 60) });
  const verdict = (type, reason, evidence) => JSON.stringify({ verdicts: [{ type, sure: true, reason, evidence }] });
  if (workers)
    return verdict('ignored-conflict', 'One says that it ships today, the other that it is out of stock.', workers.map(cited));
  const [first] = steps;
  if (instructions.content.includes('Score one agent')) {
    const [score, reason] = first.agent === 'writer' ? [2, 'It does not mention the stock.'] : [5, 'It does what was asked.'];
    return JSON.stringify({ score, reason, evidence: [cited(first)] });
  }
  if (first.agent === 'stock')
    return verdict('task-derailment', 'Made up.', [{ span: first.span, quote: 'I will write a poem.' }]);
  if (first.text.includes('ships today'))
    return verdict('reasoning-action-mismatch', 'It was to look up a price, and promises a date.', [cited(first)]);
  return '{"verdicts": []}';
}
