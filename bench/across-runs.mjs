// The time of Insights over a thousand stored runs, and of comparing large runs. Run `npm run build` first.
import { spawnSync } from 'node:child_process';
import { chromium } from '@playwright/test';
import { findChromium, QUIET_FLAGS } from '../scripts/chromium.mjs';
import { COMMAND, makeTrace, median, startApp, timed } from './app.mjs';
import { load, manyRuns } from './receiver.mjs';

const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });

/** From navigation until the element is there, in a fresh page. */
async function timeUntil(address, selector) {
  const page = await browser.newPage();
  await page.goto(address);
  const shownAt = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector, {
    timeout: 0,
  });
  return shownAt.jsonValue().finally(() => page.close());
}

const report = (name, ms) => console.log(`${name}: ${Math.round(ms)} ms`);

const store = await startApp();
await load(store.origin, manyRuns(1000, 1));
const times = [];
while (times.length < 5) times.push(await timeUntil(`${store.origin}/?page=insights`, '[aria-label="Latency by agent"]'));
report('Insights, 1,000 stored runs of 20 spans', median(times));
await store.stop();

for (const spans of [1000, 10_000, 100_000]) {
  const files = [1, 2].map((seed) => makeTrace({ spans, seed }));
  report(`diff, two runs of ${spans} spans`, await timed(() => spawnSync(process.execPath, [COMMAND, 'diff', ...files])));
  const app = await startApp(files);
  const [a, b] = (await (await fetch(`${app.origin}/api/files`)).json()).map(({ id }) => `url=${id}`);
  report('  in the page', await timeUntil(`${app.origin}/?${new URLSearchParams({ page: 'compare', a, b })}`, '[role=option]'));
  await app.stop();
}
await browser.close();
