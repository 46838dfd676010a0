import { fileURLToPath } from 'node:url';
import type { RunReport } from '../api/report';
import { ownStore, storeBehind, type Destination } from '../launch/destination';
import { launchEnvironment } from '../launch/environment';
import { runProgram } from '../launch/program';
import { startReceiver } from '../launch/receiver';
import { findRunning, runningAt, USUAL_ORIGIN } from '../launch/running';
import { dataFolder } from '../store/disk';
import { failureOf } from '../trace/input-error';
import { plural } from '../trace/wording';
import { failingTypes, failOn } from './fail-on';
import { briefText } from './summary';
import { commandRedactor, printError } from './terminal';

export interface RunOptions {
  open?: boolean;
  failOn?: string;
  data?: string;
  to?: string;
  redact?: string[];
}

// Every chunk of the built command lies in dist/cli/.
const BOOT_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../../python/src/hopscope/_boot', import.meta.url));
/** A server or a test suite may make more runs than fit in memory. */
const TRACES_AT_ONCE = 50;

const NOTHING_RECORDED =
  'No run was recorded. A Python program needs one of the frameworks in docs/python.md, or OpenTelemetry. Any other must export with OpenTelemetry before it exits.';

const tell = (message: string) => printError(`hopscope: ${message}`);

async function* reportsOf(traceIds: string[], destination: Destination): AsyncGenerator<RunReport> {
  const { open } = await import('../inputs/api');
  const seen = new Set<string>();
  for (let at = 0; at < traceIds.length; at += TRACES_AT_ONCE) {
    const spans = await destination.read(traceIds.slice(at, at + TRACES_AT_ONCE).filter((id) => !seen.has(id)));
    for (const run of spans.length > 0 ? await open(spans, { redactor: commandRedactor() }) : []) {
      const report = await run.report();
      for (const id of report.traceIds) seen.add(id);
      yield report;
    }
  }
}

/** Frameworks also trace their own start-up. */
const isAgentRun = ({ answer, goal, agents, usage, detections, status }: RunReport) =>
  Boolean(answer ?? goal) ||
  agents.some(({ turns }) => turns > 0) ||
  usage.outputTokens > 0 ||
  detections.length > 0 ||
  status === 'failed';

/** Gives the id of the last run that it printed, and the detections of all. */
async function printRuns(reports: AsyncIterable<RunReport>, linkTo: (id: string) => string) {
  const detections: RunReport['detections'] = [];
  const printed: string[] = [];
  const others: RunReport[] = [];
  function print(report: RunReport) {
    printed.push(report.traceIds[0]!);
    detections.push(...report.detections);
    printError(`\n── Hopscope: run ${printed.length} ──\n${briefText(report)}\n\n${linkTo(report.traceIds[0]!)}`);
  }
  for await (const report of reports)
    if (isAgentRun(report)) print(report);
    else others.push(report);
  if (printed.length === 0) others.splice(0, TRACES_AT_ONCE).forEach(print);
  if (others.length > 0)
    printError(
      `\n${plural(others.length, 'other trace')} with no agent’s work ${others.length === 1 ? 'was' : 'were'} stored too.`,
    );
  return { lastId: printed.at(-1), detections };
}

export async function run(command: string[], options: RunOptions): Promise<void> {
  const { data, redact, to } = options;
  const failing = failingTypes(options.failOn);
  const folder = dataFolder(data);
  const running = await (to ? runningAt(to) : findRunning(folder, Boolean(data ?? redact)));
  // A server applies only its own patterns.
  const destination = running && !redact ? storeBehind(running) : ownStore({ folder, redact }, tell);
  const linkTo = (id: string) => `${running?.origin ?? USUAL_ORIGIN}/?id=${encodeURIComponent(id)}`;

  const receiver = await startReceiver(destination, tell);
  const exitCode = await runProgram(command, launchEnvironment(process.env, receiver.origin, BOOT_FOLDER)).finally(
    receiver.close,
  );
  process.exitCode = exitCode;
  const { lastId, detections } = await printRuns(reportsOf([...receiver.traceIds], destination), linkTo)
    .finally(destination.close)
    .catch((error: unknown) => {
      // The program's own verdict stands, unless a check was asked for and could not be made.
      if (failing.size > 0 && exitCode === 0) throw error;
      tell(Object.values(failureOf(error)).join(' '));
      return process.exit();
    });

  if (lastId === undefined)
    return tell(receiver.warnings.size > 0 ? 'No run was recorded, for the reason above.' : NOTHING_RECORDED);
  if (!running && !options.open)
    printError(`\nThe links open while Hopscope runs. Start it with: hopscope${data ? ` --data ${shellWord(folder)}` : ''}`);
  failOn(failing, detections);
  if (!options.open) return;
  const { openInBrowser, serve } = await import('./serve');
  await (running ? openInBrowser(linkTo(lastId)) : serve([lastId], { host: '127.0.0.1', open: true, data, redact }));
}

const shellWord = (text: string) => (/^[\w./:@\\-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);
