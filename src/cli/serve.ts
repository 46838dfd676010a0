import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { filesFoundBy, inputsNamed, settingsOf } from '../inputs/inputs';
import type { SourceOptions } from '../inputs/options';
import { originOf, OTLP_HTTP_PORT } from '../server/addresses';
import { givenFilePath } from '../server/given-files';
import { isLoopback } from '../server/guard';
import { modelRoutes } from '../server/model/routes';
import { patternRoutes } from '../server/pattern-routes';
import { createApp, listen } from '../server/server';
import { startServices } from '../server/services';
import { freeId, isTraceId, type Connection } from '../sources/connection';
import { ALL_FILES } from '../sources/served-files';
import type { Download } from '../sources/source';
import { InputError } from '../trace/input-error';
import { endpointOf, type ModelOptions } from './commands/model-options';
import type { StoreOptions } from './commands/options';
import { print, printError, redacted } from './terminal';
import open from 'open';

export interface ServeOptions extends ModelOptions, SourceOptions, StoreOptions {
  host: string;
  port?: number;
  open: boolean;
}

// Every chunk of the built command lies in dist/cli/, beside dist/app/.
const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url));

function firstPage(inputs: readonly Download[], names: readonly string[]): Record<string, string | undefined> {
  const [only] = inputs;
  if (!only) return {};
  // A folder may get more files.
  if (inputs.length > 1 || (only.path && !names.includes(only.path))) return { files: ALL_FILES };
  return only.run ? { source: only.run.connection.id, id: only.run.id, span: only.run.spanId } : { url: givenFilePath(0, only) };
}

function pageAddress(host: string, port: number, query: Record<string, string | undefined>): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value ? `${key}=${encodeURIComponent(value).replaceAll('%2F', '/')}` : [],
  );
  return `${originOf(host, port)}/${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`;
}

/** A backend that a link on the command line leads to becomes a source, once. */
function withLinkedSources(configured: readonly Connection[], inputs: readonly Download[]): Connection[] {
  const sources = [...configured];
  for (const { run } of inputs) {
    if (!run || sources.includes(run.connection)) continue;
    const { type, url } = run.connection;
    const known = sources.find((source) => source.type === type && source.url === url);
    run.connection = known ?? { ...run.connection, id: freeId(type, sources) };
    if (!known) sources.push(run.connection);
  }
  return sources;
}

function listenFailure({ host, port }: ServeOptions, { code }: NodeJS.ErrnoException): InputError {
  if (code !== 'EADDRINUSE' && code !== 'EACCES')
    return new InputError(`Hopscope cannot listen on ${host} (${code}).`, 'Give --host an address of this machine.');
  return new InputError(
    `Port ${port} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`}.`,
    'Choose another with --port, or leave the option out.',
  );
}

export async function openInBrowser(address: string): Promise<void> {
  await open(address).catch(() => printError('No browser could be started. Open the address yourself.'));
}

export async function serve(names: string[], options: ServeOptions): Promise<void> {
  if (names.includes('-'))
    throw new InputError(
      'Standard input can be read only once, so it cannot be served.',
      'Save it to a file, or use hopscope inspect -.',
    );
  const { host } = options;
  const settings = await settingsOf(options);
  const endpoint = endpointOf(options, settings);
  // The page looks for a lone trace id, since it can also ask the store.
  const id = names.length === 1 ? names.find((name) => isTraceId(name) && !existsSync(name)) : undefined;
  const inputs = id ? [] : await inputsNamed(names, settings.sources, options);
  const catalog = { sources: withLinkedSources(settings.sources, inputs), payloads: settings.payloads };
  // A token that the user chose is not printed, since the output may be a log.
  const ownToken = process.env.HOPSCOPE_TOKEN?.trim() || undefined;
  const madeToken = ownToken || isLoopback(host) ? undefined : randomBytes(24).toString('base64url');
  const token = ownToken ?? madeToken;

  const findFiles = () => filesFoundBy(names);
  const services = startServices({ ...options, host, inputs, findFiles, tell: (message) => print(redacted(message)) });
  const routes = services.routes.route('/', modelRoutes(endpoint)).route('/', patternRoutes(options.redact));
  const app = createApp({ appFolder: APP_FOLDER, inputs, routes, catalog, token, complaints: services.complaints });
  const { server, port } = await listen(app, host, options.port ?? OTLP_HTTP_PORT)
    .catch((error: unknown) => (options.port === undefined ? listen(app, host, 0) : Promise.reject(error)))
    .catch((error: NodeJS.ErrnoException) => Promise.reject(listenFailure(options, error)));
  const address = pageAddress(host, port, { id, ...firstPage(inputs, names), token: madeToken });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, async () => {
      await services.close();
      process.exit();
    });
  }
  const lines = await services.listening(server, { host, port }, token ? { token, isShown: madeToken !== undefined } : undefined);
  if (ownToken) lines.push('To sign in, add token=<the value of HOPSCOPE_TOKEN> to the query of the address.');
  print([`Hopscope is running at ${address}`, ...lines, 'Press Ctrl+C to stop.'].join('\n'));
  services.started();
  if (options.open) await openInBrowser(address);
}
