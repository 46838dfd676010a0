import { isRemark, type Note } from '../notes/note';
import { redactedNote, withSafeIds } from '../notes/redacted-notes';
import type { Redactor } from '../redact/redactor';
import { isGone, LEFT_OUT } from '../trace/payload-markers';

/** Notes and verdicts as a recipient will have them. Only a note's own fields leave. */
export function sharedNotes(notes: readonly Note[], keepsPayloads: boolean, redactors: readonly Redactor[]): Note[] {
  return notes.filter(isRemark).map(({ traceId, id, kind, spanId, text, quote: whole, author, createdAt, updatedAt }) => {
    const quote = keepsPayloads || !whole || isGone(whole) ? whole : LEFT_OUT;
    const note: Note = { traceId, id, kind, spanId, text, quote, author, createdAt, updatedAt };
    return redactors.reduce((rest, redactor) => withSafeIds(redactedNote(rest, redactor), redactor), note);
  });
}
