import type { Command } from 'commander';
import type { OriginOptions } from '../origin';
import { redactOption, sourceOptions } from './options';

export function originCommand(program: Command): void {
  const command = program
    .command('origin')
    .description('trace a value or a phrase back to its source; exit 1 when the run does not hold it')
    .argument('<input>', 'a trace file, folder, address, backend’s link or trace id, or - for standard input')
    .argument('<text>', 'the value or phrase (after --, if it begins with a dash)')
    .option('--span <span id>', 'start at this span (default: the answer, else the text’s last place)')
    .option('--run <trace id>', 'the run to search, where the input holds several (default: the last that holds the text)')
    .option('--json', 'print the origin as JSON')
    .addOption(redactOption())
    .addHelpText('after', '\nExample:\n  hopscope origin trace.json 1.84M')
    .action(async (input: string, text: string, options: OriginOptions) =>
      (await import('../origin')).printOrigin(input, text, options),
    );
  sourceOptions(command);
}
