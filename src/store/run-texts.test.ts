import { expect, test } from 'vitest';
import { runsOf } from '../session/run-builder';
import { noise, otlp, span } from '../testing/otlp-builder.mjs';
import { textsOf } from './run-texts';
import { recordsIn } from './stored-batches';

const indexed = (...values) =>
  textsOf(runsOf(recordsIn(otlp(values.map((value, at) => span(`s${at}`, 'step', [at, at + 1], { value })))))[0].analysis.run)
    .texts.map(([, text]) => text)
    .join('\n');
const SAID = 'The refund of 184.20 is on its way to "Malmö"';

test('a message is indexed once, whether it is alone, in JSON or in JSON inside JSON', () => {
  const inner = JSON.stringify([{ content: SAID }]);
  expect(indexed(inner, SAID, JSON.stringify({ state: inner, step: 2 })).split(SAID)).toHaveLength(2);
});

test('a prompt that grows line by line is indexed in space linear in its length', () => {
  const lines = Array.from({ length: 200 }, (_, at) => `Step ${at} found ${noise(50, String(at))}`);
  const text = indexed(...lines.map((_, at) => lines.slice(0, at + 1).join('\n')));
  expect(text.length).toBeLessThan(5 * lines.join('\n').length);
  for (let at = 1; at < lines.length; at++) expect(text).toContain(`${lines[at - 1]}\n${lines[at]}`);
});

test('images and embeddings are left out, and what surrounds them is not', () => {
  const vector = JSON.stringify(Array.from({ length: 300 }, (_, at) => Math.sin(at + 1)));
  const text = indexed(`before data:image/png;base64,${noise(6e6)} after`, `{"vector": ${vector}, "label": "cat"}`);
  expect(text).toMatch(/before.*after.*cat/s);
  expect(text.length).toBeLessThan(200);
});
