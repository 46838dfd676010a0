import { createContext, use } from 'react';
import type { PlacedNote, RunNotes } from '../../../api/notes';
import type { ShownRuling } from '../../../judge/judging';
import type { Note } from '../../../notes/note';

export interface FoundNotes extends RunNotes {
  /** The key under which a note on the whole run is kept. */
  runKey: string;
  /** By the key of their span. */
  bySpan: Map<string, PlacedNote[]>;
  /** The judge's kept results, as they are stored and as they are shown. */
  judged: Note[];
  rulings: ShownRuling[];
  /** Why those that are kept could not be read. */
  error: Error | null;
}

/** A note that is being edited; else a new one on the span with this key, or on the run. */
export interface NoteTarget {
  note?: PlacedNote;
  span?: string;
  quote?: string;
}

export const NotesContext = createContext<{ found?: FoundNotes; write(target: NoteTarget): void }>({ write() {} });

/** `undefined` until they have been read. */
export const useNotes = (): FoundNotes | undefined => use(NotesContext).found;

/** Opens the dialog in which a note is written. */
export const useWriteNote = () => use(NotesContext).write;
