import { InvalidArgumentError, type Command } from 'commander';
import {
  DEFAULT_TIMEOUT_SECONDS,
  MAX_TIMEOUT_SECONDS,
  resolveEndpoint,
  type Endpoint,
  type ModelSettings,
} from '../../server/model/endpoint';
import type { Catalog } from '../../sources/catalog';

export interface ModelOptions {
  modelUrl?: string;
  model?: string;
  modelKeyEnv?: string;
  modelTimeout?: number;
  redact?: string[];
}

function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= MAX_TIMEOUT_SECONDS))
    throw new InvalidArgumentError(`Give a number of seconds, up to ${MAX_TIMEOUT_SECONDS}.`);
  return Number(text);
}

export function modelOptions(command: Command): void {
  command
    .option('--model-url <address>', 'an OpenAI-compatible API for replays and the judge, such as http://localhost:11434/v1')
    .option('--model <name>', 'the model that judges')
    .option('--model-key-env <variable>', 'the environment variable that holds that API’s key')
    .option('--model-timeout <seconds>', `how long a model call may take (default: ${DEFAULT_TIMEOUT_SECONDS})`, seconds);
}

/** Flags win over the config file. A key that the file names for one address is never sent to another. */
export function endpointOf(
  flags: ModelOptions,
  { model: configured = {} }: Catalog & { model?: ModelSettings },
): Endpoint | undefined {
  const file = flags.modelUrl === undefined || flags.modelUrl === configured.url ? configured : {};
  return resolveEndpoint(
    {
      url: flags.modelUrl ?? file.url,
      name: flags.model ?? file.name,
      keyEnv: flags.modelKeyEnv ?? file.keyEnv,
      timeoutSeconds: flags.modelTimeout ?? file.timeoutSeconds,
      redact: flags.redact,
    },
    process.env,
  );
}
