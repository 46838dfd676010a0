import { changesOf } from './changes';
import { subagentFolder } from './folder';
import { get } from './http';
import type { Download } from './source';
import { ownDownload } from './url';

export const FILES_PATH = 'api/files';
/** The id that stands for all the files together. */
export const ALL_FILES = 'all';

export interface ServedFile {
  name: string;
  /** Its address relative to the app or, with a `source`, its id there. */
  id: string;
  source?: string;
}

/** The files, addresses and runs that `hopscope` was started with. */
export const servedFiles = async (base: string, signal: AbortSignal): Promise<ServedFile[]> =>
  (await get(new URL(FILES_PATH, base), signal)).json() as Promise<ServedFile[]>;

async function backendDownload(base: string, { source, id }: ServedFile, signal: AbortSignal): Promise<Download> {
  const [{ servedCatalog }, { backendSource }] = await Promise.all([import('./catalog'), import('./backends/backend-source')]);
  const { sources } = await servedCatalog(base, signal);
  return backendSource(sources.find((connection) => connection.id === source)!).download(id);
}

export async function* servedDownloads(base: string, id: string, signal: AbortSignal): AsyncIterable<Download> {
  for (const file of await servedFiles(base, signal))
    if (id === ALL_FILES || id === file.id)
      yield file.source ? backendDownload(base, file, signal) : ownDownload(new URL(file.id, base), file.name);
}

/** The local files that belong with those of these ids: the ones that are there, and then each that the server finds. */
export async function* foundDownloads(base: string, ids: readonly string[], signal: AbortSignal): AsyncIterable<Download> {
  if (!ids.some((id) => id === ALL_FILES || id.startsWith('files/'))) return;
  const change = changesOf(new URL(FILES_PATH, base));
  for (let known = 0; ;) {
    await change(signal);
    const files = await servedFiles(base, signal).catch(() => []);
    const folders = files.flatMap(({ id, name }) => (ids.includes(id) && subagentFolder(name)) || []);
    const belongs = ({ name }: ServedFile) =>
      ids.includes(ALL_FILES) || folders.some((folder) => name.replaceAll('\\', '/').startsWith(`${folder}/`));
    for (const file of files.slice(known))
      if (!file.source && belongs(file)) yield ownDownload(new URL(file.id, base), file.name);
    known = Math.max(known, files.length);
  }
}
