// What `hopscope run` prints once the program has ended.
import type { RunReport } from '../api/report';
import { open } from '../inputs/api';
import type { Destination } from '../launch/destination';
import { plural } from '../trace/wording';
import { briefText } from './summary';
import { commandRedactor, printError } from './terminal';

/** A server or a test suite may make more runs than fit in memory. */
const TRACES_AT_ONCE = 50;
const MAX_PLAIN_TRACES = 10;

async function* reportsOf(traceIds: string[], destination: Destination): AsyncGenerator<RunReport> {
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

/** Frameworks also trace their own start-up, and a server each of its requests. */
const isWorthPrinting = ({ answer, goal, agents, usage, detections, status }: RunReport) =>
  Boolean(answer ?? goal) ||
  agents.some(({ turns }) => turns > 0) ||
  usage.outputTokens > 0 ||
  detections.length > 0 ||
  status === 'failed';

/** Only here is it known that nothing more is to come. */
const ended = (report: RunReport): RunReport =>
  report.status === 'running' ? { ...report, status: 'incomplete', noAnswer: 'The program ended before the run did.' } : report;

export interface Printed {
  lastId?: string;
  detections: RunReport['detections'];
}

export async function printRuns(traceIds: string[], destination: Destination, linkTo: (id: string) => string): Promise<Printed> {
  const printed: Printed = { detections: [] };
  const plain: RunReport[] = [];
  let [shown, all] = [0, 0];
  function print(report: RunReport) {
    printed.lastId = report.traceIds[0]!;
    printed.detections.push(...report.detections);
    printError(`\n── Hopscope: run ${++shown} ──\n${briefText(ended(report))}\n\n${linkTo(printed.lastId)}`);
  }
  for await (const report of reportsOf(traceIds, destination)) {
    all++;
    if (isWorthPrinting(report)) print(report);
    else if (plain.length < MAX_PLAIN_TRACES) plain.push(report);
  }
  if (shown === 0) plain.forEach(print);
  if (all > shown) printError(`\nAlso stored: ${plural(all - shown, 'other trace')} with no agent’s work.`);
  return printed;
}
