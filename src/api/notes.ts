import type { Analysis } from '../analysis/analyse';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import { distinctNotes, verdictIn, type Note, type Verdict } from '../notes/note';
import { NO_SPAN } from '../trace/tree';

/** The notes that are at hand, of any runs. */
export interface KnownNotes {
  /** In the store or the browser. */
  kept: readonly Note[];
  /** In the files that were opened. */
  carried: readonly Note[];
}

export const NO_NOTES: KnownNotes = { kept: [], carried: [] };

export interface PlacedNote extends Note {
  /** It came in the file, and so cannot be changed here. */
  isCarried: boolean;
  /** Unset for a note on the run, and for one whose span the run lacks. */
  span?: SpanHandle;
}

export interface RunNotes {
  /** Oldest first. */
  notes: PlacedNote[];
  /** The reader's own. */
  verdict?: Note;
  carriedVerdict?: Note;
}

/** What to ask a keeper for. The first is the key under which a note on the whole run is kept. */
export const noteKeys = ({ run }: Analysis): string[] => run.traceIds.map(run.keyOf);

/** The notes and verdicts that are about this run. */
export function runNotes(analysis: Analysis, known: KnownNotes): RunNotes {
  const { run } = analysis;
  const traceIds = new Map(run.traceIds.map((traceId) => [run.keyOf(traceId), traceId]));
  const ofRun = (notes: readonly Note[]) => notes.filter(({ traceId }) => traceIds.has(traceId));
  const [kept, carried] = [ofRun(known.kept), ofRun(known.carried)];
  const placed = (notes: Note[], isCarried: boolean) =>
    notes
      .filter(({ kind }) => kind === 'note')
      .map((note): PlacedNote => {
        const span = note.spanId === undefined ? NO_SPAN : run.find(note.spanId, traceIds.get(note.traceId));
        return { ...note, isCarried, span: span === NO_SPAN ? undefined : spanHandle(analysis, span) };
      });
  const notes = distinctNotes(placed(carried, true), placed(kept, false));
  return { notes: notes.sort((a, b) => a.createdAt - b.createdAt), verdict: verdictIn(kept), carriedVerdict: verdictIn(carried) };
}

/** The reader's own verdict, else the file's. */
export const verdictOf = ({ verdict, carriedVerdict }: RunNotes): Verdict | undefined =>
  (verdict ?? carriedVerdict)?.text as Verdict | undefined;

/** All that goes with the run when it is shared. */
export function travelling({ notes, verdict, carriedVerdict }: RunNotes): Note[] {
  const given = verdict ?? carriedVerdict;
  return given ? [given, ...notes] : notes;
}
