import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const COMMAND = resolve('dist/cli/main.js');

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'hopscope-test-'));

/** Runs the built command to its end. */
export async function hopscope(args, { input = '', env = {} } = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], { env: { ...process.env, ...env } });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { stdout, stderr, code };
}

/** The links that `hopscope run` has printed. */
export const linksIn = (output) => (output.match(/^http:\S+$/gm) ?? []).map((link) => new URL(link));

/** Starts the built server on a free port, by default with a data folder of its own. */
export async function startServer(args = [], env = {}, data = scratchFolder()) {
  const child = spawn(process.execPath, [COMMAND, '--port', '0', '--grpc-port', '0', '--no-open', '--data', data, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  /** Resolves once what the server has printed matches. */
  async function printed(pattern) {
    const failed = () => exited.then(([code]) => Promise.reject(new Error(`hopscope exited with ${code}`)));
    while (!pattern.test(output)) await Promise.race([once(child.stdout, 'data'), failed()]);
    return pattern.exec(output);
  }
  const [address] = await printed(/http:\/\/\S+(?=\s)/);
  async function stop() {
    child.kill();
    await exited;
    rmSync(data, { recursive: true, force: true });
  }
  return { address, origin: new URL(address).origin, child, data, printed, output: () => output, stop };
}
