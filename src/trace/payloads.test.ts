import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeOtlpJson } from '../formats/otlp/writer';
import { Attributes } from './attributes';
import { LEFT_OUT, payloadsGone } from './payload-markers';
import { replacePayloads, TEXT_FIELDS } from './payloads';
import { createEvent, createSpan } from './span';

const leaveOut = (_, remains) => remains ?? LEFT_OUT;
const spanWith = (attributes, name = 'name') => ({
  ...createSpan('t', 's', name),
  attributes: Attributes.of(attributes),
  raw: { text: () => '' },
});
const whatRemains = (attributes) => Object.fromEntries(replacePayloads(spanWith(attributes), leaveOut).attributes.entries());

test.each([
  ['gen_ai.input.messages', '[]'],
  ['llm.input_messages.0.message.content', 'Hi'],
  ['input.code', 'print(1)'],
  ['tool.arguments.name', 'Ada'],
  ['tool.arguments.agent_name', 'Ada'],
  ['agent.state', '{"history":["Hi"]}'],
  ['ai.value', 'Embed this'],
  ['gen_ai.tool.call.result', 48211],
  ['langfuse.observation.output', 0.93],
  ['output.value', false],
  ['result.tokens', [1, 2]],
  ['app.answer', '是的'],
  ['user.id', 'ada'],
  ['name', 'Ada'],
  ['model', 'Octavia'],
  ['gen_ai.usage.input_tokens', 'twelve or so'],
  ['gen_ai.operation.name', 'ask Ada'],
  ['gen_ai.request.model', { said: 'Hi' }],
  ['output.hash', '机密'],
  ['input.ref', 'https://store.test/a?signature=1'],
  ['stop.reason', 'Ada asked us to stop'],
])('%s with %j is a payload', (key, value) => {
  expect(whatRemains({ [key]: value })).toEqual({ [key]: LEFT_OUT });
});

test.each([
  ['gen_ai.agent.name', 'Billing Agent'],
  ['gen_ai.agent.name', '客服助手'],
  ['shop.agent_name', 'billing'],
  ['gen_ai.response.id', 'chatcmpl-1'],
  ['gen_ai.response.finish_reasons', ['length']],
  ['gen_ai.usage.input_tokens', '12'],
  ['gen_ai.request.temperature', 0.2],
  ['llm.input_messages.0.message.role', 'user'],
  ['output.hash', 'sha256:ab12cd34'],
  ['merge.selected_output_refs', '["a","b"]'],
  ['error.code', 'timeout'],
])('%s with %j is structure', (key, value) => {
  expect(whatRemains({ [key]: value })).toEqual({ [key]: value });
});

test.each([
  [
    'metadata',
    '{"langgraph_node":"writer","langgraph_step":2,"city":"Oslo","age":41}',
    '{"langgraph_node":"writer","langgraph_step":2}',
  ],
  ['merge.conflicts', '[{"a":"1a","b":"2b","description":"No","by":"Ada"}]', '[{"a":"1a","b":"2b"}]'],
  ['merge.exclusion_reason', '{"00000000000000ab":"Too old"}', '{"00000000000000ab":null}'],
  ['llm.invocation_parameters', '{"temperature":0,"user":"ada","stop":["Ada:"]}', '{"temperature":0}'],
  ['exception.message', 'KeyError: Ada', 'KeyError'],
  ['output.value', '{"text":"Hi","finish_reason":"length"}', '{"payload":"gone","finish_reason":"length"}'],
  ['gen_ai.tool.call.result', '{"error":"No Ada"}', '{"payload":"gone","isError":true}'],
])('of %s, the structure inside remains', (key, value, remains) => {
  expect(whatRemains({ [key]: value })).toMatchObject({ [key]: remains });
});

test('a key stays only as far as it is known', () => {
  expect(whatRemains({ 'output.okafor.total': 1, 'output.4111111111': 2, 'peer.10.0.0.7': 3, 余额: 4 })).toEqual({
    'output.*': LEFT_OUT,
    'peer.*': LEFT_OUT,
    '*': LEFT_OUT,
  });
});

test('a sentence in the place of an agent or a conversation gives way to one stand-in wherever it is', () => {
  const said = 'Find Ada. Then refund her!';
  const kept = Object.values(whatRemains({ agent_id: said, parent_agent_id: said, 'session.id': said }));
  expect(new Set(kept)).toEqual(new Set([expect.stringMatching(/^unnamed_[a-z]{8}$/)]));
});

test.each([
  ['ChatOpenAI.chat', {}, 'ChatOpenAI.chat'],
  ['invoke_agent Billing Agent', {}, 'invoke_agent Billing Agent'],
  ['Billing Agent', { 'openinference.span.kind': 'AGENT' }, 'Billing Agent'],
  ['check stock', { 'langsmith.metadata.langgraph_node': 'check stock' }, 'check stock'],
  ['GET /users/{id}', { 'http.route': '/users/{id}' }, 'GET /users/{id}'],
  ['GET /users/ada', {}, 'GET'],
  ['Write a song for Ada.task', { 'agentops.span.kind': 'task' }, 'task'],
  ['Refund Ada', { 'openinference.span.kind': 'AGENT', 'agent.name': 'billing' }, 'billing'],
  ['invoke_agent refund Ada', { 'gen_ai.agent.name': 'billing' }, 'invoke_agent billing'],
  ['chat Ada', { 'gen_ai.request.model': 'small' }, 'chat *'],
  ['refund-88231', {}, 'span'],
  ['查询余额', {}, 'span'],
])('the span name %s, beside %j, becomes %s', (name, attributes, neutral) => {
  expect(replacePayloads(spanWith(attributes, name), leaveOut).name).toBe(neutral);
});

describe('in any part of a span', () => {
  const KEYS = `gen_ai.agent.name gen_ai.tool.name gen_ai.request.model gen_ai.operation.name metadata merge.conflicts session.id
    output.value input.value redacted stop.reason error.type langsmith.span.tags mlflow.chat.tokenUsage app.note`.split(/\s+/);
  const everywhere = (text, value, keys, name = text) => {
    const attributes = Attributes.of([...keys.map((key) => [key, value]), [`result.${text}`, 1]]);
    return {
      ...spanWith({}, name),
      attributes,
      statusMessage: text,
      traceState: `vendor=${text}`,
      events: [createEvent(text, undefined, attributes)],
      links: [{ traceId: 't', spanId: 'l', attributes }],
      origin: { resource: attributes, scope: text },
    };
  };

  test.each(['Where does Mrs Okafor live? Tell me.', '请告诉我，Okafor 住在哪里'])('%s is removed', (text) => {
    for (const value of [text, [text], { [text]: text }, JSON.stringify({ langgraph_node: text, a: text, b: text })])
      expect(writeOtlpJson([replacePayloads(everywhere(text, value, KEYS), leaveOut)])).not.toContain('Okafor');
  });

  test('a second pass finds nothing', () => {
    const prefix = fc.constantFrom('', 'invoke_agent ', 'chat ', 'GET ', 'handoff to ', 'node ');
    const suffix = fc.constantFrom('', '.agent', '._use', '.task');
    const value = fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 2 }), fc.json({ maxDepth: 2 }));
    fc.assert(
      fc.property(
        fc.oneof(fc.string(), fc.lorem()),
        value,
        fc.subarray(KEYS),
        prefix,
        suffix,
        (text, any, keys, before, after) => {
          const found = [];
          replacePayloads(replacePayloads(everywhere(text, any, keys, before + text + after), leaveOut), (...given) =>
            found.push(given),
          );
          expect(found).toEqual([]);
        },
      ),
      { seed: 12, numRuns: 500 },
    );
  });

  test('a replacer that gives text fields back leaves them as they were, and meets a shared resource once', () => {
    const span = everywhere('Hello there', 1, []);
    const keys = [];
    const replace = (value, _, key) => (Object.values(TEXT_FIELDS).includes(key) ? value : keys.push(key));
    const [first, second] = [replacePayloads(span, replace), replacePayloads(span, replace)];
    expect(first).toMatchObject({ name: span.name, statusMessage: span.statusMessage, traceState: span.traceState });
    expect(second.origin).toBe(first.origin);
    expect(keys).toEqual(Array(7).fill('result.Hello there'));
  });
});

test('a span whose only payload became an outline is marked as having lost it, once', () => {
  const call = spanWith({ 'gen_ai.tool.name': 'Task', 'input.value': '{"subagent_type":"scout","prompt":"Find Ada"}' });
  const bare = replacePayloads(call, leaveOut);
  expect(bare.attributes.text('input.value')).toBe('{"payload":"gone","subagent_type":"scout"}');
  expect(payloadsGone(bare)).toBe('left out');
  expect([...replacePayloads(bare, leaveOut).attributes.entries()]).toEqual([...bare.attributes.entries()]);
});
