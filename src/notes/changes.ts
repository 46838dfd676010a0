import { toHex } from '../trace/ids';
import { InputError } from '../trace/input-error';
import { excerpt, grouped } from '../trace/wording';
import { MAX_NOTE_LENGTH, NO_TRACE, type Note, type Verdict } from './note';

const MAX_QUOTE_LENGTH = 4000;

/** Each change is to one note, so that writers never replace one another's others. */
export interface NoteChange {
  note: Note;
  isRemoval?: boolean;
  /** The `updatedAt` of the version that the writer saw. If another is kept by now, the change is refused. */
  replaces?: number;
}

/** Where notes are kept: the store, or the browser. */
export interface NoteKeeper {
  read(traceIds: readonly string[]): Promise<Note[]>;
  write(change: NoteChange): Promise<void>;
}

/** What is to be kept after a change, given what is kept now. Every keeper decides by this. */
export function afterChange(kept: Note | undefined, { note, isRemoval, replaces }: NoteChange): Note | undefined {
  if (replaces !== undefined && kept?.updatedAt !== replaces && (kept || !isRemoval))
    throw new InputError(
      `This note has been ${kept ? 'changed' : 'deleted'} elsewhere, such as in another tab.`,
      kept ? 'Look at it as it is now, and try again.' : 'Add your text as a new note.',
    );
  if (isRemoval) return undefined;
  if (note.text.length > MAX_NOTE_LENGTH)
    throw new InputError(`A note holds up to ${grouped(MAX_NOTE_LENGTH)} characters.`, 'Shorten it, or write two.');
  if (!kept) return note;
  const updatedAt = Math.max(note.updatedAt, kept.updatedAt + 1);
  // An edit must not bring back a quote that has expired.
  return kept.kind === 'note' ? { ...kept, text: note.text, updatedAt } : { ...note, updatedAt };
}

export const keeping = (fields: Omit<Note, 'createdAt' | 'updatedAt'>, now = Date.now()): NoteChange => ({
  note: { ...fields, createdAt: now, updatedAt: now },
});

export type NewNote = Pick<Note, 'traceId' | 'spanId' | 'text' | 'quote' | 'author'>;

export function addingNote({ text, quote, ...rest }: NewNote, now?: number): NoteChange {
  // A page that is served without TLS has no `randomUUID`.
  const id = toHex(crypto.getRandomValues(new Uint8Array(12)));
  const kept = quote && quote.length > MAX_QUOTE_LENGTH ? excerpt(quote, MAX_QUOTE_LENGTH) : quote;
  return keeping({ ...rest, id, kind: 'note', text: text.trim(), quote: kept }, now);
}

export const editing = (note: Note, text: string, now = Date.now()): NoteChange => ({
  note: { ...note, text: text.trim(), updatedAt: now },
  replaces: note.updatedAt,
});

export const removing = (note: Note): NoteChange => ({ note, isRemoval: true, replaces: note.updatedAt });

export const marking = (traceId: string, verdict: Verdict, now?: number): NoteChange =>
  keeping({ traceId, id: 'verdict', kind: 'verdict', text: verdict }, now);

/** Without `rates`, the model goes back to its list price. */
export const pricing = (model: string, rates: object | undefined): NoteChange => ({
  ...keeping({ traceId: NO_TRACE, id: model.toLowerCase(), kind: 'price', text: JSON.stringify(rates ?? {}) }),
  isRemoval: !rates,
});
