import { expect, test } from 'vitest';
import { said } from '../../testing/framework-spans';
import { readPayload } from './messages';

const PNG = 'iVBORw0KGgo+/w==';
const partsOf = (...content) => readPayload([{ role: 'user', content }]).messages[0].parts;

test.each([
  ['OpenAI', { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG}` } }],
  ['Anthropic', { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } }],
  ['Gemini', { inline_data: { mime_type: 'image/png', data: 'iVBORw0KGgo-_w==' } }],
  ['Bedrock', { image: { format: 'png', source: { bytes: PNG } } }],
  ['OpenTelemetry', { type: 'blob', mime_type: 'image/png', content: PNG }],
  ['Vercel AI', { type: 'file', mediaType: 'image/png', data: PNG }],
])('an image in the shape of %s keeps its bytes', (_, block) => {
  expect(partsOf(block)).toEqual([{ type: 'media', mime: 'image/png', data: PNG }]);
});

test('an image’s address is not taken for its bytes', () => {
  expect(partsOf({ type: 'file', mediaType: 'image/png', data: 'https://example.com/a.png' })).toEqual([
    { type: 'media', mime: 'image/png', uri: 'https://example.com/a.png' },
  ]);
});

test.each([
  [{ lc: 1, id: ['langchain_core', 'messages', 'HumanMessage'], kwargs: { content: 'Hi' } }],
  [{ type: 'human', data: { content: 'Hi' } }],
  [{ type: 'human', content: 'Hi' }],
  [['user', 'Hi']],
])('LangChain’s %j is a message', (message) => {
  expect(readPayload({ messages: [message] }).messages).toMatchObject([said('user', 'Hi')]);
});

test('a state keeps its other fields beside its messages', () => {
  expect(readPayload({ plan: 'B', messages: [['user', 'Hi']] }).messages).toMatchObject([
    said('state', '{"plan":"B"}'),
    said('user', 'Hi'),
  ]);
});

test('results sent in the user’s name are the tool’s', () => {
  const [message] = readPayload([
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: 'Down', is_error: true }] },
  ]).messages;
  expect(message).toMatchObject({ role: 'tool', parts: [{ id: '1', result: 'Down', isError: true }] });
});

test('a reply that happens to be a JSON list stays as it was said', () => {
  const text = '[{"text":"Good","label":"positive"}]';
  expect(readPayload([{ role: 'assistant', content: text }]).messages).toMatchObject([said('assistant', text)]);
});

test.each([
  ['a Command that resumes a graph', { graph: null, update: null, resume: 'Yes', goto: [] }],
  ['the arguments of Google ADK’s runner', { user_id: 'u', new_message: { role: 'user', parts: [{ text: 'Yes' }] } }],
])('the user’s words are read out of %s', (_, value) => {
  expect(readPayload(value).messages).toMatchObject([said('user', 'Yes')]);
});

test('a result is read out of the Microsoft Agent Framework’s record of it', () => {
  const response = '{"type": "function_result", "call_id": "c", "result": "Stormy"}';
  expect(partsOf({ type: 'tool_call_response', id: 'c', response })).toMatchObject([{ result: 'Stormy' }]);
});

test('a conversation that was encoded twice is read', () => {
  const state = JSON.stringify({ messages: [['user', 'Hi']] });
  expect(readPayload(JSON.stringify(state)).messages).toMatchObject([said('user', 'Hi')]);
});

test('a result in a prompt is read out of the JSON text of its blocks', () => {
  const response = '[{"type": "text", "text": "Stormy", "id": "b1"}]';
  expect(partsOf({ type: 'tool_call_response', id: 'c', response })).toMatchObject([{ result: 'Stormy' }]);
});

test('a state’s messages may be one pair of a role and a text', () =>
  expect(readPayload({ messages: ['user', 'Is it open?'] }).messages).toMatchObject([said('user', 'Is it open?')]));
