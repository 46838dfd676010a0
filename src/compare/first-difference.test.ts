import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Analysis } from '../analysis/analyse';
import { inSlices } from '../analysis/work';
import { jittered, RECORDINGS, textOfRecording } from '../testing/jitter';
import { analysisOf, sessionOf } from '../testing/open-trace';
import { agent, chat, otlp, span, tool } from '../testing/otlp-builder.mjs';
import { payloadText } from '../trace/content';
import { NO_SPAN } from '../trace/tree';
import { compare } from './compare';

async function firstOf(a: Analysis, b: Analysis) {
  const { first } = await inSlices(compare({ analysis: a, root: NO_SPAN }, { analysis: b, root: NO_SPAN }));
  return a.run.spans[first?.a ?? NO_SPAN]?.name;
}

const priced = (price: string, question: string, toolEnd: number) =>
  analysisOf(
    otlp(
      agent(
        'desk',
        'desk',
        [0, 900],
        [
          tool('list', 'price_list', [10, toolEnd], { args: { item: 'flyer' }, result: price }),
          chat('answer', [100, 200], { input: question, output: 'Quoted.' }),
        ],
      ),
    ),
  );

test.each([100.004, 103, 400])(
  'a tool whose span ends at %d ms comes before the call that read its result at 100',
  async (end) => {
    const [a, b] = [await priced('0.34', 'A flyer is 0.34.', end), await priced('0.43', 'A flyer is 0.43.', end)];
    expect(await firstOf(a, b)).toBe('execute_tool price_list');
  },
);

test('a tool that is still running is not the cause of a prompt that changed in another way', async () => {
  const [a, b] = [await priced('0.34', 'Be brief.', 103), await priced('0.43', 'Be thorough.', 103)];
  expect(await firstOf(a, b)).toBe('chat gpt-4.1-mini');
});

test('a changed price is traced to the price list, however the clocks of two processes are jittered', async () => {
  const text = readFileSync('public/samples/a2a-two-process.jsonl', 'utf8');
  const [a, b] = [await sessionOf(text), await sessionOf(text.replaceAll('0.34', '0.43'))];
  expect(await firstOf(a.runs()[0].analysis, b.runs()[0].analysis)).toContain('price_list');
  for (const seed of [1, 2, 3]) expect(await firstOf(jittered(a, seed)[0]!, jittered(b, seed)[0]!)).toContain('price_list');
});

test('a worker’s reply comes before the call that returns it, though that call ends first', async () => {
  const asked = (reply) =>
    analysisOf(
      otlp(
        span('run', 'run', [0, 900], {}, [
          agent('lead', 'lead', [0, 900], [tool('ask', 'ask_clerk', [100, 499], { args: { item: 'flyer' }, result: reply })]),
          agent('clerk', 'clerk', [101, 500], [chat('reply', [102, 500], { input: 'flyer', output: reply })]),
        ]),
      ),
    );
  expect(await firstOf(await asked('0.34'), await asked('0.43'))).toBe('chat gpt-4.1-mini');
});

test('tools that one reply asked for have no order, though one starts before the reply has ended', async () => {
  const asked = (...names) => {
    const output = ['add', 'convert'].map((name) => ({ type: 'tool_call', name, arguments: {} }));
    const calls = names.map((name, at) => tool(name, name, [99 + 3 * at, 100 + 3 * at], { result: name }));
    return analysisOf(otlp(agent('desk', 'desk', [0, 900], [chat('plan', [1, 100], { output }), ...calls])));
  };
  expect(await firstOf(await asked('add', 'convert'), await asked('convert', 'add'))).toBeUndefined();
});

/** Words that a tool or a model brought into the run: no span that began before it holds them. */
function newWords({ run, turns }: Analysis): string[] {
  const textOf = (span: number) => JSON.stringify([run.spans[span]!.name, run.content(span).input, run.content(span).tools]);
  const calls = [...run.spans.keys()].filter(
    (span) => ['tool', 'model'].includes(turns.kinds[span]!) && run.after[span] === span + 1,
  );
  return calls.flatMap((span) => {
    const earlier = run.spans.flatMap(({ start }, other) => (start <= run.spans[span]!.start ? textOf(other) : [])).join();
    const words = payloadText(run.content(span).output).match(/\b[A-Z]+-\d+\b|\b\d+\.\d\d\b|\b[A-Z][a-z]{5,}\b/g) ?? [];
    return words.find((word) => !earlier.includes(word)) ?? [];
  });
}

test.each(RECORDINGS)('jittered clocks change no first difference in %s', async (path) => {
  const text = await textOfRecording(path);
  const a = await sessionOf(text);
  const words = newWords(a.runs()[0].analysis);
  const altered = (word: string) => `${word.slice(0, -1)}${/\d$/.test(word) ? (Number(word.at(-1)) + 1) % 10 : 'q'}`;
  for (const word of new Set([undefined, words[0], words.at(-1)])) {
    const b = await sessionOf(word ? text.replaceAll(word, altered(word)) : text);
    const expected = await firstOf(a.runs()[0].analysis, b.runs()[0].analysis);
    expect(expected === undefined).toBe(word === undefined);
    for (const seed of [1, 2]) expect(await firstOf(jittered(a, seed)[0]!, jittered(b, seed + 10)[0]!), word).toBe(expected);
  }
});
