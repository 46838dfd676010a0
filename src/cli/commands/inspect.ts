import type { Command } from 'commander';
import type { InspectOptions } from '../inspect';

export function inspectCommand(program: Command): void {
  program
    .command('inspect')
    .description('print what the app would show')
    .argument('<inputs...>', 'trace files, folders, addresses, or - for standard input')
    .option('--json', 'print the full report as JSON')
    .action(async (inputs: string[], options: InspectOptions) => (await import('../inspect')).inspect(inputs, options));
}
