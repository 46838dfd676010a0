import { fileURLToPath } from 'node:url';
import open from 'open';
import { givenFilePath } from '../server/given-file';
import { accessRule } from '../server/guard';
import { createApp, listen } from '../server/server';
import { startServices } from '../server/services';
import { ALL_FILES } from '../sources/served-files';
import type { Download } from '../sources/source';
import { InputError } from '../trace/input-error';
import type { StoreOptions } from './commands/store-options';
import { resolveInputs } from './inputs';
import { print, printError } from './terminal';

export interface ServeOptions extends StoreOptions {
  port?: number;
  open: boolean;
}

const DEFAULT_PORT = 4318;
// Every chunk of the built command lies in dist/cli/, beside dist/app/.
const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url));

function firstPage(inputs: readonly Download[]): string {
  if (inputs.length === 0) return '';
  return inputs.length === 1
    ? `?url=${encodeURIComponent(givenFilePath(0, inputs[0]!)).replaceAll('%2F', '/')}`
    : `?files=${ALL_FILES}`;
}

export async function serve(names: string[], options: ServeOptions): Promise<void> {
  if (names.includes('-'))
    throw new InputError(
      'Standard input can be read only once, so it cannot be served.',
      'Save it to a file, or use hopscope inspect -.',
    );
  const inputs = await resolveInputs(names);
  const host = '127.0.0.1';
  const services = await startServices({ ...options, host, inputs });
  const app = createApp({ appFolder: APP_FOLDER, inputs, routes: services.routes });
  const { server, port } = await listen(app, host, options.port ?? DEFAULT_PORT).catch((error: NodeJS.ErrnoException) => {
    if (options.port === undefined) return listen(app, host, 0);
    throw new InputError(
      `Port ${options.port} ${error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${error.code})`}.`,
      'Choose another with --port, or leave the option out.',
    );
  });
  const address = `http://127.0.0.1:${port}/${firstPage(inputs)}`;
  print(`Hopscope is running at ${address}\nPress Ctrl+C to stop.`);
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, async () => {
      await services.close();
      process.exit();
    });
  }
  await services.listening(server, { host, port }, accessRule());
  if (options.open) await open(address).catch(() => printError('No browser could be started. Open the address yourself.'));
}
