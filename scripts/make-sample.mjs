// Writes public/samples/refund-desk.json: a scripted run that uses the whole run record.
import { writeFileSync } from 'node:fs';
import { agent, chat, idOf, messages, records, request, sha256, span, tool } from '../src/testing/otlp-builder.mjs';

const GOAL = 'Decide whether order 88231 is owed a refund, and reply to the customer';
const COMPLAINT = 'I was charged twice for order 88231 and the parcel never came. I want my money back.';
const SAID = {
  billing:
    'The ledger shows **two captures** of 129.00 EUR, four seconds apart. The processor settled both, so the second is a duplicate and a full refund of it is owed.',
  payments: 'Captures ch_71a and ch_71b both settled on 2 December. Neither has been refunded.',
  confirm: 'ch_71b can go back to the original card until 1 June.',
  policy:
    'Order 88231 is 31 days old. Under section 4.2, orders older than thirty days qualify for store credit only. The exceptions in section 4.3 are',
  shipping: 'The carrier has no scan after the depot on 4 December, so delivery cannot be confirmed either way.',
  merge: 'Refund the duplicate capture ch_71b, 129.00 EUR, to the original card. Section 4.2 covers returns, not billing errors.',
  writer:
    'We did charge you twice for order 88231, and we are sorry. The second charge of 129.00 EUR is on its way back to your card and should arrive within five working days.',
};

const call = (id, name, args) => ({ type: 'tool_call', id, name, arguments: args });
const result = (id, response) => ['tool', [{ type: 'tool_call_response', id, response }]];
const think = (content) => ({ type: 'reasoning', content });
const sampling = { 'gen_ai.request.temperature': 0.2, 'gen_ai.request.max_tokens': 1024 };

function turn(id, name, times, { reason, payload, stop = 'completed' }, children) {
  return agent(id, name, times, children, {
    'delegation.reason': reason,
    'handoff.payload': payload,
    prompt_id: `${name}-v3`,
    'gen_ai.output.messages': messages(['assistant', SAID[id]]),
    'output.hash': sha256(SAID[id]),
    'stop.reason': stop,
  });
}

const brief = (system, payload) => [
  ['system', system],
  ['user', payload],
];

function paymentsTurn(id, [start, end], reason, payload, toolName, answer) {
  const asked = brief('You read the payment processor’s records. Never move money.', payload);
  const request = [call(`call_${id}`, toolName, { order_id: 88231 })];
  return turn(id, 'payments', [start, end], { reason, payload }, [
    chat(`${id}-ask`, [start + 10, start + 620], {
      ...sampling,
      input: asked,
      output: request,
      tokens: [610, 28],
      finish: 'tool_calls',
    }),
    tool(`${id}-tool`, toolName, [start + 630, start + 1150], {
      args: { order_id: 88231 },
      result: answer,
      'gen_ai.tool.call.id': `call_${id}`,
      redacted: ['card_number'],
    }),
    chat(`${id}-say`, [start + 1160, end - 10], {
      ...sampling,
      input: [...asked, ['assistant', request], result(`call_${id}`, answer)],
      output: SAID[id],
      tokens: [790, 41],
    }),
  ]);
}

function billing() {
  const payload = '{"task": "Check for a duplicate charge", "order_id": 88231, "amount": 129.00, "currency": "EUR"}';
  const asked = brief('You answer billing questions from the ledger. Quote amounts exactly.', payload);
  const request = [
    think('Two charges may be an authorisation and its capture. The ledger will tell.'),
    call('call_ledger', 'read_ledger', { order_id: 88231 }),
  ];
  const ledger = {
    entries: ['09:14:02', '09:14:06'].map((at, index) => ({ id: `ch_71${'ab'[index]}`, type: 'capture', amount: '129.00', at })),
  };
  const history = [
    ...asked,
    ['assistant', request],
    result('call_ledger', ledger),
    ['user', `payments: ${SAID.payments}\npayments: ${SAID.confirm}`],
  ];
  return turn('billing', 'billing', [2100, 11_900], { reason: 'The customer reports two charges for one order.', payload }, [
    chat('billing-ask', [2150, 3250], { ...sampling, input: asked, output: request, tokens: [1120, 84], finish: 'tool_calls' }),
    tool('ledger', 'read_ledger', [3280, 3880], {
      args: { order_id: 88231 },
      result: ledger,
      'gen_ai.tool.call.id': 'call_ledger',
    }),
    paymentsTurn(
      'payments',
      [3950, 6100],
      'Only the processor knows whether both captures settled.',
      '{"task": "Did both captures settle?", "order_id": 88231, "captures": ["ch_71a", "ch_71b"]}',
      'list_settlements',
      { settled: ['ch_71a', 'ch_71b'], refunded: [], card_number: '[redacted]' },
    ),
    paymentsTurn(
      'confirm',
      [6300, 8400],
      'A refund needs a card that is still valid.',
      '{"task": "Can ch_71b go back to the original card?", "order_id": 88231, "capture": "ch_71b"}',
      'check_refund_window',
      { open_until: '2027-06-01', card_number: '[redacted]' },
    ),
    chat('billing-say', [8500, 11_850], { ...sampling, input: history, output: SAID.billing, tokens: [2340, 126] }),
  ]);
}

function policy() {
  const payload = '{"task": "Find the refund rule that applies", "order_id": 88231, "order_age_days": 31}';
  const rules =
    '4.2 Orders older than thirty days qualify for store credit only.\n4.3 Exceptions: faulty goods, lost parcels and billing errors are refunded in full at any time.';
  const input = brief('You cite the returns policy by section.', `${payload}\n\n${rules}`);
  return turn('policy', 'policy', [2110, 6500], { reason: 'The answer depends on a written rule.', payload, stop: 'truncated' }, [
    tool('policies', 'search_policies', [2150, 2950], { args: { query: 'refund after thirty days' }, result: rules }),
    chat('policy-say', [3000, 6450], {
      ...sampling,
      'gen_ai.request.max_tokens': 32,
      input,
      output: SAID.policy,
      tokens: [3350, 32],
      finish: 'length',
    }),
  ]);
}

function shipping() {
  const payload = '{"task": "Confirm whether the parcel arrived", "order_id": 88231, "tracking": "JD014600003"}';
  const args = { tracking: 'JD014600003' };
  const scans = { last_scan: 'Depot Malmö', at: '2026-12-04T17:20:00Z' };
  return turn('shipping', 'shipping', [2120, 7700], { reason: 'The customer says that the parcel never came.', payload }, [
    tool('track-1', 'track_parcel', [2200, 5200], {
      args,
      error: 'The carrier did not answer within 3 s.',
      'error.code': 'timeout',
    }),
    tool('track-2', 'track_parcel', [5350, 6250], { args, result: scans }),
    chat('shipping-say', [6300, 7650], {
      ...sampling,
      input: brief('You report what the carrier knows.', `${payload}\n\n${JSON.stringify(scans)}`),
      output: SAID.shipping,
      tokens: [1730, 58],
    }),
  ]);
}

const merge = span(
  'merge',
  'merge',
  [12_000, 15_200],
  {
    'merge.selected_output_refs': [idOf('billing'), idOf('policy')],
    'merge.excluded_output_refs': [idOf('shipping')],
    'merge.exclusion_reason': 'Inconclusive: the carrier can neither confirm nor rule out delivery.',
    'merge.conflicts': JSON.stringify([
      {
        a: idOf('billing'),
        b: idOf('policy'),
        description: 'billing says full refund; policy says store credit only.',
        resolution: 'Ledger evidence wins over a general rule.',
      },
    ]),
    'merge.prompt_id': 'synthesis-v7',
    'merge.human_review': 'approved',
    'stop.reason': 'completed',
  },
  [
    chat('merge-say', [12_050, 15_150], {
      ...sampling,
      model: 'gpt-4.1',
      input: brief('Weigh the findings and decide.', `billing: ${SAID.billing}\n\npolicy: ${SAID.policy}`),
      output: SAID.merge,
      tokens: [6620, 180],
    }),
  ],
);

const writerPayload = JSON.stringify({ task: 'Write the reply', order_id: 88231, decision: SAID.merge });
const plan = [
  think('This has a billing side, a policy side and a delivery side, and none depends on another.'),
  { type: 'text', content: 'Ask billing, policy and shipping in parallel.' },
];

const run = agent(
  'orchestrator',
  'orchestrator',
  [0, 18_400],
  [
    chat('plan', [60, 1980], {
      ...sampling,
      model: 'gpt-4.1',
      input: brief('You run a support desk. Delegate, weigh the results, then have the reply written.', COMPLAINT),
      output: plan,
      tokens: [1980, 132],
    }),
    billing(),
    policy(),
    shipping(),
    merge,
    turn(
      'writer',
      'writer',
      [15_300, 18_300],
      { reason: 'The decision is made and needs the customer’s tone.', payload: writerPayload },
      [
        chat('writer-say', [15_350, 18_250], {
          ...sampling,
          input: brief('You write short, warm replies.', writerPayload),
          output: SAID.writer,
          tokens: [2940, 164],
        }),
      ],
    ),
  ],
  {
    'task.goal': GOAL,
    'task.id': 'ticket-50417',
    'budget.tokens': 50_000,
    'stop.reason': 'completed',
    'gen_ai.input.messages': messages(['user', COMPLAINT]),
    'gen_ai.output.messages': messages(['assistant', SAID.writer]),
  },
  { traceState: 'tenant=northwind,workflow=refunds' },
);

writeFileSync(
  new URL('../public/samples/refund-desk.json', import.meta.url),
  `${JSON.stringify(request(records(run, 'refund-desk'), 'support-desk'))}\n`,
);
