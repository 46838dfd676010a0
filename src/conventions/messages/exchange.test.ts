import { expect, test } from 'vitest';
import { describedSpan, said } from '../../testing/framework-spans';

const call = (output, input = {}) =>
  describedSpan('call', { 'openinference.span.kind': 'LLM', 'input.value': input, 'output.value': output });
const toolWith = (output) => describedSpan('look', { 'openinference.span.kind': 'TOOL', 'output.value': output });
const long = 'word '.repeat(100);

test.each([
  ['OpenAI chat', { choices: [{ message: { role: 'assistant', content: long }, finish_reason: 'length' }] }],
  [
    'OpenAI responses',
    {
      incomplete_details: { reason: 'max_output_tokens' },
      output: [{ role: 'assistant', content: [{ type: 'output_text', text: long }] }],
    },
  ],
  ['Anthropic', { role: 'assistant', content: [{ type: 'text', text: long }], stop_reason: 'max_tokens' }],
  ['Gemini', { candidates: [{ content: { role: 'model', parts: [{ text: long }] }, finishReason: 'MAX_TOKENS' }] }],
  ['Bedrock', { output: { message: { role: 'assistant', content: [{ text: long }] } }, stopReason: 'max_tokens' }],
  ['LangChain', { generations: [[{ text: long, generation_info: { finish_reason: 'length' } }]] }],
])('a response of %s gives its message and its finish reason', async (_, response) => {
  expect(await call(response)).toMatchObject({ stopReason: 'truncated', output: { messages: [said('assistant', long)] } });
});

test('a finish reason that the model merely quotes is none', async () => {
  expect((await call({ role: 'assistant', content: `${long} {"finish_reason": "length"}` })).stopReason).toBeUndefined();
});

test('a request gives instructions, settings and tools, but no headers', async () => {
  const request = {
    system: 'Be brief',
    messages: [{ role: 'user', content: 'Hi' }],
    topP: 0.5,
    extra_headers: { a: 'b' },
    tools: [{ name: 'look', input_schema: { type: 'object' } }],
  };
  const { input, settings, tools } = await call('Hello', request);
  expect(input.messages).toMatchObject([said('system', 'Be brief'), said('user', 'Hi')]);
  expect(settings).toEqual({ top_p: '0.5' });
  expect(tools).toEqual([{ name: 'look', parameters: '{"type":"object"}' }]);
});

test.each([
  [{ error: 'Down' }],
  [{ isError: true, content: [{ type: 'text', text: 'Down' }] }],
  [{ type: 'tool', status: 'error', content: 'Down', tool_call_id: long }],
])('a tool that returns a report of failure has failed (%#)', async (result) => {
  expect((await toolWith(result)).error).toMatchObject({ message: 'Down' });
});

test.each([[{ error: null }], [{ level: 'error' }], [{ error: 'Old', line: 3 }], [{ isError: false }]])(
  'a tool that returns %j has not failed',
  async (result) => {
    expect((await toolWith(result)).error).toBeUndefined();
  },
);

test.each([
  { toolCallId: 'c1', toolName: 'look', input: '{"q":1}' },
  { 'tool.name': 'look', 'tool.args': '{"q":1}' },
])('a reply that is a bare list of calls such as %j is a message', async (request) => {
  const { output } = await describedSpan('call', { 'gen_ai.operation.name': 'call_llm', 'gen_ai.output': [request] });
  expect(output.messages).toMatchObject([
    { role: 'assistant', parts: [{ type: 'tool-call', name: 'look', arguments: '{"q":1}' }] },
  ]);
});

test('a tool that returns a Command has its own message as its result, and not the conversation', async () => {
  const messages = [
    { role: 'user', content: 'Hi' },
    { role: 'tool', content: 'Transferred', tool_call_id: 'c' },
  ];
  expect((await toolWith({ goto: ['clerk'], update: { messages } })).output).toEqual({ text: 'Transferred' });
});

const blocks = [{ type: 'text', text: 'Stormy' }];

test.each([
  ['MCP’s record', { content: blocks, isError: false }],
  ['MCP’s record as Python dumps it', { meta: null, content: blocks, structuredContent: null, isError: false }],
])('a tool’s result is read out of %s', async (_, result) => {
  expect((await toolWith(result)).output).toEqual({ text: 'Stormy' });
});

test.each([
  ['a failure', { content: blocks, isError: true }],
  ['a record with other fields', { content: blocks, title: 'Weather' }],
  ['a list of other records', [{ text: 'Stormy', score: 1 }]],
])('%s stays whole as a tool’s result', async (_, result) => {
  expect((await toolWith(result)).output).toEqual({ text: JSON.stringify(result) });
});

test.each([{ __class__: 'Clerk' }, '<app.Clerk object at 0x7f00>'])(
  'a method’s input leaves out its object, %j',
  async (self) => {
    const { input } = await describedSpan('ask', { 'input.value': { args: [self, 'Is it open?'], kwargs: {} } });
    expect(input).toMatchObject({ text: 'Is it open?' });
  },
);
