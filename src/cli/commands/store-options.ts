import type { Command } from 'commander';

export interface StoreOptions {
  data?: string;
}

export function storeOptions(program: Command): void {
  program.option('--data <folder>', 'reserved for stored runs; nothing is written to it');
}
