import { readFile } from 'node:fs/promises';
import type { Report } from '../api/report';
import { open } from '../inputs/api';
import type { SourceOptions } from '../inputs/options';
import { InputError } from '../trace/input-error';
import { plural } from '../trace/wording';
import type { ModelOptions } from './commands/model-options';
import { failingTypes, failOn } from './fail-on';
import { summaryText, type SummaryOptions } from './summary';
import { commandRedactor, onProgress, print, showProgress } from './terminal';

export interface InspectOptions extends ModelOptions, SourceOptions, SummaryOptions {
  judge?: boolean;
  json?: boolean;
  failOn?: string;
  prices?: string;
  agentAttribute?: string;
  conversation?: string;
}

async function readPrices(path: string): Promise<string> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    throw new InputError(`The prices could not be read: ${(error as Error).message}.`, 'Check the path after --prices.');
  }
}

export async function inspect(names: string[], options: InspectOptions): Promise<void> {
  const failing = failingTypes(options.failOn, options.judge);
  const prices = options.prices === undefined ? undefined : await readPrices(options.prices);
  const runs = await open(names, { ...options, prices, onProgress, redactor: commandRedactor() });
  showProgress(`Analysing ${plural(runs.length, 'run')}…`);
  const report: Report = { runs: [] };
  for (const run of runs) report.runs.push(await run.report());
  if (options.judge) report.runs = await (await import('./judge')).judged(runs, report.runs, options);
  print(options.json ? JSON.stringify(report, null, 2) : summaryText(report, options));
  failOn(
    failing,
    report.runs.flatMap(({ detections }) => detections),
  );
}
