import { diffReport } from '../engine/compare/diff-report';
import { chooseScopes } from '../engine/compare/scopes';
import { Session } from '../engine/session';
import { InputError } from '../trace/input-error';
import type { SourceOptions } from './commands/source-options';
import { diffText } from './diff-text';
import { resolveInputs } from './inputs';
import { readWithProgress } from './progress';
import { print, printError } from './terminal';

const EXIT_DIFFERENT = 1;

export interface DiffOptions extends SourceOptions {
  json?: boolean;
  runA?: string;
  runB?: string;
  spanA?: string;
  spanB?: string;
}

async function read(name: string, options: SourceOptions): Promise<Session> {
  const session = new Session();
  await readWithProgress(session, await resolveInputs([name], options));
  // A file that was cut short may be why the runs differ, or why they seem not to.
  for (const { message } of session.notices) printError(`Notice: ${message}`);
  return session;
}

export async function diff(nameA: string, nameB: string, options: DiffOptions): Promise<void> {
  const { runA, runB, spanA, spanB } = options;
  if (!spanA !== !spanB) throw new InputError('A span can only be compared with a span.', 'Give both --span-a and --span-b.');
  const a = await read(nameA, options);
  const b = nameA === nameB ? a : await read(nameB, options);
  const report = await diffReport(chooseScopes(nameA, a.runs(), runA, spanA), chooseScopes(nameB, b.runs(), runB, spanB));
  if (!report.agree) process.exitCode = EXIT_DIFFERENT;
  print(options.json ? JSON.stringify(report, null, 2) : diffText(report));
}
