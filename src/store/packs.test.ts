import { statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chat, noise, records, request, span, traceIdOf } from '../testing/otlp-builder.mjs';
import { openStore } from '../testing/store';

const TURNS = 300;
/** Words that occur nowhere else, which is the worst case for the index. */
const said = (turn) => [turn % 2 ? 'assistant' : 'user', noise(60, String(turn)).replace(/.{6}/g, '$& ')];
const history = (turn) => Array.from({ length: turn + 1 }, (_, at) => said(at));

const SHAPES = {
  'one attribute': (turn) => chat(`m${turn}`, [turn, turn + 1], { input: history(turn), output: said(turn + 1)[1] }),
  'an attribute for each message': (turn) =>
    span(`m${turn}`, 'ChatOpenAI', [turn, turn + 1], {
      'openinference.span.kind': 'LLM',
      ...Object.fromEntries(
        history(turn).flatMap(([role, content], at) => [
          [`llm.input_messages.${at}.message.role`, role],
          [`llm.input_messages.${at}.message.content`, content],
        ]),
      ),
    }),
};

test.each(Object.keys(SHAPES).flatMap((shape) => [1, TURNS].map((requests) => [shape, requests])))(
  'a loop that resends its history as %s, in %i requests, takes under a tenth of the bytes sent',
  async (shape, requests) => {
    const { store, send, settled, folder, read } = openStore();
    const calls = records(Array.from({ length: TURNS }, (_, turn) => SHAPES[shape](turn)));
    const bodies = (requests === 1 ? [calls] : calls.map((call) => [call])).map((some) => JSON.stringify(request(some)));
    for (const body of bodies) await send(body);
    await settled();
    expect(statSync(join(folder, 'hopscope.db')).size).toBeLessThan(bodies.join('').length / 10);
    const { spans } = JSON.parse(await read(traceIdOf('trace'))).resourceSpans[0].scopeSpans[0];
    const attributesOf = (all) => JSON.stringify(all.map(({ attributes }) => attributes.map(({ value }) => value.stringValue)));
    expect(attributesOf(spans) === attributesOf(calls)).toBe(true);
    expect(store.list({ text: said(200)[1] }).runs).toHaveLength(1);
  },
  120_000,
);

test('batches come back exactly, in order and from any cursor, however they were packed or removed', () => {
  const { db, records: stored } = openStore().store.parts;
  const batch = fc.record({ text: fc.string({ unit: 'binary', minLength: 1 }), count: fc.integer({ min: 1, max: 70 }) });
  let trace = 0;
  fc.assert(
    fc.property(fc.uniqueArray(batch, { selector: ({ text }) => text, minLength: 1 }), fc.nat(), (batches, pick) => {
      const removed = pick % batches.length;
      db.transaction(() => {
        trace++;
        batches.forEach((each, at) => stored.add(trace, each, String(at)));
        stored.remove(trace, String(removed));
      });
      const all = [...stored.batches(trace)];
      expect(all.map(({ text }) => text)).toEqual(batches.toSpliced(removed, 1).map(({ text }) => text));
      all.forEach(({ id }, at) => expect([...stored.batches(trace, 0, id), ...stored.batches(trace, id)], `${at}`).toEqual(all));
    }),
    { seed: 1, numRuns: 40 },
  );
});
