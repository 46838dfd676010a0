import { parseJson, type Json } from '../../json/value';
import { afterChange, type NoteKeeper } from '../../notes/changes';
import { identityOf, readNote, type Note } from '../../notes/note';
import { InputError } from '../../trace/input-error';

export const STORAGE_PREFIX = 'hopscope.note ';

/** Each note has an item of its own, so that two tabs never write the same one unawares. `storage` may throw. */
export function browserNotes(storage: () => Storage): NoteKeeper {
  const noteAt = (key: string) => readNote(parseJson(storage().getItem(key) ?? '') as Json);
  function all(): Note[] {
    try {
      const keys = Array.from({ length: storage().length }, (_, at) => storage().key(at)!);
      return keys.filter((key) => key.startsWith(STORAGE_PREFIX)).flatMap((key) => noteAt(key) ?? []);
    } catch {
      // A browser that refuses storage holds no notes, and says so when one is written.
      return [];
    }
  }
  return {
    async read(traceIds) {
      const asked = new Set(traceIds);
      return all().filter(({ traceId }) => asked.has(traceId));
    },
    async write(change) {
      const key = STORAGE_PREFIX + identityOf(change.note);
      try {
        const note = afterChange(noteAt(key), change);
        if (note) storage().setItem(key, JSON.stringify(note));
        else storage().removeItem(key);
      } catch (error) {
        if (!(error instanceof DOMException)) throw error;
        throw new InputError(
          'This browser’s storage is full, or is closed to this page, so nothing was kept.',
          'Allow site data for this page, or open the run with the hopscope command.',
        );
      }
    },
  };
}
