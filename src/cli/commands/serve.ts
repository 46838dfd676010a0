import { InvalidArgumentError, type Command } from 'commander';
import type { ServeOptions } from '../serve';
import { storeOptions } from './store-options';

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

export function serveCommand(program: Command): void {
  program
    .argument('[inputs...]', 'trace files, folders or addresses to open')
    .option('--port <number>', 'the port to listen on (default: 4318, or a free one)', port)
    .option('--no-open', 'do not open a browser')
    .action(async (inputs: string[], options: ServeOptions) => (await import('../serve')).serve(inputs, options));
  storeOptions(program);
}
