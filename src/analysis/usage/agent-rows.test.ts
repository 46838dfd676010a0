import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jittered, RECORDINGS } from '../../testing/jitter';
import { runOf, sessionOf } from '../../testing/open-trace';
import { agent, chat, otlp } from '../../testing/otlp-builder.mjs';
import { criticalPath } from '../turns/critical-path';
import { agentRows } from './agent-rows';
import { timesOf } from './times';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Measured in another way than the product's: cut at every edge, and add the pieces that lie in a turn. */
function covered(turns, runEnd) {
  const edges = turns.flatMap(({ start, end }) => [start, end || runEnd]).sort((a, b) => a - b);
  const isOpen = (at) => turns.some(({ start, end }) => start <= at && at < (end || runEnd));
  return sum(edges.slice(1).map((edge, at) => (isOpen(edges[at]) ? edge - edges[at] : 0)));
}

test.each(RECORDINGS)('the figures of %s add up, also with its clocks jittered', async (path) => {
  const session = await sessionOf(readFileSync(path));
  for (const analysis of [
    ...session.runs().map((run) => run.analysis),
    ...jittered(session, 1),
    ...jittered(session, 2, 50_000),
  ]) {
    const { run, turns, usage } = analysis;
    const { rows, outsideRow, total } = await agentRows(analysis);
    const all = rows.concat(outsideRow ?? []);
    expect(sum(all.map((row) => row.inputTokens))).toBe(usage.total.inputTokens);
    expect(sum(all.map((row) => row.outputTokens))).toBe(usage.total.outputTokens);
    expect(sum(all.map((row) => row.cost.knownUsd ?? 0))).toBeCloseTo(total.knownUsd ?? 0, 9);
    if (Number.isNaN(run.start)) continue;

    for (const row of rows) {
      expect(Math.min(row.ownTime, row.waitingTime)).toBeGreaterThanOrEqual(0);
      expect(row.ownTime + row.waitingTime).toBe(
        covered(
          turns.turns.filter((turn) => turn.agent === row.agent),
          run.end,
        ),
      );
    }
    const [length, { outside }] = [run.end - run.start, timesOf(analysis)];
    expect(outside + covered(turns.turns, run.end)).toBe(length);
    // Every moment is someone's own, and more than one agent's where they work in parallel.
    expect(outside + sum(rows.map((row) => row.ownTime))).toBeGreaterThanOrEqual(length);
    expect(sum(criticalPath(analysis).map(({ from, to }) => to - from))).toBeLessThanOrEqual(length);
  }
});

test('turns of one agent that overlap count once, and time in its inner turn is not waiting', async () => {
  const inner = [agent('b', 'worker', [10, 90], [agent('c', 'lead', [40, 60])]), agent('d', 'worker', [10, 30])];
  expect((await runOf(otlp(agent('a', 'lead', [0, 100], inner)))).agents).toMatchObject([
    { name: 'lead', ownMs: 40, waitingMs: 60 },
    { name: 'worker', ownMs: 60, waitingMs: 20 },
  ]);
});

test('an agent that calls its model while a worker runs is not waiting then', async () => {
  const run = await runOf(otlp(agent('a', 'lead', [0, 1000], [agent('b', 'worker', [0, 1000]), chat('c', [100, 700])])));
  expect(run.agents[0]).toMatchObject({ ownMs: 600, waitingMs: 400 });
});
