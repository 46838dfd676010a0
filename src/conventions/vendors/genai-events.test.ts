import { expect, test } from 'vitest';
import { describedSpan, said } from '../../testing/framework-spans';
import { analysisOf } from '../../testing/open-trace';
import { pairs } from '../../testing/otlp-builder.mjs';

test('one event per message makes a conversation', async () => {
  const event = (name, attributes) => ({ name, attributes: pairs(attributes) });
  const events = [
    event('gen_ai.user.message', { content: 'Hi' }),
    event('gen_ai.tool.message', { content: '12', id: 'call' }),
    event('gen_ai.choice', { 'message.content': 'Twel', finish_reason: 'length' }),
  ];
  expect(await describedSpan('chat', { 'gen_ai.operation.name': 'chat' }, { events })).toMatchObject({
    input: { messages: [said('user', 'Hi'), { role: 'tool', parts: [{ id: 'call', result: '12' }] }] },
    output: { messages: [said('assistant', 'Twel')] },
    stopReason: 'truncated',
  });
});

test('an OpenInference span has the values that AWS moved to a log record', async () => {
  const moved = (role, ...contents) => ({ messages: contents.map((content) => ({ role, content })) });
  const fields = {
    input: moved('user', JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }] }), 'Hi'),
    output: moved('assistant', JSON.stringify({ generations: [[{ text: 'Hello' }]] }), 'Hello'),
  };
  const span = { trace_id: 't', span_id: 's', name: 'Chat', attributes: { 'openinference.span.kind': 'LLM' } };
  const log = { trace_id: 't', span_id: 's', severity_number: 9, body: fields };
  const { run } = await analysisOf(JSON.stringify([span, log]));
  expect(run.content(0)).toMatchObject({
    input: { messages: [said('user', 'Hi')] },
    output: { messages: [said('assistant', 'Hello')] },
  });
});
