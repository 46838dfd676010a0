import { Option, type Command } from 'commander';
import type { RunOptions } from '../run';
import { dataOption, failOnOption, redactOption } from './options';

const MORE_HELP = `
The program keeps its own output and exit code. Hopscope writes only to standard error.

Examples:
  hopscope run -- python app.py
  hopscope run --fail-on any -- uv run pytest`;

export function runCommand(program: Command): void {
  program
    .command('run')
    .description('run a program with tracing on, store its runs, and print their answers, detections and links')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .passThroughOptions()
    .option('--open', 'show the last run in a browser, and start Hopscope for that if it is not running')
    .addOption(failOnOption())
    .addOption(dataOption())
    .addOption(new Option('--to <address>', 'store the runs in the Hopscope at this address').conflicts(['data', 'redact']))
    .addOption(redactOption())
    .addHelpText('after', MORE_HELP)
    .action(async (command: string[], options: RunOptions) => (await import('../run')).run(command, options));
}
