import { expect, test, vi } from 'vitest';
import { sessionOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { startReceiver } from '../testing/receiver';
import { refundRun } from '../testing/refund-runs.mjs';
import { survey } from './survey';

const LISTENER = { progress() {}, cancelled: () => new Promise(() => {}) };

async function insightsOf(texts) {
  const runs = (await sessionOf(texts)).runs();
  return (
    await survey(
      runs.map(({ analysis }) => analysis),
      LISTENER,
    )
  ).insights;
}

test('a detection counts once in its category, agent, period and edge, and leads to its span', async () => {
  const insights = await insightsOf([0, 1, 2, 3].map((nth) => refundRun(`run ${nth}`, { at: nth * 60_000, isCut: nth === 2 })));
  expect(insights.categories.map(({ mark }) => mark.value)).toEqual([0, 0, 0, 1]);
  expect(insights.agents.map(({ name, detections }) => `${name} ${detections[3].value}`)).toEqual([
    'desk 0',
    'billing 0',
    'policy 1',
  ]);
  expect(insights.edges.map(({ mark, count }) => `${mark.title} ${mark.value}/${count}`)).toEqual([
    'desk → billing 0/4',
    'desk → policy 1/4',
  ]);
  expect(insights.periods.flatMap(({ runs, detections }) => (runs.value ? detections[3].value : []))).toEqual([0, 0, 1, 0]);
  expect(insights.categories[3].mark.hits).toMatchObject([{ run: 2, span: idOf('run 2 policy chat') }]);
});

test('an agent is one across spellings, with its tokens summed and its percentiles measured', async () => {
  const run = (nth) =>
    otlp(
      agent('a', nth % 2 ? 'Fraud Check' : 'fraud_check', [0, 100 * nth], [chat('c', [0, 50], { model: 'home-made' })]),
      `t${nth}`,
    );
  const { agents } = await insightsOf(Array.from({ length: 20 }, (_, nth) => run(nth + 1)));
  expect(agents).toMatchObject([
    { tokens: 2400, median: 1_000_000, p95: 1_900_000, cost: { knownUsd: null, unpriced: ['home-made'] } },
  ]);
});

test('runs with no times are counted, and drawn in no period', async () => {
  const { all, periods } = await insightsOf([
    JSON.stringify([
      { role: 'user', content: 'Hello' },
      { role: 'assistant', name: 'desk', content: 'Hi' },
    ]),
  ]);
  expect([all.value, periods]).toEqual([1, []]);
});

test('a tool’s failure is on one bar, whether or not the agent owned up to it', async () => {
  const failure = tool('call', 'get_weather', [10, 20], { args: { city: 'Oslo' }, error: 'timed out' });
  const runs = ['It is sunny.', 'I could not find out.'].map((output) =>
    otlp(agent('desk', 'desk', [0, 90], [failure, chat('answer', [30, 40], { output })]), output),
  );
  const bars = (await insightsOf(runs)).categories.flatMap(({ types }) => types);
  expect(bars.map(({ mark }) => `${mark.title} ${mark.value}`)).toEqual(['tool-error 2']);
});

test('the agents’ costs and the cost outside any agent add up', async () => {
  const run = (trace) =>
    otlp([chat('pick', [0, 50], { tokens: [900, 100] }), agent('a', 'writer', [60, 200], [chat('c', [70, 190])])], trace);
  const { agents, outside, cost } = await insightsOf([run('one'), run('two')]);
  expect(outside).toMatchObject({ tokens: 2000, spending: { hits: [{ run: 0 }, { run: 1 }] } });
  expect(agents[0].cost.knownUsd + outside.cost.knownUsd).toBeCloseTo(cost.knownUsd, 12);
});

test('the store’s digests give what the spans give, at the reader’s prices too, and its spans are not read', async () => {
  const { store, send, settled, origin } = await startReceiver();
  const untimed = otlp(
    agent('a', 'solo', [undefined, undefined], [chat('m', [undefined, undefined], { model: 'own' })]),
    'untimed',
  );
  const texts = [untimed, ...[0, 1, 2].map((nth) => refundRun(`run ${nth}`, { at: nth * 60_000, isCut: nth === 2 }))];
  for (const text of texts.slice(0, -1)) await send(text);
  await settled();
  store.parts.upkeep.close();
  await send(texts.at(-1));
  const spansRead = vi.spyOn(store, 'firstPages');
  const prices = '{"own": {"input": 1000, "output": 0}, "gpt-4.1-mini": {"input": 0, "output": 1}}';
  const stored = await survey({ connection: { type: 'store', url: origin }, query: {}, limit: 10 }, LISTENER, prices);
  const analyses = (await sessionOf(texts)).runs().map(({ analysis }) => analysis);
  expect(stored.insights).toEqual((await survey(analyses, LISTENER, prices)).insights);
  expect(stored.insights.agents.find(({ name }) => name === 'solo').cost.knownUsd).toBe(0.1);
  expect([stored.total, stored.pendingCount, spansRead.mock.calls]).toEqual([4, 1, [[[traceIdOf('run 2')]]]]);
});
