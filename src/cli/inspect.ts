import { readFile } from 'node:fs/promises';
import { DETECTION_TYPES } from '../analysis/diagnosis/detection';
import type { Report } from '../api/report';
import { open } from '../inputs/api';
import type { SourceOptions } from '../inputs/options';
import { JUDGED_TYPES } from '../judge/judged-types';
import { InputError } from '../trace/input-error';
import { plural } from '../trace/wording';
import type { ModelOptions } from './commands/model-options';
import { summaryText, type SummaryOptions } from './summary';
import { commandRedactor, onProgress, print, printError, showProgress } from './terminal';

export interface InspectOptions extends ModelOptions, SourceOptions, SummaryOptions {
  judge?: boolean;
  json?: boolean;
  failOn?: string;
  prices?: string;
  agentAttribute?: string;
  conversation?: string;
}

const EXIT_DETECTED = 1;

/** A misspelt type would let every run pass, so it is refused. */
function failingTypes(list: string, isJudged?: boolean): Set<string> {
  const types = list.split(',').map((type) => type.trim());
  const known: readonly string[] = ['any', ...DETECTION_TYPES, ...(isJudged ? JUDGED_TYPES : [])];
  const unknown = types.find((type) => !known.includes(type));
  if (unknown !== undefined)
    throw new InputError(`“${unknown}” is not a type of detection.`, `--fail-on takes ${known.join(', ')}.`);
  return new Set(types);
}

async function readPrices(path: string): Promise<string> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    throw new InputError(`The prices could not be read: ${(error as Error).message}.`, 'Check the path after --prices.');
  }
}

export async function inspect(names: string[], options: InspectOptions): Promise<void> {
  const failOn = options.failOn === undefined ? undefined : failingTypes(options.failOn, options.judge);
  const prices = options.prices === undefined ? undefined : await readPrices(options.prices);
  const runs = await open(names, { ...options, prices, onProgress, redactor: commandRedactor() });
  showProgress(`Analysing ${plural(runs.length, 'run')}…`);
  const report: Report = { runs: [] };
  for (const run of runs) report.runs.push(await run.report());
  if (options.judge) report.runs = await (await import('./judge')).judged(runs, report.runs, options);
  const detected = report.runs.flatMap(({ detections }) => detections.map(({ type }) => type));
  const failing = new Set(detected.filter((type) => failOn?.has('any') || failOn?.has(type)));
  if (failing.size > 0) process.exitCode ??= EXIT_DETECTED;
  print(options.json ? JSON.stringify(report, null, 2) : summaryText(report, options));
  if (failing.size > 0) printError(`Detected: ${[...failing].join(', ')}.`);
}
