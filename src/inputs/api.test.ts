import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { API_KEY, leakyRun, PASSWORD } from '../testing/leaky-run';
import { reportOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, records, request, span, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { openStore } from '../testing/store';
import { diff, InputError, open } from './api';

const SAMPLE = 'public/samples/refund-desk.json';
const desk = (price) =>
  Buffer.from(
    otlp(
      agent(
        'lead',
        'lead',
        [0, 90],
        [
          agent(
            'clerk',
            'clerk',
            [10, 50],
            [
              tool('look', 'price_list', [11, 20], { args: { item: 'lamp' }, result: price }),
              chat('say', [21, 40], { input: 'What is a lamp?', output: `It is ${price}`, model: 'own-model' }),
            ],
            { 'handoff.payload': 'Price the lamp' },
          ),
        ],
      ),
    ),
  );

test('a run is summed up, and its spans are listed as a tree', async () => {
  const [run] = await open(desk('34 EUR'));
  expect(run.summary()).toMatchObject({
    traceIds: [traceIdOf('trace')],
    status: 'completed',
    spanCount: 4,
    durationMs: 90,
    agents: ['lead', 'clerk'],
  });
  expect(run.spans().map(({ label, kind, agent: owner, parentId, startMs }) => [label, kind, owner, parentId, startMs])).toEqual([
    ['lead', 'agent', 'lead', null, 0],
    ['clerk', 'agent', 'clerk', idOf('lead'), 10],
    ['price_list', 'tool', 'clerk', idOf('clerk'), 11],
    ['chat own-model', 'model', 'clerk', idOf('clerk'), 21],
  ]);
});

test('a span is found by its text, and tells what it was given, what it gave and what was handed to it', async () => {
  const [run] = await open(desk('34 EUR'));
  expect(run.search('34 eur').map(({ id }) => id)).toEqual([idOf('look'), idOf('say')]);
  expect(run.span(idOf('look').toUpperCase())).toMatchObject({ input: { text: '{"item":"lamp"}' }, output: { text: '34 EUR' } });
  expect(run.span(idOf('clerk'))).toMatchObject({
    output: { spanId: idOf('say'), messages: [{ role: 'assistant' }] },
    handoffs: [{ from: 'lead', to: 'clerk', payload: 'Price the lamp', evidence: 'recorded' }],
  });
  expect(run.record(idOf('look'))).toMatchObject({
    attributes: { 'gen_ai.tool.name': 'price_list' },
    resource: { 'service.name': 'test' },
  });
  expect(() => run.span('absent')).toThrow(/holds no span “absent”/);
});

test.each(readdirSync('public/samples'))('every answer about %s is plain JSON, and the report is the command’s', async (name) => {
  const [run] = await open(`public/samples/${name}`);
  const answers = [run.summary(), run.spans().map(({ id }) => [run.span(id), run.record(id)])];
  expect(JSON.parse(JSON.stringify(answers))).toStrictEqual(answers);
  expect(await run.report()).toEqual((await reportOf(readFileSync(`public/samples/${name}`))).runs[0]);
});

test('an answer can be changed without changing the run', async () => {
  const [run] = await open(SAMPLE);
  run.summary().agents.length = 0;
  expect(run.summary().agents).toContain('billing');
});

test('no answer and no error holds a credential, or what a pattern matches', async () => {
  const [run] = await open(Buffer.from(leakyRun()), { redact: [/Okafor/] });
  const answers = JSON.stringify([await run.report(), run.spans().map(({ id }) => [run.span(id), run.record(id)])]);
  expect(answers).not.toMatch(new RegExp(`${API_KEY}|${PASSWORD}|Okafor|\\p{Co}`, 'u'));
  expect([answers.includes('[REDACTED]'), run.search(PASSWORD)]).toEqual([true, []]);
  await expect(open(Buffer.from(`password=${PASSWORD} here`))).rejects.toThrow('starts with "password=[REDACTED] here');
});

test('a stored run opens by its id, and prices of one’s own apply', async () => {
  const { send, folder } = openStore();
  await send(desk('34 EUR'));
  const [run] = await open(traceIdOf('trace'), { data: folder, prices: { 'own-model': { input: 1e4, output: 0 } } });
  expect((await run.report()).usage).toEqual({ inputTokens: 100, outputTokens: 20, costUsd: 1 });
});

test('diff names the first step that differs', async () => {
  expect((await diff(SAMPLE, readFileSync(SAMPLE))).agree).toBe(true);
  expect(await diff(desk('34 EUR'), desk('43 EUR'))).toMatchObject({ agree: false, firstDifference: { name: 'price_list' } });
});

test.each([
  ['absent.json', /does not exist/],
  [{ resourceSpans: [] }, /must be a text or bytes/],
  [[], /no files/],
])('the input %j is refused with its cause', async (input, cause) => {
  await expect(open(input)).rejects.toThrow(cause);
  await expect(open(input)).rejects.toBeInstanceOf(InputError);
});

test('reading can be cancelled', async () => {
  const abort = new AbortController();
  await expect(open(SAMPLE, { signal: abort.signal, onProgress: () => abort.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
});

test('where joined traces use the same span id, each answer names the right span', async () => {
  const turn = (name, step) => agent('a', name, [0, 9], [step], { 'gen_ai.conversation.id': 'talk' });
  const traces = [
    otlp(turn('first', chat('m', [1, 2], { output: 'Whole' })), 'one'),
    otlp(turn('second', chat('m', [1, 2], { output: 'Cut of', finish: 'length' })), 'two'),
  ];
  const [run] = await open(
    traces.map((text) => Buffer.from(text)),
    { conversation: 'talk' },
  );
  const [{ spanIds }] = (await run.report()).detections;
  expect(run.span(spanIds[0])).toMatchObject({ agent: 'second', stopReason: 'truncated' });
  for (const { id } of run.spans()) expect(run.search(id).map((row) => row.id)).toContain(id);
});

test('one pattern serves as a list of them, and a bad argument is named', async () => {
  const [run] = await open(desk('34 EUR'), { redact: /lamp/ });
  expect(run.span(idOf('look')).input.text).toBe('{"item":"[REDACTED]"}');
  for (const ask of [() => run.span(undefined), () => run.record(null), () => run.search(/a/)]) expect(ask).toThrow(InputError);
  await expect(open(SAMPLE, { redact: ['('] })).rejects.toBeInstanceOf(InputError);
});

test.each([
  [0, 'running'],
  [3_600_000, 'incomplete'],
])('an unfinished run that was stored %d ms ago is %s, as in the list', async (age, status) => {
  const { store, send, folder, settled } = openStore();
  const [root, ...calls] = records(agent('a', 'solo', [0, 90], [chat('x', [1, 9]), chat('y', [10, 19])]));
  const unended = records(span('r', 'task', [0, undefined]), 'unended');
  await send(JSON.stringify(request([...calls, ...unended])), Date.now() - age);
  await settled();
  expect(store.list({ showsPlain: true }).runs).toMatchObject([{ status }, { status }]);
  for (const { traceId } of [root, ...unended])
    expect((await (await open(traceId, { data: folder }))[0].report()).status).toBe(status);
});
