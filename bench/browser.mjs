// Timing in a fresh browser, and a server for the files that it opens.
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { findChromium, QUIET_FLAGS } from '../scripts/chromium.mjs';

export const rowsOf = (spans) => `[role=treegrid][data-span-count="${spans}"] [data-span-id]`;
export const EDGE = '[data-from][data-to]';
export const DETECTIONS = '[aria-label=Detections]:not(:has([aria-busy=true]))';

/** `fileFor` maps a request's address to a file. What it does not map goes to `otherwise`. */
export async function serveFiles(
  fileFor,
  otherwise = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(),
) {
  const server = createServer((request, response) => {
    const path = fileFor(new URL(request.url, 'http://host'));
    if (!path) return otherwise(request, response);
    const headers = { 'content-type': 'application/json', 'content-length': statSync(path).size };
    createReadStream(path).pipe(
      response.writeHead(200, { ...headers, 'access-control-allow-origin': '*', 'cache-control': 'no-store' }),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page. `painted` resolves to the time of the first frame after something is on the page. */
function installTimers(selectors) {
  const nextFrame = () =>
    new Promise((done) =>
      requestAnimationFrame(() => scheduler.postTask(() => done(performance.now()), { priority: 'user-blocking' })),
    );
  window.painted = (isThere) =>
    new Promise((done, fail) => {
      if (isThere()) return done(nextFrame());
      const observer = new MutationObserver(() => isThere() && (observer.disconnect(), done(nextFrame())));
      observer.observe(document, { childList: true, subtree: true, attributes: true, characterData: true });
      setTimeout(() => fail(new Error(`Not painted in two minutes: ${isThere}`)), 120_000);
    });
  window.paintTimes = Promise.all(selectors.map((selector) => window.painted(() => document.querySelector(selector))));
  window.longTasks = [];
  new PerformanceObserver((list) => window.longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
}

export async function inFreshBrowser(work) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    // The browser's own start-up would compete for the cores.
    await sleep(1200);
    return await work(page, browser);
  } finally {
    await browser.close();
  }
}

/** Opens an address, and gives the time from navigation to the first frame that shows each selector. */
export async function paintTimes(page, address, selectors) {
  await page.addInitScript(installTimers, selectors);
  await page.goto(address, { waitUntil: 'commit' });
  return page.evaluate(() => window.paintTimes);
}

export const timePaint = (address, ...selectors) => inFreshBrowser((page) => paintTimes(page, address, selectors));
