import { DETECTION_TYPES } from '../analysis/diagnosis/detection';
import type { RunReport } from '../api/report';
import { JUDGED_TYPES } from '../judge/judged-types';
import { InputError } from '../trace/input-error';
import { printError } from './terminal';

const EXIT_DETECTED = 1;

/** The types that `--fail-on` names. A misspelt one would let every run pass, so it is refused. */
export function failingTypes(list: string | undefined, isJudged?: boolean): Set<string> {
  const types = list?.split(',').map((type) => type.trim()) ?? [];
  const known: readonly string[] = ['any', ...DETECTION_TYPES, ...(isJudged ? JUDGED_TYPES : [])];
  const unknown = types.find((type) => !known.includes(type));
  if (unknown !== undefined)
    throw new InputError(`“${unknown}” is not a type of detection.`, `--fail-on takes ${known.join(', ')}.`);
  return new Set(types);
}

/** An exit code that already tells of a failure stays. */
export function failOn(types: ReadonlySet<string>, detections: RunReport['detections']): void {
  const failing = new Set(detections.map(({ type }) => type).filter((type) => types.has('any') || types.has(type)));
  if (failing.size === 0) return;
  process.exitCode ||= EXIT_DETECTED;
  printError(`Detected: ${[...failing].join(', ')}.`);
}
