// A store of 100,000 runs of real shapes: ingest, size, the start, the list, search and Insights. Linux only, since it reads
// the CPU time of the server's processes from /proc.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { median, startApp, timeCommand, timed } from './app.mjs';
import { timeInsights } from './commands.mjs';
import { orderOf, requestsOf, userOf } from './copies.mjs';
import { sendAll } from './receiver.mjs';

const TRIES = 5;

/** In milliseconds, of a process and all below it. */
function cpuOf(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  const own = threads.reduce((sum, thread) => sum + parseInt(readFileSync(`${thread}/schedstat`, 'utf8')) / 1e6, 0);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + cpuOf(child), own);
}

async function measured({ pid }, work) {
  const before = cpuOf(pid);
  return { wall: await timed(work), cpu: cpuOf(pid) - before };
}

const listed = async ({ origin }, query) => (await fetch(`${origin}/api/store/runs?${query}`)).json();

async function caughtUp(app) {
  for (let left; (left = (await listed(app, 'limit=1')).pendingCount) > 0; await pause(Math.min(60_000, 100 + 3 * left)))
    if (left > 5000) console.error(`  ${left} runs to index`);
}

async function filled(app, runs, seed) {
  let [spans, bytes] = [0, 0];
  function* bodies() {
    for (const request of requestsOf(runs, seed)) {
      [spans, bytes] = [spans + request.spans, bytes + request.body.length];
      yield request.body;
    }
  }
  const ingest = await measured(app, () => sendAll(app.origin, bodies()));
  const rest = await measured(app, () => caughtUp(app));
  const rate = (ms) => Math.round((1000 * spans) / ms);
  const seconds = ({ wall, cpu }) => ({ value: wall / 1000, unit: 's ', note: `CPU ${Math.round(cpu / 1000)} s` });
  const size = statSync(join(app.data, 'hopscope.db')).size;
  return [
    { name: 'store: 15,000 spans', value: 15e6 / rate(ingest.wall), target: 1000, note: `${rate(ingest.wall)} spans/s` },
    { name: `store: taking in ${spans} spans`, ...seconds(ingest) },
    { name: 'store: analysing and indexing the rest', ...seconds(rest) },
    { name: 'store: size', value: size / 1e6, unit: 'MB', note: `${Math.round(bytes / 1e6)} MB sent` },
  ];
}

async function queriesFor(app, runs) {
  const { agents, tools, models, detections } = await (await fetch(`${app.origin}/api/store/facets`)).json();
  const filters = [
    '',
    ...['ok', 'error', 'running'].map((status) => `status=${status}`),
    ...['any', 'none', detections[0]].map((type) => `detection=${type}`),
    `agent=${agents[0]}`,
    `tool=${tools[0]}`,
    `model=${models[0]}`,
    `agent=${agents[0]}&tool=${tools.at(-1)}&status=ok`,
    `attr.user.id=${userOf(42)}`,
    'attr.telemetry.sdk.language=python',
    'conversation=absent',
    'verdict=none',
    'hasNotes=1',
    'score=absent',
    'minTokens=1',
    'minCostUsd=0.001',
    'from=1',
  ];
  const sorts = ['start', 'duration', 'tokens', 'cost', 'detections', 'status', 'goal', 'answer', 'score:absent'];
  const texts = [orderOf(runs >> 1), userOf(42), 'absent', '184.20', 'refund', 'the', 'ref', 'the order', 'order the refund'];
  return [...filters, ...sorts.flatMap((by) => [`sort=${by}`, `sort=-${by}`]), ...texts.map((text) => `text=${text}`)];
}

/** With `data`, the store is kept in that folder, and is filled only if it is empty. */
export async function store(seed, { runs: count = 100_000, data }) {
  const runs = Number(count);
  let app = await startApp([], data);
  const results = (await listed(app, 'limit=1')).runs.length > 0 ? [] : await filled(app, runs, seed);
  await caughtUp(app);
  await app.stop();

  const began = performance.now();
  app = await startApp([], app.data);
  results.push({
    name: 'store: listening',
    value: performance.now() - began,
    target: 1000,
    note: `CPU ${Math.round(cpuOf(app.pid))} ms`,
  });
  await listed(app, '');
  results.push({
    name: 'store: first list, from the start',
    value: performance.now() - began,
    note: `CPU ${Math.round(cpuOf(app.pid))} ms`,
  });

  for (const query of await queriesFor(app, runs)) {
    const times = [];
    let page;
    while (times.length < TRIES) times.push(await measured(app, async () => (page = await listed(app, query))));
    const note = `CPU ${Math.round(median(times.map(({ cpu }) => cpu)))} ms, ${page.runs.length} rows`;
    results.push({ name: `store: list ?${query}`, value: median(times.map(({ wall }) => wall)), target: 100, note });
  }
  const insights = await timeInsights(app);
  results.push({ name: 'store: Insights over the newest 5,000', value: insights, target: 2000 });
  await app.stop();
  results.push({
    name: 'store: hopscope runs --search',
    value: await timeCommand('runs', '--search', orderOf(7), '--data', app.data),
  });
  return results;
}
