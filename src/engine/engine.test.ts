import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { download, reportOf, sessionOf } from '../testing/open-trace';
import { agent, chat, idOf, records, request } from '../testing/otlp-builder.mjs';
import { keyAt, rowOfKey } from './columns';
import { Engine } from './engine';

test.each(['refund-desk.json', 'openai-agents-triage.json'])(
  'span order, batching, chunks and repeats never change the report of %s',
  async (name) => {
    const text = readFileSync(`public/samples/${name}`, 'utf8');
    const spans = JSON.parse(text).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((group) => group.spans));
    const expected = await reportOf(text);
    const arrivals = fc
      .subarray(spans)
      .chain((repeats) => fc.shuffledSubarray([...spans, ...repeats], { minLength: spans.length + repeats.length }));
    await fc.assert(
      fc.asyncProperty(
        arrivals,
        fc.integer({ min: 1, max: 20 }),
        fc.integer({ min: 50, max: 5000 }),
        async (order, batch, chunkSize) => {
          const lines = [];
          for (let at = 0; at < order.length; at += batch) lines.push(JSON.stringify(request(order.slice(at, at + batch))));
          expect(await reportOf(lines.join('\n'), { chunkSize })).toEqual(expected);
        },
      ),
      { seed: 2, numRuns: 20 },
    );
  },
);

test('a growing input gives numbered snapshots, in which a late parent replaces its placeholder', async () => {
  const [root, child] = records(agent('root', 'lead', [0, 100], [chat('child', [10, 20])])).map(
    (span) => `${JSON.stringify(request([span]))}\n`,
  );
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const engine = new Engine();
  const overviews = [];
  const opened = engine.open(
    's',
    { type: 'stream', name: 'live', stream: readable },
    {},
    (event) => event.overview && overviews.push(event.overview),
  );
  const snapshotOf = ({ runs: [{ id, revision }] }) => engine.ask({ session: 's', run: id, revision }, 'snapshot');

  await writer.write(child);
  await vi.waitFor(() => expect(overviews).toHaveLength(1), { timeout: 10_000 });
  await writer.write(root);
  await writer.close();
  await opened;

  const [early, late] = [overviews[0], overviews.at(-1)];
  expect([early.runs[0].isGrowing, late.runs[0].isGrowing]).toEqual([true, false]);
  expect(late.runs[0].revision).toBeGreaterThan(early.runs[0].revision);
  const columns = await snapshotOf(late);
  expect(columns.labels).toEqual(['lead', 'chat gpt-4.1-mini']);
  expect(keyAt(columns, rowOfKey(columns, idOf('child')))).toBe(idOf('child'));
});

test('agents keep their numbers, and so their colours, when their parent arrives late', async () => {
  const [root, ...workers] = records(agent('r', 'lead', [0, 99], [agent('a', 'first', [1, 9]), agent('b', 'second', [2, 5])]));
  const session = await sessionOf(JSON.stringify(request([workers[1]])));
  session.runs();
  await session.read([download(JSON.stringify(request([workers[0], root])))], new AbortController().signal);
  expect(session.runs()[0].analysis.turns.agents.names).toEqual(['second', 'lead', 'first']);
});
