import { expect, test, vi } from 'vitest';
import { survey } from '../../insights/survey';
import { lead, worker } from '../../testing/faults';
import { buildReport, sessionOf } from '../../testing/open-trace';
import { agent, chat, otlp, span } from '../../testing/otlp-builder.mjs';
import { agentTable } from './agent-rows';

const priced = async (children, prices) => (await buildReport(await sessionOf(otlp(lead(children))), prices)).runs[0];
const call = (model, details, id = model) => chat(id, [1, 2], { model, tokens: [100_000, 10_000], ...details });

test('a known model is priced offline, with cached tokens at their own price', async () => {
  const fetched = vi.spyOn(globalThis, 'fetch');
  const run = await priced([call('gpt-4.1-mini', { 'gen_ai.usage.cache_read.input_tokens': 50_000 })]);
  expect(run.usage.costUsd).toBeCloseTo(0.05 * 0.4 + 0.05 * 0.1 + 0.01 * 1.6, 6);
  expect(run.agents[0]).toMatchObject({ cachedTokens: 50_000, cost: { isEstimated: true } });
  expect(fetched).not.toHaveBeenCalled();
});

test('a recorded cost stands, but a recorded zero is no price', async () => {
  expect((await priced([call('gpt-4.1-mini', { 'gen_ai.usage.cost': 3 })])).cost).toEqual({
    knownUsd: 3,
    isEstimated: false,
    unpriced: [],
  });
  expect((await priced([call('house-model', { 'gen_ai.usage.cost': 0 })])).usage.costUsd).toBeNull();
});

test('an unknown model makes the total unknown until it is given a price', async () => {
  const calls = [call('gpt-4.1-mini'), worker('w', 'own', [5, 9], { model: 'House-Model', tokens: [1e6, 1e6] })];
  expect(await priced(calls)).toMatchObject({ usage: { costUsd: null }, cost: { unpriced: ['House-Model'] } });
  expect((await priced(calls, '{"house-model": {"input": 1, "output": 2}}')).agents[1].usage.costUsd).toBe(3);
});

test.each(['[]', '{"m": {"input": 1}}', '{"m": {"input": "1", "output": 2}}', '{"m": {"input": 1, "output": 2, "cached": 1}}'])(
  'the prices %s are refused',
  (prices) => expect(priced([], prices)).rejects.toThrow('per million tokens'),
);

const usd = async (model, details, prices) => (await priced([call(model, details)], prices)).usage.costUsd;

test('the model that answered is priced, and a price for the name that was asked for still holds', async () => {
  const answered = { 'gen_ai.response.model': 'gpt-4o-2024-08-06' };
  expect(await usd('gpt-4', answered)).toBeCloseTo(0.35);
  expect(await usd('gpt-4', answered, '{"gpt-4": {"input": 1, "output": 0}}')).toBeCloseTo(0.1);
  expect(await usd('gpt-4', { 'gen_ai.response.model': 'house-model' })).toBeNull();
});

test.each(['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 'bedrock/global.anthropic.claude-sonnet-4-5-20250929-v1:0'])(
  '%s is priced as Bedrock’s, whoever is named as the provider',
  async (model) => expect(await usd(model, { 'gen_ai.provider.name': 'strands-agents' })).toBeCloseTo(0.45),
);

test.each([
  ['deepseek-r1:8b', {}],
  ['ollama/deepseek-r1', {}],
  ['deepseek-r1', { 'gen_ai.provider.name': 'ollama' }],
  ['deepseek-r1', { 'server.port': 11434 }],
])('a local model has no list price (%s, %o)', async (model, details) => {
  expect(await usd('deepseek-r1', {})).toBeGreaterThan(0);
  expect(await usd(model, details)).toBeNull();
});

test('cache writes that last an hour, and audio, have their own rates', async () => {
  const writes = {
    'gen_ai.provider.name': 'anthropic',
    'gen_ai.usage.cache_creation.input_tokens': 100_000,
    'gen_ai.usage.cache_creation.ephemeral_1h_input_tokens': 40_000,
  };
  expect(await usd('claude-sonnet-4-5', writes)).toBeCloseTo(0.06 * 3.75 + 0.04 * 6 + 0.15, 6);
  const audio = { 'llm.token_count.prompt_details.audio': 50_000, 'llm.token_count.completion_details.audio': 10_000 };
  expect(await usd('m', audio, '{"m": {"input": 1, "output": 2, "inputAudio": 10, "outputAudio": 20}}')).toBeCloseTo(0.75, 6);
});

test('what was spent outside any agent has a row', async () => {
  const trace = otlp(span('root', 'pipeline', [0, 9], {}, [call('gpt-4.1'), agent('a', 'writer', [3, 9], [chat('c', [3, 9])])]));
  const [run] = (await buildReport(await sessionOf(trace))).runs;
  expect(run.outsideAgents).toMatchObject({ ownMs: 3, usage: { inputTokens: 100_000, costUsd: 0.28 } });
});

test('prices in an address that cannot be read give way to list prices, in Insights too', async () => {
  const [{ analysis }] = (await sessionOf(otlp(lead([call('gpt-4.1')])))).runs();
  expect(await agentTable(analysis, '{"gpt')).toMatchObject({ total: { knownUsd: 0.28 }, pricesFault: expect.any(String) });
  const listener = { progress() {}, cancelled: () => new Promise(() => {}) };
  expect(await survey([analysis], listener, '{"gpt')).toEqual(await survey([analysis], listener));
});
