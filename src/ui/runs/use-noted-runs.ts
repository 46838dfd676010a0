import { useMemo, useState } from 'react';
import { groupBy } from '../../json/collections';
import { distinctNotes, isRemark, verdictIn, type Note, type Verdict } from '../../notes/note';
import { matchExcerpt } from '../../sources/match-excerpt';
import type { ListedRun, RunMatch } from '../../sources/source';
import { useKeptNotes } from '../notes/kept-notes';

const NONE: Note[] = [];

function matchIn(notes: Note[], wanted: string): RunMatch | undefined {
  for (const { spanId, text, quote = '' } of notes) {
    const excerpt = matchExcerpt(text, wanted) ?? matchExcerpt(quote, wanted);
    if (excerpt) return { spanId, excerpt, isInNote: true };
  }
  return undefined;
}

/** Adds the reader's verdicts and notes to the rows of a source that does not keep them, and searches the notes for `text`. `carried` came in its files. */
export function useNotedRuns<Row extends ListedRun>(rows: Row[], text: string | undefined, carried = NONE) {
  const keys = useMemo(() => rows.flatMap(({ noteKeys = [] }) => noteKeys), [rows]);
  const { data, error } = useKeptNotes(keys.length > 0 ? keys : undefined);
  // The rows that are on show keep their notes while those of a further page are fetched.
  const [kept, setKept] = useState(data);
  if (data && data !== kept) setKept(data);
  const noted = useMemo(() => {
    const byTrace = groupBy(distinctNotes(carried, kept?.filter(isRemark) ?? []), ({ traceId }) => traceId);
    return rows.map((run): Row => {
      const remarks = run.noteKeys?.flatMap((key) => byTrace.get(key) ?? []) ?? [];
      if (remarks.length === 0) return run;
      const notes = remarks.filter(({ kind }) => kind === 'note');
      const verdict = verdictIn(remarks)?.text as Verdict | undefined;
      return { ...run, verdict, noteCount: notes.length, match: run.match ?? (text ? matchIn(notes, text) : undefined) };
    });
  }, [rows, kept, carried, text]);
  return { noted, notesError: error ?? undefined, awaitsNotes: keys.length > 0 && !data && !error };
}
