import { InvalidArgumentError, type Command } from 'commander';
import type { ServeOptions } from '../serve';
import { sourceOptions } from './source-options';
import { storeOptions } from './store-options';

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

export function serveCommand(program: Command): void {
  program
    .argument('[inputs...]', 'trace files, folders, addresses, backends’ links or trace ids to open')
    .option('--port <number>', 'the port to listen on (default: 4318, or a free one)', port)
    .option('--host <address>', 'the address to listen on; any but loopback asks for an access token', '127.0.0.1')
    .option('--no-open', 'do not open a browser')
    .action(async (inputs: string[], options: ServeOptions) => (await import('../serve')).serve(inputs, options));
  sourceOptions(program);
  storeOptions(program);
}
