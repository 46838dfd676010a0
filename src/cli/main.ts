#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { failureOf } from '../trace/input-error';
import type { InspectOptions } from './inspect';
import type { ServeOptions } from './serve';
import { printError } from './terminal';

/** The input could not be read, or the command was not understood. */
const EXIT_UNREADABLE = 2;

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

// Each command's code loads only when it is run.
const program = new Command('hopscope')
  .description('View traces of multi-agent LLM runs.')
  .version(version)
  .exitOverride()
  .enablePositionalOptions()
  .argument('[inputs...]', 'trace files, folders or addresses to open')
  .option('--port <number>', 'the port to listen on (default: 4318, or a free one)', port)
  .option('--no-open', 'do not open a browser')
  .option('--data <folder>', 'reserved for stored runs; nothing is written to it')
  .action(async (inputs: string[], options: ServeOptions) => (await import('./serve')).serve(inputs, options));

program
  .command('inspect')
  .description('print what the app would show')
  .argument('<inputs...>', 'trace files, folders, addresses, or - for standard input')
  .option('--json', 'print the full report as JSON')
  .action(async (inputs: string[], options: InspectOptions) => (await import('./inspect')).inspect(inputs, options));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT_UNREADABLE));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT_UNREADABLE);
  const { cause, nextStep } = failureOf(error);
  printError(`${cause}\n${nextStep}`);
  process.exit(EXIT_UNREADABLE);
}
