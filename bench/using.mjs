// How an open run answers the reader: at 100,000 spans, at 500,000, and in awkward shapes.
import { readFileSync } from 'node:fs';
import { request } from '../src/testing/otlp-builder.mjs';
import { makeTrace, median, startApp, writeScratch } from './app.mjs';
import { DETECTIONS, EDGE, inFreshBrowser, paintTimes, rowsOf, serveFiles, timePaint } from './browser.mjs';
import { manyRuns } from './receiver.mjs';
import { SHAPES } from './shapes.mjs';

/** Runs in the page: does each action a few times, and gives the times from the action to the frame that shows its result. */
async function interact() {
  const one = (selector) => document.querySelector(selector);
  const grid = one('[role=treegrid]');
  const button = (label) =>
    [...document.querySelectorAll('button')].find((each) => (each.ariaLabel ?? each.textContent) === label);
  const results = {};
  async function time(name, act, isShown) {
    await new Promise((rested) => setTimeout(rested, 150));
    const began = performance.now();
    act();
    (results[name] ??= []).push((await window.painted(isShown)) - began);
  }
  const detailIsSelected = () => one(`aside [title="${one('[role=row][aria-selected=true]')?.dataset.spanId}"]`);
  const changes = (read) =>
    (
      (before) => () =>
        read() !== before
    )(read());
  const rowCount = () => grid.ariaRowCount;

  for (let round = 0; round < 3; round++) {
    const row = grid.querySelectorAll('[data-span-id]')[1 + round * 2];
    await time(
      'click',
      () => row.click(),
      () => row.ariaSelected === 'true' && detailIsSelected(),
    );
    await time(
      'key press',
      () => grid.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true })),
      () => row.ariaSelected === 'false' && detailIsSelected(),
    );
  }
  for (let round = 0; round < 3; round++) {
    await time('collapse all', () => button('Collapse all').click(), changes(rowCount));
    await time('expand all', () => button('Expand all').click(), changes(rowCount));
    for (const _ of ['on', 'off']) await time('filter', () => button('Errors only').click(), changes(rowCount));
  }
  if (grid.scrollHeight > 10 * grid.clientHeight) {
    for (const share of [0.9, 0.3, 0.6])
      await time(
        'scrollbar jump',
        () => grid.scrollTo(0, grid.scrollHeight * share),
        changes(() => one('[data-span-id]').dataset.spanId),
      );
  }
  const field = one('input[type=search]');
  const type = (text) => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, text);
    field.dispatchEvent(new Event('input', { bubbles: true }));
  };
  for (const [name, query] of [
    ['search, rare word', 'needle-7f3a'],
    ['search, escaped text', 'See "the'],
    ['search, common word', 'the'],
  ]) {
    await time(
      name,
      () => type(query),
      () => /of|match/.test(one('[aria-label="Search results"]').textContent),
    );
    await time(
      'clear search',
      () => type(''),
      () => one('[aria-label="Search results"]').textContent === '',
    );
  }
  return results;
}

/** Linux only. The largest resident size that any renderer has had, worker included, in MB. */
async function peakRendererMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]) / 1000;
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf));
}

const use = (label, address, spans, { hasGraph, memoryTarget }) =>
  inFreshBrowser(async (page, browser) => {
    const [rows, detections, graph] = await paintTimes(page, address, [rowsOf(spans), DETECTIONS, ...(hasGraph ? [EDGE] : [])]);
    const longest = await page.evaluate(() => Math.max(50, ...window.longTasks));
    const actions = Object.entries(await page.evaluate(interact));
    const results = [
      { name: 'first rows', value: rows },
      ...(hasGraph ? [{ name: 'graph after rows', value: graph - rows, target: 200 }] : []),
      { name: 'detections after rows', value: detections - rows, target: 3000 },
      { name: 'longest task while loading (50 if none is longer)', value: longest, target: 100 },
      ...actions.map(([name, values]) => ({ name, value: median(values), target: name.startsWith('search') ? 300 : 50 })),
      ...(process.platform === 'linux'
        ? [{ name: 'peak renderer memory', value: await peakRendererMemory(browser), unit: 'MB', target: memoryTarget }]
        : []),
    ];
    return results.map((result) => ({ ...result, name: `${label}: ${result.name}` }));
  });

export async function withApp(work) {
  const app = await startApp();
  const files = [];
  const host = await serveFiles(({ pathname }) => files[pathname.slice(1)]);
  return work((path) => `${app.origin}/?url=${host}/${files.push(path) - 1}`).finally(app.stop);
}

export const using = (seed) =>
  withApp((addressOf) =>
    use('100k', addressOf(makeTrace({ spans: 100_000, seed })), 100_000, { hasGraph: true, memoryTarget: 500 }),
  );

export const scaling = (seed) =>
  withApp(async (addressOf) => {
    const open = async (spans) => (await timePaint(addressOf(makeTrace({ spans, seed })), rowsOf(spans)))[0];
    const [small, large] = [await open(50_000), await open(500_000)];
    return [
      { name: 'first rows, 500k', value: large, target: 12 * small, note: `${(large / small).toFixed(1)} times the time of 50k` },
    ];
  });

export const shapes = (seed, { shape: only = '' }) =>
  withApp(async (addressOf) => {
    const results = [];
    for (const [label, make] of Object.entries(SHAPES).filter(([name]) => name.includes(only))) {
      const spans = make();
      const hasGraph = !/depth|images/.test(label);
      results.push(...(await use(label, addressOf(writeScratch(JSON.stringify(request(spans)))), spans.length, { hasGraph })));
    }
    const [listed] = await timePaint(addressOf(writeScratch(JSON.stringify(request(manyRuns(5000, seed))))), '[data-run]');
    return [...results, { name: 'a file with 5,000 runs of 20 spans: list', value: listed }];
  });
