#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { failureOf } from '../trace/input-error';
import { diffCommand } from './commands/diff';
import { exportCommand } from './commands/export';
import { inspectCommand } from './commands/inspect';
import { originCommand } from './commands/origin';
import { runCommand } from './commands/run';
import { runsCommand } from './commands/runs';
import { serveCommand } from './commands/serve';
import { transcriptCommand } from './commands/transcript';
import { printError, redactOutputWith } from './terminal';

/** The input could not be read, or the command was not understood. */
const EXIT_UNREADABLE = 2;

/** A pattern may spell out a secret, and both Commander and the RegExp parser quote one that they refuse. */
const withoutPattern = (message: string) =>
  message.includes('--redact <pattern>')
    ? message.replace(/ argument '.*' is invalid\.(?: Invalid regular expression: \/.*\/:)?/s, ' is invalid.')
    : message;

const program = new Command('hopscope')
  .description('View traces of multi-agent LLM runs. With no command, opens the app and receives OpenTelemetry spans.')
  .version(version)
  .addHelpText('afterAll', `\nExits with ${EXIT_UNREADABLE} when an input cannot be read or the command is not understood.`)
  .showHelpAfterError('Add --help to see the options.')
  .configureOutput({ outputError: (text) => printError(withoutPattern(text).trimEnd()) })
  .hook('preAction', (_, command) => redactOutputWith(command.opts<{ redact?: string[] }>().redact))
  .exitOverride()
  .enablePositionalOptions();

// These only declare arguments and options. A command's code loads when it is run.
for (const declare of [
  serveCommand,
  runCommand,
  runsCommand,
  inspectCommand,
  transcriptCommand,
  originCommand,
  diffCommand,
  exportCommand,
])
  declare(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT_UNREADABLE),
);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT_UNREADABLE);
  const { cause, nextStep } = failureOf(error);
  printError(`${cause}\n${nextStep}`);
  process.exit(EXIT_UNREADABLE);
}
