import type { Command } from 'commander';
import type { TranscriptOptions } from '../transcript';
import { redactOption, sourceOptions } from './options';

export function transcriptCommand(program: Command): void {
  const command = program
    .command('transcript')
    .description('print a run as one conversation across its agents, in Markdown, each message once')
    .argument('<input>', 'a trace file, folder, address, backend’s link or trace id, or - for standard input')
    .option('--run <trace id>', 'only this run (default: every run, with the runs of one conversation joined)')
    .option('--json', 'print the transcript as JSON')
    .addOption(redactOption())
    .addHelpText('after', '\nExample:\n  hopscope transcript trace.json > transcript.md')
    .action(async (input: string, options: TranscriptOptions) => (await import('../transcript')).printTranscript(input, options));
  sourceOptions(command);
}
