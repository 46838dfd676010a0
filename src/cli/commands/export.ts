import type { Command } from 'commander';
import { FILE_TYPES } from '../../export/file-types';
import type { ExportOptions } from '../export';
import { redactOption, sourceOptions } from './options';

const ENDINGS = Object.entries(FILE_TYPES).map(([ending, about]) => `  .${ending.padEnd(6)}${about}`);

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a run as one file to share, with credentials redacted')
    .argument('<inputs...>', 'trace files, folders, addresses, backends’ links, trace ids, or - for standard input')
    .requiredOption('-o, --output <file>', 'the file to write; its ending chooses the format')
    .option('--no-payloads', 'leave out prompts, replies, tool arguments and results')
    .option('--no-notes', 'leave out notes and verdicts')
    .option('--run <trace id>', 'export only this run of the inputs')
    .option('--span <id>', 'the span that the page opens on')
    .addOption(redactOption())
    .addHelpText('after', `\nFormats:\n${ENDINGS.join('\n')}\n\nExample:\n  hopscope export trace.json -o run.html --no-payloads`)
    .action(async (inputs: string[], options: ExportOptions) => (await import('../export')).exportRuns(inputs, options));
  sourceOptions(command);
}
