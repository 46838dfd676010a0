import type { Command } from 'commander';
import type { InspectOptions } from '../inspect';
import { modelOptions } from './model-options';
import { failOnOption, redactOption, sourceOptions } from './options';

export function inspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('print a run’s agents, hand-offs, usage and detections')
    .argument('<inputs...>', 'trace files, folders, addresses, backends’ links, trace ids, or - for standard input')
    .option('--json', 'print the full report as JSON')
    .option('--verbose', 'add each detection’s MAST failure mode, and the attributes that the trace lacks')
    .addOption(failOnOption())
    .option('--prices <file>', 'a JSON file of prices, which override the built-in ones')
    .option('--agent-attribute <key>', 'the span or resource attribute that names agents')
    .option('--conversation <id>', 'join the traces of this conversation into one run')
    .option('--judge', 'send the run’s text to the configured model, and add its verdicts and scores')
    .addOption(redactOption())
    .addHelpText('after', '\nExample:\n  hopscope inspect trace.json --fail-on any')
    .action(async (inputs: string[], options: InspectOptions) => (await import('../inspect')).inspect(inputs, options));
  sourceOptions(command);
  modelOptions(command);
}
