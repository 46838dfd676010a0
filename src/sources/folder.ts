import { InputError } from '../trace/input-error';
import { grouped } from '../trace/wording';

const MAX_FILES = 10_000;
/** Claude Code keeps the whole text of long results in `tool-results`, beside its logs. */
const SKIPPED = /^(?:\.|node_modules$|tool-results$)/;

/** Where Claude Code keeps the sub-agents of the session in this file, if it can be one. Slashes are forward ones. */
export const subagentFolder = (path: string): string | undefined =>
  path.endsWith('.jsonl') ? `${path.slice(0, -'.jsonl'.length).replaceAll('\\', '/')}/subagents` : undefined;

export interface FolderEntry {
  name: string;
  path: string;
  isFolder: boolean;
}

/** The files in a folder and below it, in order of path. `list` reads one folder, from a disk or from a drop. */
export async function filesIn<Entry extends FolderEntry>(
  top: Entry,
  list: (folder: Entry) => Promise<Entry[]>,
): Promise<Entry[]> {
  const files: Entry[] = [];
  for (const folders = [top]; folders.length > 0;) {
    for (const entry of await list(folders.pop()!)) if (!SKIPPED.test(entry.name)) (entry.isFolder ? folders : files).push(entry);
    if (files.length > MAX_FILES)
      throw new InputError(
        `${top.path} holds more than ${grouped(MAX_FILES)} files, which is the limit.`,
        'Open a smaller folder.',
      );
  }
  if (files.length === 0)
    throw new InputError(`The folder ${top.path} holds no files.`, 'Open a trace file, or a folder that holds some.');
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}
