#!/usr/bin/env node
// Scores the first divergence against human labels, and counts false alarms on successful runs.
// Usage, after a build: node bench/labelled.mjs FOLDER [--judge MODULE]
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { failedRuns, successfulRuns } from './labelled-data.mjs';

const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const TOP = 3;

/** The report of a run, from the command that users run. */
async function inspect(trace) {
  const running = promisify(execFile)(process.execPath, [COMMAND, 'inspect', '-', '--json'], { maxBuffer: 2 ** 30 });
  running.child.stdin.end(JSON.stringify(trace));
  return JSON.parse((await running).stdout).runs[0];
}

/** A locator sees a run without its labels and gives span ids, the likeliest first. A judge is one more locator. */
const rules = ({ report }) => report.divergences.map(({ spanId }) => spanId);
const stepsFrom = (first) => () => Array.from({ length: TOP }, (_, offset) => `step-${first + offset}`);
const lastSteps = ({ steps }) => Array.from({ length: TOP }, (_, offset) => `step-${steps - 1 - offset}`);

/** The constant guess that scores best on these very labels, which no real method could know. */
function bestConstant(runs) {
  const counts = new Map();
  for (const { label } of runs) counts.set(label, (counts.get(label) ?? 0) + 1);
  return () => [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

const share = (count, total) => `${Number(count.toFixed(1))}/${total} (${Math.round((100 * count) / total)}%)`;
const printRow = (name, ...cells) =>
  console.log(`  ${name.padEnd(30)}${cells.map((cell) => cell.padEnd(16)).join('')}`.trimEnd());

async function score(name, locate, runs) {
  let [exact, top, answered] = [0, 0, 0];
  for (const { label, ...run } of runs) {
    const ranked = (await locate(run)).slice(0, TOP);
    exact += ranked[0] === label;
    top += ranked.includes(label);
    answered += ranked.length > 0;
  }
  printRow(name, ...[exact, top, answered].map((count) => share(count, runs.length)));
}

async function withReports(runs) {
  for (const run of runs) run.report = await inspect(run.trace);
  return runs;
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { judge: { type: 'string' } } });
if (positionals.length !== 1) {
  console.error('Usage: node bench/labelled.mjs FOLDER [--judge MODULE]');
  process.exit(2);
}
const [folder] = positionals;
const judge = values.judge && (await import(pathToFileURL(resolve(values.judge)))).default;

for (const [title, labelled] of failedRuns(folder)) {
  const runs = await withReports(labelled);
  const byChance = (guesses) =>
    share(
      runs.reduce((sum, { steps }) => sum + Math.min(1, guesses / steps), 0),
      runs.length,
    );
  console.log(`\n${title}`);
  printRow('', 'Exact step', `Top ${TOP}`, 'Answered');
  await score('Rules', rules, runs);
  if (judge) await score('Judge', judge, runs);
  printRow('Random step, expected', byChance(1), byChance(TOP));
  await score('First steps', stepsFrom(0), runs);
  await score('From the second step', stepsFrom(1), runs);
  await score('Last steps', lastSteps, runs);
  await score('Best constant, in hindsight', bestConstant(runs), runs);
}

const successes = await withReports(successfulRuns(folder));
const alarms = async (raises) => {
  let count = 0;
  for (const run of successes) count += (await raises(run)).length > 0;
  return share(count, successes.length);
};
console.log('\nFalse alarms on successful tau-bench retail runs');
printRow('Any detection', await alarms(({ report }) => report.detections));
printRow('Any first divergence', await alarms(rules));
if (judge) printRow('Judge', await alarms(judge));
