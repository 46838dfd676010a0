// What the benchmarks share: generated traces, the built server, and timing.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

export const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'hopscope-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Writes a trace with make-trace.mjs, and returns its path. */
export function makeTrace(options) {
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const path = join(scratch, `${flags.join('').replace(/\W+/g, '-')}.json`);
  if (existsSync(path)) return path;
  const file = openSync(path, 'w');
  execFileSync(process.execPath, [fileURLToPath(new URL('make-trace.mjs', import.meta.url)), ...flags], {
    stdio: ['ignore', file, 'inherit'],
  });
  closeSync(file);
  return path;
}

/** Starts the built server, by default with an empty store. */
export async function startApp(args = [], data = mkdtempSync(join(scratch, 'data-'))) {
  const child = spawn(process.execPath, [COMMAND, ...args, '--port', '0', '--grpc-port', '0', '--no-open', '--data', data], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => child.kill());
  const [address] = /http:\/\/\S+/.exec(String(await once(child.stdout, 'data')));
  return { address, origin: new URL(address).origin, data, pid: child.pid, stop: () => (child.kill(), once(child, 'exit')) };
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

let written = 0;
export function writeScratch(content) {
  const path = join(scratch, `${++written}.json`);
  writeFileSync(path, content);
  return path;
}

/** Loads a TypeScript module of the project's tests. */
export const importSource = async (path) => (await runnerImport(fileURLToPath(new URL(`../${path}`, import.meta.url)))).module;

export const timeCommand = (...args) =>
  timed(() => {
    // 1 is a finding, such as two runs that differ.
    if (spawnSync(process.execPath, [COMMAND, ...args], { stdio: ['ignore', 'ignore', 'inherit'] }).status > 1)
      throw new Error(`hopscope ${args.join(' ')} failed.`);
  });
