import { expect, test } from 'vitest';
import { agentsOf } from '../../testing/framework-spans';
import { runOf } from '../../testing/open-trace';
import { agent, chat, otlp, records, request, span } from '../../testing/otlp-builder.mjs';

function method(name, times, output = {}) {
  const attributes = {
    'ioa_observe.span.kind': 'agent',
    'ioa_observe.entity.name': name,
    'ioa_observe.entity.output': JSON.stringify(output),
  };
  return span(name, `${name}.agent`, times, attributes, [chat(`${name} call`, times, { agent_id: name })]);
}
const asking = { messages: [{ target: 'search-service', message: 'Find the time' }] };
const moderator = [method('moderator.start', [0, 10]), method('moderator.invoke', [20, 30], asking)];

test('the methods of a class are one agent, and a target that never shows up is none', async () => {
  expect(agentsOf(await runOf(otlp(moderator)))).toEqual(['moderator']);
});

test('a message that is addressed to a service goes to the agent that runs there', async () => {
  const remote = JSON.stringify(request(records(agent('s', 'surfer', [40, 90])), 'search-service'));
  const { handoffs } = await runOf([otlp(moderator), remote]);
  expect(handoffs).toMatchObject([
    { from: 'moderator', to: 'surfer', kind: 'message', payload: expect.stringContaining('Find the time') },
  ]);
});
