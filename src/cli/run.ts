import { fileURLToPath } from 'node:url';
import { ownStore, storeBehind } from '../launch/destination';
import { launchEnvironment } from '../launch/environment';
import { runProgram } from '../launch/program';
import { startReceiver } from '../launch/receiver';
import { findRunning, runningAt, USUAL_ORIGIN } from '../launch/running';
import { dataFolder } from '../store/disk';
import { failureOf } from '../trace/input-error';
import { failingTypes, failOn } from './fail-on';
import type { Printed } from './launched-runs';
import { printError } from './terminal';

export interface RunOptions {
  open?: boolean;
  failOn?: string;
  data?: string;
  to?: string;
  redact?: string[];
}

// Every chunk of the built command lies in dist/cli/.
const BOOT_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../../python/src/hopscope/_boot', import.meta.url));

const NOTHING_RECORDED =
  'No run was recorded. A Python program needs one of the frameworks in docs/python.md, or OpenTelemetry. Any other must export with OpenTelemetry before it exits.';

const tell = (message: string) => printError(`hopscope: ${message}`);

const shellWord = (text: string) => (/^[\w./:@\\-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

export async function run(command: string[], options: RunOptions): Promise<void> {
  const { data, redact, to } = options;
  const failing = failingTypes(options.failOn);
  const folder = dataFolder(data);
  const running = await (to ? runningAt(to) : findRunning(folder, Boolean(data ?? redact)));
  // A server applies only its own patterns.
  const destination = running && !redact ? storeBehind(running) : ownStore({ folder, redact }, tell);
  const linkTo = (id: string) => `${running?.origin ?? USUAL_ORIGIN}/?id=${encodeURIComponent(id)}`;

  const receiver = await startReceiver(destination, tell);
  const environment = launchEnvironment(process.env, receiver.origin, BOOT_FOLDER);
  // It loads while the program runs.
  const printing = import('./launched-runs');
  process.exitCode = await runProgram(command, environment).finally(receiver.close);

  let printed: Printed;
  try {
    printed = await (await printing).printRuns([...receiver.traceIds], destination, linkTo);
  } catch (error) {
    // The program's own verdict stands, unless a check was asked for and could not be made.
    if (failing.size > 0 && !process.exitCode) throw error;
    const { cause, nextStep } = failureOf(error);
    return tell(`${cause} ${nextStep}`);
  } finally {
    await destination.close();
  }

  const { lastId, detections } = printed;
  if (!lastId) return tell(receiver.hasWarned() ? 'No run was recorded, for the reason above.' : NOTHING_RECORDED);
  const start = data ? `hopscope --data ${shellWord(folder)}` : 'hopscope';
  if (!running && !options.open) printError(`\nThe links open while Hopscope runs. Start it with: ${start}`);
  failOn(failing, detections);
  if (!options.open) return;
  const { openInBrowser, serve } = await import('./serve');
  await (running ? openInBrowser(linkTo(lastId)) : serve([lastId], { host: '127.0.0.1', open: true, data, redact }));
}
