import { asNumber, asObject, asText, type Json } from '../json/value';
import { plural } from '../trace/wording';

export const VERDICTS = ['right', 'wrong'] as const;
export type Verdict = (typeof VERDICTS)[number];

/**
 * What is kept for the reader. All kinds are stored alike, so that one set of rules for keeping, expiry and deletion covers them.
 *
 * - `note`: what someone wrote on a run, a span or a text in it.
 * - `verdict`: a trace has at most one, whose text is a `Verdict`.
 * - `judged`: one answer of the judge, as `judge/kept-rulings.ts` writes it.
 * - `price`: its id is a model, its text is the rates as JSON, and its trace is `NO_TRACE`.
 */
const KINDS = ['note', 'verdict', 'judged', 'price'] as const;
/** The store takes no trace with this id. */
export const NO_TRACE = '.';

export interface Note {
  /** The trace's key, which is its id unless its file gives it none: see `TraceLog.key`. */
  traceId: string;
  /** Unique within its trace and kind. */
  id: string;
  kind: (typeof KINDS)[number];
  /** Without it, the note is on the whole run. */
  spanId?: string;
  text: string;
  /** Text that comes from the run. It is payload: it expires, and is left out, with the rest. */
  quote?: string;
  /** Who wrote it, unless it was the reader. */
  author?: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  /** Grows with each edit, and so names a version. */
  updatedAt: number;
}

export const MAX_NOTE_LENGTH = 20_000;
const MAX_NAME_LENGTH = 2100;

/** Equal for all versions of one note. */
export const identityOf = ({ traceId, kind, id }: Note): string => JSON.stringify([traceId, kind, id]);

/** What people said of a run, as opposed to what is merely kept for them. Only this travels with it. */
export const isRemark = ({ kind }: Note): boolean => kind === 'note' || kind === 'verdict';

/** A note from a file, a request or the browser's storage. `undefined` for anything that is not one. */
export function readNote(value: Json | undefined): Note | undefined {
  const fields = asObject(value);
  const [traceId, id, spanId, text, quote, author] = ['traceId', 'id', 'spanId', 'text', 'quote', 'author'].map((key) =>
    asText(fields[key]),
  );
  const kind = KINDS.find((each) => each === fields.kind);
  const [createdAt, updatedAt] = [asNumber(fields.createdAt), asNumber(fields.updatedAt)];
  if (!traceId || !id || !kind || !text?.trim() || !isTime(createdAt) || !isTime(updatedAt)) return undefined;
  if ([traceId, id, spanId, author].some((name) => name && name.length > MAX_NAME_LENGTH)) return undefined;
  if (kind === 'verdict' && (id !== kind || !VERDICTS.includes(text as Verdict))) return undefined;
  return { traceId, id, kind, spanId, text, quote, author, createdAt, updatedAt };
}

const LAST_DATE = 8.64e15;
const isTime = (time: number | undefined): time is number => Number.isInteger(time) && time! >= 0 && time! <= LAST_DATE;

/** The one that was given last, where the traces of a run have several. */
export const verdictIn = <Kept extends Note>(notes: readonly Kept[]): Kept | undefined =>
  notes.filter(({ kind }) => kind === 'verdict').toSorted((a, b) => b.updatedAt - a.updatedAt)[0];

/** Where a file carries a note that is kept too, the kept one counts. */
export const distinctNotes = <Kept extends Note>(carried: readonly Kept[], kept: readonly Kept[]): Kept[] => [
  ...new Map([...carried, ...kept].map((note) => [identityOf(note), note])).values(),
];

/** Such as `2 notes and 1 verdict`. */
export function notesText(notes: readonly Note[]): string {
  const counts = (['note', 'verdict'] as const).map((kind) => [notes.filter((note) => note.kind === kind).length, kind] as const);
  return counts.flatMap(([count, kind]) => (count > 0 ? plural(count, kind) : [])).join(' and ');
}

/** A note in a report or an eval case. These names are public: add to them, and rename none. */
export interface NoteReport {
  text: string;
  /** `null` for a note on the whole run. */
  spanId: string | null;
  quote: string | null;
  author: string | null;
  /** When it was written or last edited, in ISO 8601. */
  time: string;
}

export const noteReport = ({ text, quote, author, updatedAt }: Note, spanId: string | undefined): NoteReport => ({
  text,
  spanId: spanId ?? null,
  quote: quote ?? null,
  author: author ?? null,
  time: new Date(updatedAt).toISOString(),
});
