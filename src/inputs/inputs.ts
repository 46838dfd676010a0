import { createReadStream } from 'node:fs';
import { lstat, open, readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { EMPTY_CATALOG } from '../sources/catalog';
import { isTraceId, type Connection } from '../sources/connection';
import { filesIn, subagentFolder, type FolderEntry } from '../sources/folder';
import { parseAddress } from '../sources/http';
import type { Download } from '../sources/source';
import { urlDownload } from '../sources/url';
import { InputError } from '../trace/input-error';
import type { Settings } from './config';
import { fileError } from './file-error';
import type { Input, SourceOptions } from './options';

/** Validation takes a while to load, so it loads only when there is something to validate. */
export const settingsOf = async (options: SourceOptions): Promise<Settings> =>
  options.config || options.source ? (await import('./config')).loadSettings(options, process.env) : EMPTY_CATALOG;

const CHUNK_BYTES = 1 << 20;

const webStream = (stream: Readable) => Readable.toWeb(stream, { strategy: { highWaterMark: 4 } }) as ReadableStream<Uint8Array>;

function fileDownload(path: string, isRegular: boolean): Download {
  return {
    name: path,
    path: isRegular ? path : undefined,
    async open() {
      const file = await open(path).catch((error: unknown) => fileError(path, error));
      const stats = await file.stat();
      // A pipe has no size. A file is read as it is now, even if it is still being written.
      const size = stats.isFile() && stats.size > 0 ? stats.size : undefined;
      return { body: webStream(createReadStream('', { fd: file, highWaterMark: CHUNK_BYTES, end: size && size - 1 })), size };
    },
  };
}

async function entriesOf(folder: FolderEntry): Promise<FolderEntry[]> {
  const entries = await readdir(folder.path, { withFileTypes: true }).catch((error: unknown) => fileError(folder.path, error));
  return entries
    .filter((entry) => entry.isDirectory() || entry.isFile())
    .map((entry) => ({ name: entry.name, path: join(folder.path, entry.name), isFolder: entry.isDirectory() }));
}

const filesBelow = async (path: string) =>
  (await filesIn({ name: path, path, isFolder: true }, entriesOf)).map((file) => fileDownload(file.path, true));

/** The logs of the sub-agents of a named session. No link is followed to them. */
async function subagentFiles(path: string): Promise<Download[]> {
  const folder = subagentFolder(path);
  if (!folder) return [];
  const steps = await Promise.all([dirname(folder), folder].map((step) => lstat(step).catch(() => undefined)));
  const isThere = steps.every((stats) => stats?.isDirectory());
  // Their names keep the spelling of the session's own, by which the page knows that they belong to it.
  const named = (file: Download) => ({ ...file, name: folder + file.name.slice(join(folder).length) });
  return isThere ? (await filesBelow(folder).catch(() => [])).map(named) : [];
}

/** The files that are now below the named folders, and in the named sessions' own folders. */
export async function filesFoundBy(names: readonly string[]): Promise<Download[]> {
  const find = async (name: string) => ((await stat(name)).isDirectory() ? filesBelow(name) : subagentFiles(name));
  return (await Promise.all(names.map((name) => find(name).catch(() => [])))).flat();
}

interface InputOptions extends SourceOptions {
  conversation?: string;
}

/** Looks in the store, and then in the backends. */
async function runWithId(id: string, sources: readonly Connection[], { data, conversation }: InputOptions): Promise<Download> {
  const [{ dataFolder }, { storedRun }] = await Promise.all([import('../store/disk'), import('../store/stored-run')]);
  const stored = storedRun(dataFolder(data), id, conversation);
  if (stored) return stored;
  if (sources.length > 0) return (await import('./linked-input')).inputWithId(id, sources);
  throw new InputError(
    `No run with the id ${id} is stored in ${dataFolder(data)}.`,
    'Name another folder with --data, or a backend, for example with --source jaeger=http://localhost:16686.',
  );
}

export async function inputsNamed(
  names: readonly Input[],
  sources: readonly Connection[],
  options: InputOptions,
): Promise<Download[]> {
  const resolve = async (name: Input): Promise<Download[]> => {
    if (name instanceof Uint8Array)
      return [{ name: 'The data', open: async () => ({ body: new Blob([name as Uint8Array<ArrayBuffer>]).stream() }) }];
    if (typeof name !== 'string')
      throw new InputError(
        'An input must be a text or bytes.',
        'Give a path, an address, a trace id, or the bytes of a trace file.',
      );
    if (name === '-') return [{ name: 'Standard input', open: async () => ({ body: webStream(process.stdin) }) }];
    if (/^https?:\/\//i.test(name)) {
      const url = parseAddress(name);
      return [(await (await import('./linked-input')).inputBehind(url, sources)) ?? urlDownload(url)];
    }
    const stats = await stat(name).catch((error: unknown) => (isTraceId(name) ? undefined : fileError(name, error)));
    if (!stats) return [await runWithId(name, sources, options)];
    return stats.isDirectory() ? filesBelow(name) : [fileDownload(name, stats.isFile()), ...(await subagentFiles(name))];
  };
  return (await Promise.all(names.map(resolve))).flat();
}

export const resolveInputs = async (names: readonly Input[], options: InputOptions = {}): Promise<Download[]> =>
  inputsNamed(names, (await settingsOf(options)).sources, options);
