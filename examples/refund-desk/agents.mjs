import { fork } from 'node:child_process';
import { once } from 'node:events';
import { handOff, inject, withAgent, withMerge, withTask } from 'hopscope/sdk';
import { askModel, callTool } from './scripted.mjs';

const GOAL = 'Order 1042 arrived with a cracked screen 34 days ago. Can the customer have a refund?';

/** A worker looks one thing up and answers. Its turn's id goes back with the answer, for the merge. */
function consult(to, { reason, question, lookUp, reply, beats }) {
  return handOff({ to, reason, payload: question }, async (payload, turn) => {
    console.log(`  ${to.id} is working`);
    const found = await lookUp();
    const text = await askModel({
      system: `You are the ${to.role}.`,
      user: `${payload}\n${JSON.stringify(found)}`,
      reply,
      beats,
    });
    turn.output(text);
    return { id: turn.id, text };
  });
}

async function askFraudService(body) {
  console.log('  fraud is working, in a second process');
  const queue = fork(new URL('fraud-check.mjs', import.meta.url));
  queue.send({ headers: inject({ to: 'fraud' }), reason: 'Refunds over $100 need a risk check.', body });
  const [result] = await once(queue, 'message');
  queue.disconnect();
  return result;
}

async function orchestrate() {
  await askModel({
    system: 'Decide whom to ask.',
    user: GOAL,
    reply: 'Ask policy and the FAQ about the deadline, orders about the purchase, and fraud about the customer.',
  });
  const [policy, faq, orders, fraud] = await Promise.all([
    consult(
      { id: 'policy', role: 'Policy reader' },
      {
        reason: 'The deadline decides the case.',
        question: 'How long can a damaged item be returned?',
        lookUp: () => callTool('search_policy', { query: 'damaged item' }, { edition: 7, damagedItemDays: 60 }),
        reply: 'Damaged items can be returned for 60 days (policy, edition 7).',
        beats: 2,
      },
    ),
    consult(
      { id: 'faq', role: 'FAQ reader' },
      {
        reason: 'The FAQ is what the customer has read.',
        question: 'What does the FAQ promise about returns?',
        lookUp: () => callTool('search_faq', { query: 'returns' }, { basedOnEdition: 5, returnDays: 30 }),
        reply: 'All returns close after 30 days (FAQ, based on edition 5).',
      },
    ),
    consult(
      { id: 'orders', role: 'Order clerk' },
      {
        reason: 'The amount is needed for a refund.',
        question: 'What was paid for order 1042?',
        // The key is made up. It reaches the trace as [REDACTED].
        lookUp: () => callTool('get_order', { order: 1042, api_key: 'demo-4f9a1c' }, { item: 'Tablet', paidUsd: 249 }),
        reply: 'Order 1042 is a tablet, and $249 was paid.',
        beats: 3,
      },
    ),
    askFraudService({ customer: 'c-77', order: 1042 }),
  ]);

  return withMerge({ promptId: 'refund-decision', model: 'scripted-1' }, async (merge) => {
    console.log('  orchestrator is merging');
    merge.conflict({
      a: policy.id,
      b: faq.id,
      description: 'The policy allows 60 days, and the FAQ 30.',
      resolution: 'The newer edition wins.',
    });
    merge.exclude(faq.id, 'It rests on edition 5 of the policy, which edition 7 replaced.');
    merge.select(policy.id, orders.id, fraud.id);
    const answer = await askModel({
      system: 'Decide the case from these findings.',
      user: [policy, orders, fraud].map(({ text }) => text).join('\n'),
      reply: 'Refund $249: the tablet arrived damaged, and 34 days is within the 60 allowed.',
    });
    merge.review('approved');
    return answer;
  });
}

export const decideRefund = () =>
  withTask({ name: 'Refund for order 1042', goal: GOAL, budget: { tokens: 4000, seconds: 60 } }, () =>
    withAgent({ id: 'orchestrator', role: 'Refund desk' }, orchestrate),
  );
