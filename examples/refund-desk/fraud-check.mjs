// The second process. It takes jobs from a queue, which here is the channel to its parent.
import { extract, setup, withAgent } from 'hopscope/sdk';
import { askModel, callTool } from './scripted.mjs';

setup({ service: 'fraud-service' });

process.on('message', async ({ headers, reason, body }) => {
  const result = await withAgent(
    { id: 'fraud', role: 'Risk analyst', reason, payload: body, received: extract(headers) },
    async (turn) => {
      const history = await callTool('refund_history', { customer: body.customer }, { refundsThisYear: 0, chargebacks: 0 });
      const text = await askModel({
        system: 'Rate the risk that this refund is fraud.',
        user: JSON.stringify({ ...body, history }),
        reply: 'Low risk: no refunds or chargebacks this year.',
      });
      turn.output(text);
      return { id: turn.id, text };
    },
  );
  process.send(result);
});
