import type { NoteKeeper } from '../notes/changes';
import type { Note } from '../notes/note';
import { get } from './http';

export const NOTES_PATH = 'api/notes';
/** A run may have more traces than an address has room for, so reading is a POST too. */
export const READ_NOTES_PATH = `${NOTES_PATH}/read`;

const TIMEOUT_MS = 30_000;

/** The notes in the store of the server at `base`. */
export function serverNotes(base: string): NoteKeeper {
  const post = (path: string, body: object) =>
    get(new URL(path, base), AbortSignal.timeout(TIMEOUT_MS), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  return {
    read: async (traceIds) => (await (await post(READ_NOTES_PATH, { traceIds })).json()) as Note[],
    write: async (change) => void (await post(NOTES_PATH, change)),
  };
}
