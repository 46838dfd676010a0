import type { OriginReport, StepReport } from '../api/origin-report';
import { ACTS, originHeadline } from '../api/origin-wording';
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

function stepLines({ agent, act, by, spanId, run, inferred, excerpt: text }: StepReport): string[] {
  const notes = [`span ${name(spanId)}`, run && `in the earlier run ${name(run)}`, inferred && 'inferred'].filter(Boolean);
  return [`${name(ACTS[act](agent, by))} (${notes.join(', ')})`, `  > ${excerpt(text, 600)}`];
}

function originText(origin: OriginReport): string {
  const { text, source, reason, path, omittedSteps, nearest, others, seenBy, droppedAt } = origin;
  return [
    `“${name(text)}” ${excerpt(originHeadline(source, path[0]!), 300)}`,
    ...(reason ? [reason] : []),
    ...(source === 'model'
      ? [`It is in nothing that this call was given.${nearest ? ` The closest value there is “${name(nearest.text)}”.` : ''}`]
      : []),
    ...section('Path', [
      ...path.flatMap(stepLines),
      ...(omittedSteps > 0 ? [`${plural(omittedSteps, 'step')} in the middle are left out.`] : []),
    ]),
    ...section(`Path of “${name(nearest?.text ?? '')}”`, nearest?.path.flatMap(stepLines) ?? []),
    ...section('Other sources', others.flatMap(stepLines)),
    ...section('In the prompts of', seenBy.length > 0 ? [listed(seenBy.map(name), Infinity)] : []),
    ...section(
      'Not handed on',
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
