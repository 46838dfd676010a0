import type { Analysis } from '../analysis/analyse';
import { spanAt } from '../analysis/span-label';
import { addingNote, type NewNote, type NoteChange } from '../notes/changes';
import { redactedNote } from '../notes/redacted-notes';
import { redactorFor } from '../redact/run-redactor';

/** A change that is fit to keep: whatever the run shows to be a credential is gone from it. */
export const redactedChange = ({ run }: Analysis, change: NoteChange): NoteChange => ({
  ...change,
  note: redactedNote(change.note, redactorFor(run.spans)),
});

/** `span` is a span's key. Without it, the note is on the run. */
export type NoteDraft = Pick<NewNote, 'text' | 'quote' | 'author'> & { span?: string };

/** The change that adds a note to the run, for any keeper. */
export function newNote(analysis: Analysis, { span: key, ...said }: NoteDraft): NoteChange {
  const { run } = analysis;
  const span = key === undefined ? undefined : run.spans[spanAt(analysis, key)];
  return redactedChange(
    analysis,
    addingNote({ ...said, traceId: run.keyOf(span?.traceId ?? run.traceIds[0]!), spanId: span?.spanId }),
  );
}
