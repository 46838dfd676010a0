import type { OriginReport, StepReport } from '../api/origin-report';
import { nearestLead } from '../api/origin-wording';
import { chooseScopes } from '../compare/scopes';
import { open } from '../inputs/api';
import type { SourceOptions } from '../inputs/options';
import { excerpt, listed, plural } from '../trace/wording';
import { section } from './layout';
import { commandRedactor, onProgress, print, printError } from './terminal';

export interface OriginOptions extends SourceOptions {
  span?: string;
  run?: string;
  json?: boolean;
}

const EXIT_NOT_FOUND = 1;

const name = (text: string) => excerpt(text, 80);

function stepLines({ summary, spanId, run, inferred, excerpt: text }: StepReport): string[] {
  const notes = [`span ${name(spanId)}`, run && `in the earlier run ${name(run)}`, inferred && 'inferred'].filter(Boolean);
  return [`${excerpt(summary)} (${notes.join(', ')})`, ...(text ? [`  > ${excerpt(text, 600)}`] : [])];
}

function originText(origin: OriginReport): string {
  const { summary, reason, path, omittedSteps, nearest, values, others, keptBy, seenBy, droppedAt } = origin;
  return [
    excerpt(summary, 1200),
    ...(reason ? [reason] : []),
    ...(nearest ? [`${nearestLead(origin.text)} “${name(nearest.text)}”.`] : []),
    ...values.map((value) => `In it, ${excerpt(value.summary, 400)}`),
    ...section('Path', [
      ...path.flatMap(stepLines),
      ...(omittedSteps > 0 ? [`${plural(omittedSteps, 'step')} in the middle are left out.`] : []),
    ]),
    ...section(`Path of “${name(nearest?.text ?? '')}”`, nearest?.path.flatMap(stepLines) ?? []),
    ...section('Left it in the state', keptBy.flatMap(stepLines)),
    ...section('Other sources', others.flatMap(stepLines)),
    ...section('In the prompts of', seenBy.length > 0 ? [listed(seenBy.map(name), Infinity)] : []),
    ...section(
      'Not handed on, in these words',
      droppedAt.flatMap(({ from, to, spanId, brief }) => [
        `${name(from)} → ${name(to)} (span ${name(spanId)})`,
        ...(brief ? [`  > ${brief}`] : []),
      ]),
    ),
  ].join('\n');
}

export async function printOrigin(input: string, text: string, options: OriginOptions): Promise<void> {
  const runs = await open(input, { ...options, onProgress, redactor: commandRedactor() });
  const chosen = new Set(chooseScopes(input, runs, options.run, options.span).map(({ analysis }) => analysis));
  for (const run of runs.filter(({ analysis }) => chosen.has(analysis)).reverse()) {
    const origin = await run.origin(text, { span: options.span });
    if (origin) return print(options.json ? JSON.stringify(origin, null, 2) : originText(origin));
  }
  process.exitCode = EXIT_NOT_FOUND;
  printError(
    `${chosen.size > 1 ? 'No run holds' : 'The run does not hold'} “${text}”. Values are matched whole, and phrases by their words.`,
  );
}
