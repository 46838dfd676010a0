import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';
import { agentsOf, said } from '../../testing/framework-spans';
import { analysisOf, runOf } from '../../testing/open-trace';
import { agent, otlp, span } from '../../testing/otlp-builder.mjs';

test('the stock name on the steps of the OpenAI Agents SDK is no agent', async () => {
  const stock = (id, operation, times, children) =>
    span(id, operation, times, { 'gen_ai.operation.name': operation, 'gen_ai.agent.name': 'OpenAI Agent' }, children);
  const turn = agent('a', 'lead', [1, 8], [stock('t', 'unknown', [2, 7], [stock('c', 'chat', [3, 4], [])])]);
  const run = await runOf(otlp(stock('r', 'unknown', [0, 9], [turn])));
  expect(agentsOf(run)).toEqual(['lead']);
  expect(run.handoffs).toEqual([]);
});

test('messages that AWS’s distribution moved into one log record return to their span', async () => {
  const ids = { traceId: 't', spanId: 's', timeUnixNano: '1763451833326291143' };
  const row = (record) => JSON.stringify([{ '@message': { ...ids, ...record } }]);
  const body = {
    input: { messages: [{ role: 'user', content: { content: '[{"text":"Hi"}]' } }] },
    output: {
      messages: [
        { role: 'assistant', content: { content: 'Said earlier' } },
        { role: 'assistant', content: { message: '[{"text":"Hello"}]' } },
      ],
    },
  };
  const { run } = await analysisOf([
    row({ severityNumber: 9, attributes: {}, body }),
    row({ name: 'chat', attributes: { 'gen_ai.operation.name': 'chat' } }),
  ]);
  expect(run.content(0)).toMatchObject({
    input: { messages: [said('user', 'Hi')] },
    output: { messages: [said('assistant', 'Hello')] },
  });
});

test('a memory’s records are the output of a search, and the input of a write', async () => {
  const records = { 'gen_ai.memory.records': [{ content: 'Prefers oak.' }] };
  const kept = { text: expect.stringContaining('Prefers oak.') };
  const search = { 'gen_ai.operation.name': 'search_memory', 'gen_ai.memory.query.text': 'wood', ...records };
  expect(await describedSpan('search_memory', search)).toMatchObject({
    kind: 'retrieval',
    input: { text: 'wood' },
    output: kept,
  });
  const write = { 'gen_ai.operation.name': 'upsert_memory', ...records };
  expect(await describedSpan('upsert_memory', write)).toMatchObject({ kind: 'step', input: kept });
});
