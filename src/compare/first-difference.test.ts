import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { Analysis } from '../analysis/analyse';
import { inSlices } from '../analysis/work';
import { jittered, RECORDINGS } from '../testing/jitter';
import { analysisOf, sessionOf } from '../testing/open-trace';
import { agent, chat, otlp, tool } from '../testing/otlp-builder.mjs';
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

/** Words that a tool brought into the run: no span that began before it holds them. */
function wordsFromTools({ run, turns }: Analysis): string[] {
  const textOf = (span: number) => JSON.stringify([run.spans[span]!.name, run.content(span).input, run.content(span).tools]);
  const tools = [...run.spans.keys()].filter((span) => turns.kinds[span] === 'tool' && run.after[span] === span + 1);
  return tools.flatMap((span) => {
    const earlier = run.spans.flatMap(({ start }, other) => (start <= run.spans[span]!.start ? textOf(other) : [])).join();
    const words = payloadText(run.content(span).output).match(/\b[A-Z]+-\d+\b|\b\d+\.\d\d\b|\b[A-Z][a-z]{5,}\b/g) ?? [];
    return words.find((word) => !earlier.includes(word)) ?? [];
  });
}

test.each(RECORDINGS.filter((path) => /\.json/.test(path)))('jittered clocks change no first difference in %s', async (path) => {
  const text = String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
  const a = await sessionOf(text);
  const [word] = wordsFromTools(a.runs()[0].analysis);
  const b = await sessionOf(
    word ? text.replaceAll(word, `${word.slice(0, -1)}${/\d$/.test(word) ? (Number(word.at(-1)) + 1) % 10 : 'q'}`) : text,
  );
  const expected = await firstOf(a.runs()[0].analysis, b.runs()[0].analysis);
  for (const seed of [1, 2]) expect(await firstOf(jittered(a, seed)[0]!, jittered(b, seed + 10)[0]!)).toBe(expected);
});
