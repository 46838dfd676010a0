import { expect, test } from 'vitest';
import { describedSpan } from '../../testing/framework-spans';
import { runOf } from '../../testing/open-trace';
import { agent, chat, idOf, otlp, records, request, span } from '../../testing/otlp-builder.mjs';

const usage = (counts) => Object.fromEntries(Object.entries(counts).map(([name, count]) => [`gen_ai.usage.${name}`, count]));
const call = (model, counts) => ({
  'gen_ai.request.model': model,
  ...usage({ input_tokens: 100, output_tokens: 20, ...counts }),
});

test.each([
  ['thinking that is only in the total', call('gemini-2.5-pro', { total_tokens: 500 }), [100, 400]],
  ['thinking beside the output', call('gemini-2.5-pro', { reasoning_tokens: 10, total_tokens: 130 }), [100, 30]],
  ['more thinking than output', call('gemini-2.5-pro', { reasoning_tokens: 50 }), [100, 70]],
  ['a cache beside the input', call('m', { cache_read_input_tokens: 60, total_tokens: 180 }), [160, 20]],
  ['a cache that is only in the total', call('us.anthropic.claude-sonnet-4', { total_tokens: 920 }), [900, 20]],
  ['a cache greater than the input', call('m', { cache_read_input_tokens: 800 }), [900, 20]],
  ['both', call('m', { cache_read_input_tokens: 60, reasoning_tokens: 10, total_tokens: 190 }), [160, 30]],
  ['counts that add up', call('m', { cache_read_input_tokens: 60, reasoning_tokens: 10, total_tokens: 120 }), [100, 20]],
  ['the total of something else', { ...call('m'), 'crew.total_tokens': 9000 }, [100, 20]],
  ['home-made keys', { 'llm.input_tokens': 7, 'llm.output_tokens': 3, 'llm.max_output_tokens': 99 }, [7, 3]],
  ['keys in camel case', { 'app.promptTokenCount': 7, 'app.tokens.out': 3 }, [7, 3]],
  ['a usage object', { 'llm.usage': { prompt_tokens: 7, completion_tokens: 3 } }, [7, 3]],
])('%s', async (_, attributes, [input, output]) => {
  expect((await describedSpan('call', attributes)).tokens).toMatchObject({ input, output });
});

test('home-made counts are of the model that is named beside them', async () => {
  expect((await describedSpan('call', { 'llm.model': 'gpt-4.1', 'llm.input_tokens': 7 })).model).toBe('gpt-4.1');
});

test('a limit is no count', async () => {
  expect((await describedSpan('call', { max_output_tokens: 99, 'budget.input_tokens': 5 })).tokens).toBeUndefined();
});

const totalOf = async (trace) => Object.values((await runOf(trace)).usage).slice(0, 2);

test('of two spans around one call, the fuller counts stand', async () => {
  const outer = span('outer', 'call', [0, 9], call('m', { output_tokens: 700 }), [chat('inner', [1, 8])]);
  expect(await totalOf(otlp(outer))).toEqual([100, 700]);
});

test('an agent beside its calls repeats them, and one beside another agent does not', async () => {
  const remote = (counts) => agent('a', 'streamer', [0, 9], [], usage(counts));
  const beside = (...spans) => otlp(span('root', 'step', [0, 9], {}, spans));
  const calls = [chat('b', [1, 2]), chat('c', [3, 4])];
  expect(await totalOf(beside(remote({ input_tokens: 200, output_tokens: 40 }), ...calls))).toEqual([200, 40]);
  expect(await totalOf(beside(remote({ input_tokens: 200, output_tokens: 40 }), agent('d', 'other', [0, 9], calls)))).toEqual([
    400, 80,
  ]);
  expect(await totalOf(beside(...calls, span('e', 'result', [8, 9], usage({ input_tokens: 200, output_tokens: 40 }))))).toEqual([
    200, 40,
  ]);
});

test('a call that two instrumentations record side by side counts once, and two calls of one count twice', async () => {
  const [root, first, second] = records(agent('a', 'lead', [0, 9], [chat('b', [1, 8]), chat('c', [2, 7])]));
  const trace = request([root, first]);
  trace.resourceSpans[0].scopeSpans.push({ scope: { name: 'another' }, spans: [second] });
  expect(await totalOf(JSON.stringify(trace))).toEqual([100, 20]);
  expect(await totalOf(JSON.stringify(request([root, first, second])))).toEqual([200, 40]);
});

test('a count whose key ends in “total” is still the prompt’s or the completion’s', async () => {
  const counts = { 'metrics.prompt_tokens_total': 9, 'metrics.completion_tokens_total': 2, 'metrics.tokens_total': 11 };
  expect((await describedSpan('call', counts)).tokens).toMatchObject({ input: 9, output: 2 });
});

test('a call that a second instrumentation records further up counts once, for its agent', async () => {
  const spans = records(
    span('root', 'POST /ask', [0, 9], {}, [agent('a', 'lead', [0, 9], [chat('b', [1, 8])]), chat('c', [2, 7])]),
  );
  const isSecond = ({ spanId }) => spanId === idOf('c');
  const trace = request(spans.filter((one) => !isSecond(one)));
  trace.resourceSpans[0].scopeSpans.push({ scope: { name: 'another' }, spans: spans.filter(isSecond) });
  const { usage: total, agents } = await runOf(JSON.stringify(trace));
  expect([total.inputTokens, agents[0].usage.inputTokens]).toEqual([100, 100]);
});

const answered = (response) => ({
  'openinference.span.kind': 'LLM',
  'llm.model_name': 'deployment',
  'llm.token_count.prompt': 100,
  'llm.token_count.completion': 20,
  'output.value': JSON.stringify(response),
});
const gemini = (counts) => ({ usage_metadata: { prompt_token_count: 100, candidates_token_count: 20, ...counts } });

test.each([
  [
    gemini({ thoughts_token_count: 70, cached_content_token_count: 60, total_token_count: 190 }),
    { input: 100, output: 90, cacheRead: 60 },
  ],
  [gemini({ thoughts_token_count: 70, tool_use_prompt_token_count: 500, total_token_count: 690 }), { input: 600, output: 90 }],
  [{ usage: { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: 60 } }, { input: 160, output: 20 }],
  [{ usage: { prompt_tokens: 100, completion_tokens: 20, cache_read_input_tokens: 60 } }, { input: 100, cacheRead: 60 }],
  [{ usage: { input: 9, output: 3 } }, { input: 100, output: 20 }],
])('the provider’s response %j completes a span’s counts', async (response, tokens) => {
  expect((await describedSpan('call', answered(response))).tokens).toMatchObject(tokens);
});

test('and names the model that answered', async () => {
  const output = { token_usage: { prompt_tokens: 100, completion_tokens: 20 }, model_name: 'gpt-4o' };
  expect((await describedSpan('call', { ...answered({ llm_output: output }), 'llm.provider': 'azure' })).responseModel).toBe(
    'gpt-4o',
  );
});

test.each([
  ['gpt-oss-20b', true],
  ['gpt-4o', undefined],
])('%s on this machine is self-hosted: %s', async (model, isSelfHosted) => {
  expect((await describedSpan('call', { ...call(model), 'server.address': 'localhost' })).isSelfHosted).toBe(isSelfHosted);
});
