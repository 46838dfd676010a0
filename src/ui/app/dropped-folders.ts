import type { Target } from '../../sources/connection';
import { filesIn } from '../../sources/folder';
import { InputError } from '../../trace/input-error';

const described = (entry: FileSystemEntry) => ({
  name: entry.name,
  path: entry.fullPath.slice(1),
  isFolder: entry.isDirectory,
  entry,
});
type Dropped = ReturnType<typeof described>;

const read = <Value>({ path }: Dropped, start: (resolve: (value: Value) => void, reject: () => void) => void) =>
  new Promise<Value>((resolve, reject) =>
    start(resolve, () =>
      reject(
        new InputError(
          `The browser could not read ${path}.`,
          'Drop the files themselves, or run hopscope with the folder’s path.',
        ),
      ),
    ),
  );

async function list(folder: Dropped): Promise<Dropped[]> {
  const reader = (folder.entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A browser gives a folder's entries a hundred at a time.
  for (;;) {
    const batch = await read<FileSystemEntry[]>(folder, (resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries.map(described);
    entries.push(...batch);
  }
}

/** What opens a drop that holds folders. They are read by the same rules as on the command line. */
export async function droppedTarget(entries: FileSystemEntry[]): Promise<Target> {
  const files = await Promise.all(entries.map(described).map(async (top) => (top.isFolder ? filesIn(top, list) : [top])));
  const blobs = files.flat().map(async (file) => ({
    name: file.path,
    blob: await read<File>(file, (resolve, reject) => (file.entry as FileSystemFileEntry).file(resolve, reject)),
  }));
  return { type: 'blobs', blobs: await Promise.all(blobs) };
}
