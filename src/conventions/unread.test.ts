import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RECORDINGS } from '../testing/jitter';
import { runOf, sessionOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp } from '../testing/otlp-builder.mjs';

const START = '2026-01-05T10:00:00Z';
const flat = (fields) => runOf(JSON.stringify([{ trace_id: 't', span_id: 's', name: 'call', type: 'llm', ...fields }]));
const TIMED = { start_time: START, duration_ms: 5 };

test.each([
  ['times', { beginAt: START }, 'beginAt'],
  ['times', { start_time: START, stopped_at: START }, 'stopped_at'],
  ['times', { start_time: START, fin: '2026-01-05T10:00:09Z' }, 'fin'],
  ['times', { start_time: START, time_spent_ms: 90 }, 'time_spent_ms'],
  ['messages', { ...TIMED, verlauf: '[{"role":"user","content":"Hallo"}]' }, 'verlauf'],
  ['token counts', { ...TIMED, prompt_eval_count: 420 }, 'prompt_eval_count'],
  ['token counts', { ...TIMED, tokens_used: 420 }, 'tokens_used'],
  ['messages', { ...TIMED, 'app.reply_text': 'There are 214 oak shelves.' }, 'app.reply_text'],
  ['messages', { ...TIMED, 'gen_ai.output.preview': 'There are 214 oak' }, 'gen_ai.output.preview'],
])('%s under an unknown key get a notice that names it', async (what, fields, key) => {
  const message = expect.stringContaining(`${what} that were not read, in “${key}”.`);
  expect((await flat(fields)).notices).toEqual([
    { type: what === 'times' ? 'unreadable-time' : 'unknown-field', spanIds: ['s'], message },
  ]);
});

test.each([
  { ...TIMED, stopped_at: START },
  { start_time: START, deadline: '2026-01-06T10:00:00Z', timeout_ms: 500 },
  { ...TIMED, input_tokens: 400, tokens_used: 420 },
  { ...TIMED, max_tokens: 400, time_to_first_token: 3, cpu_usage: 12 },
  { ...TIMED, output: 'There are 214 oak shelves.', 'app.reply_text': 'There are 214 oak shelves.' },
])('nothing is missing from %o', async (fields) => expect((await flat(fields)).notices).toEqual([]));

test.each(RECORDINGS)('%s has nothing unread', async (path) => {
  const notices = (await sessionOf(readFileSync(path))).runs().flatMap(({ analysis }) => analysis.run.notices);
  expect(notices.filter(({ type }) => type === 'unknown-field' || type === 'unreadable-time')).toEqual([]);
});

test.each([
  [{ stopped_at: START }, 'completed'],
  [{ duration: 5 }, 'completed'],
  [{}, 'running'],
])('a run with a start and %j is %s', async (end, status) =>
  expect((await flat({ start_time: START, ...end })).status).toBe(status),
);

test('what a trace processor adds to a span of the OpenAI Agents SDK is named', async () => {
  const added = { span_data: { type: 'response' }, model_input: [{ role: 'user', content: 'Is it open?' }] };
  const { notices } = await runOf(JSON.stringify({ id: 's', trace_id: 't', started_at: START, ended_at: START, ...added }));
  expect(notices).toMatchObject([{ message: expect.stringContaining('“openai.agents.model_input”') }]);
});

test('a total above the sum of its calls gives a notice, if one of them has no count', async () => {
  const total = { 'gen_ai.usage.input_tokens': 900, 'gen_ai.usage.output_tokens': 50 };
  const noticesWith = async (tokens) =>
    (await runOf(otlp(agent('a', 'a', [0, 9], [chat('b', [1, 2]), chat('c', [3, 4], { tokens })], total)))).notices;
  expect(await noticesWith([])).toMatchObject([{ spanIds: [idOf('a')], message: expect.stringContaining('record no tokens') }]);
  expect(await noticesWith([100, 20])).toEqual([]);
});
