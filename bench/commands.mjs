// inspect, diff and export as commands, and the pages that work across runs.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeTrace, median, scratch, startApp, timeCommand } from './app.mjs';
import { rowsOf, timePaint } from './browser.mjs';
import { load, manyRuns } from './receiver.mjs';

export async function commands(seed) {
  const results = [];
  for (const spans of [1000, 100_000]) {
    const [a, b] = [seed, seed + 1].map((each) => makeTrace({ spans, seed: each }));
    const page = join(scratch, 'export.html');
    const lines = {
      inspect: [a],
      'inspect --json': [a],
      diff: [a, b],
      'export as JSON': [a, '-o', join(scratch, 'export.json')],
      'export as HTML': [a, '-o', page],
    };
    for (const [name, args] of Object.entries(lines))
      results.push({
        name: `${name}, ${spans} spans`,
        value: await timeCommand(...name.replace(/ as .*/, '').split(' '), ...args),
      });
    results.push({
      name: `first rows of the exported page, ${spans} spans`,
      value: (await timePaint(pathToFileURL(page).href, rowsOf(spans)))[0],
    });

    const app = await startApp([a, b]);
    const [first, second] = (await (await fetch(`${app.origin}/api/files`)).json()).map(({ id }) => `url=${id}`);
    const [compared] = await timePaint(
      `${app.origin}/?${new URLSearchParams({ page: 'compare', a: first, b: second })}`,
      '[role=option]',
    );
    results.push({ name: `compare in the page, ${spans} spans`, value: compared });
    results.push({
      name: `first rows by hopscope FILE, ${spans} spans`,
      value: (await timePaint(`${app.origin}/?${first}`, rowsOf(spans)))[0],
    });
    await app.stop();
  }
  return results;
}

export async function timeInsights({ origin }) {
  const times = [];
  while (times.length < 3) times.push(...(await timePaint(`${origin}/?page=insights`, '[aria-label="Latency by agent"]')));
  return median(times);
}

export async function insights(seed) {
  const results = [];
  for (const count of [20, 1000]) {
    const app = await startApp();
    await load(app.origin, manyRuns(count, seed));
    results.push({ name: `insights, ${count} stored runs of 20 spans`, value: await timeInsights(app), target: 2000 });
    await app.stop();
  }
  return results;
}
