import { firstPassing } from '../json/collections';
import { literalPattern } from '../json/text';
import type { Note } from '../notes/note';
import { excerptFinder, matchExcerpt } from '../sources/match-excerpt';
import type { RunMatch } from '../sources/source';
import { storableText } from './run-list';
import type { RunSet } from './run-set';
import { runOfPiece, type SearchIndex } from './search-index';

/** A longer query is a quotation, and its pattern would overflow the stack. */
const MAX_LOOSE_WORDS = 20;

/** Finds the text as a run's page does, or else with any marks in the place of its spaces: `order id` finds `order_id`. */
function finderOf(query: string): ReturnType<typeof excerptFinder> {
  const exact = excerptFinder(query);
  const words = query.split(/\s+/);
  if (words.length === 1 || words.length > MAX_LOOSE_WORDS || !words.every((word) => /[\p{L}\p{N}]/u.test(word))) return exact;
  const loose = new RegExp(words.map(literalPattern).join('[^\\p{L}\\p{N}]{1,8}'), 'iu');
  return (text) => {
    const spelled = loose.exec(text)?.[0];
    return exact(text) ?? (spelled === undefined ? undefined : matchExcerpt(text, spelled));
  };
}

/** A search for one text. The index knows words and not the marks between them, so each run that it names is then checked. */
export class RunSearch {
  /** The runs that may hold the text. */
  readonly candidates: RunSet;
  private readonly pieces: number[];
  private readonly unindexed: RunSet;
  private readonly inNotes = new Map<number, RunMatch>();
  private readonly excerptIn;

  constructor(
    private readonly index: SearchIndex,
    text: string,
    runs: RunSet,
    notes: Iterable<[run: number, note: Pick<Note, 'spanId' | 'text' | 'quote'>]>,
  ) {
    this.excerptIn = finderOf(text);
    this.pieces = index.withWords(text);
    this.unindexed = runs.having('words', 'instr(value, ?)', storableText(text.toLowerCase()));
    for (const [run, note] of notes) {
      const excerpt = this.excerptIn(note.text) ?? this.excerptIn(note.quote ?? '');
      if (excerpt) this.inNotes.set(run, { spanId: note.spanId, excerpt, isInNote: true });
    }
    this.candidates = runs
      .of([...this.inNotes.keys()])
      .join(runs.of(this.pieces.map(runOfPiece)))
      .join(this.unindexed);
  }

  /** Nothing if the run does not hold the text, and no `match` if only its row does. */
  in(run: number): { match?: RunMatch } | undefined {
    const { pieces } = this;
    let isInRow = this.unindexed.has(run);
    for (let at = firstPassing(pieces, (piece) => runOfPiece(piece) >= run); runOfPiece(pieces[at] ?? NaN) === run; at++) {
      for (const [spanId, text] of this.index.entriesOf(pieces[at]!)) {
        const excerpt = this.excerptIn(text);
        if (excerpt && spanId) return { match: { spanId, excerpt } };
        isInRow ||= excerpt !== undefined;
      }
    }
    return isInRow || this.inNotes.has(run) ? { match: this.inNotes.get(run) } : undefined;
  }
}
