import { InvalidArgumentError, Option, type Command } from 'commander';

export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

export interface StoreOptions {
  grpcPort?: number;
  redact?: string[];
  /** In milliseconds. */
  keepPayloads?: number;
  sampleHealthy?: number;
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function period(text: string): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? [];
  if (!unit) throw new InvalidArgumentError('Give a number and a unit, such as 30m, 12h or 7d.');
  return Number(count) * UNIT_MS[unit]!;
}

function share(text: string): number {
  if (!/^(?:0|1|0?\.\d+|1\.0+)$/.test(text)) throw new InvalidArgumentError('Give a number from 0 to 1, such as 0.1.');
  return Number(text);
}

export function pattern(text: string, earlier: string[] = []): string[] {
  let matchesNothing;
  try {
    matchesNothing = new RegExp(text).test('');
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
  if (matchesNothing) throw new InvalidArgumentError('The pattern matches empty text, so it would match everywhere.');
  return [...earlier, text];
}

export function storeOptions(program: Command): void {
  program
    .option('--grpc-port <number>', 'the port for OTLP/gRPC (default: 4317, or a free one)', portNumber)
    .addOption(redactOption())
    .option('--keep-payloads <period>', 'remove payloads this long after a run’s last span, such as 7d (default: never)', period)
    .option(
      '--sample-healthy <share>',
      'keep only this share of new healthy runs, such as 0.1, and every failed or flagged one',
      share,
    );
}

export const redactOption = (): Option =>
  new Option('--redact <pattern>', 'also redact text that matches this regular expression (repeatable)').argParser(pattern);

export const dataOption = (): Option =>
  new Option('--data <folder>', 'where received runs are stored (default: your user data folder)');

export const failOnOption = (): Option =>
  new Option(
    '--fail-on <types>',
    'exit with 1 if a detection of one of these comma-separated types, or "any", is present',
  ).argParser((types, earlier?: string) => (earlier === undefined ? types : `${earlier},${types}`));

export function sourceOptions(command: Command): void {
  command
    .addOption(new Option('--config <file>', 'a JSON file that names backends and payload stores').env('HOPSCOPE_CONFIG'))
    .addOption(dataOption())
    .option(
      '--source <type=address>',
      'a backend to read, such as jaeger=http://localhost:16686 (repeatable)',
      (flag: string, earlier: string[] = []) => [...earlier, flag],
    );
}
