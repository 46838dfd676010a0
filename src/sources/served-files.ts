import { get } from './http';
import type { RunPage, Source } from './source';
import { ownDownload } from './url';

export const FILES_PATH = 'api/files';
/** The id that stands for all the files together. */
export const ALL_FILES = 'all';

/** The files and addresses that `hopscope` was started with. A run's id is its address relative to the app. */
export function servedFiles(base: string): Required<Source> {
  const list = async (_: unknown, signal: AbortSignal) =>
    (await (await get(new URL(FILES_PATH, base), signal)).json()) as RunPage;
  return {
    list,
    async *downloads(id, signal) {
      for (const file of (await list({}, signal)).runs)
        if (id === ALL_FILES || id === file.id) yield ownDownload(new URL(file.id, base), file.name);
    },
  };
}
