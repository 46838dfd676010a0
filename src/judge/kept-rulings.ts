import * as z from 'zod/mini';
import type { Analysis } from '../analysis/analyse';
import { spanAt } from '../analysis/span-label';
import { parseJson } from '../json/value';
import { keeping, type NoteChange } from '../notes/changes';
import type { Note } from '../notes/note';
import { redactedNote, wordsIn } from '../notes/redacted-notes';
import { redactorFor } from '../redact/run-redactor';
import { EXPIRED } from '../trace/payload-markers';
import { findByKey } from '../trace/run';
import { NO_SPAN } from '../trace/tree';
import { JUDGED_TYPES } from './judged-types';
import { shownRuling, type ShownQuote, type ShownRuling } from './judging';

// A ruling is kept as a note. Its reasons and quotes repeat payloads, so they are the note's quote, and expire. What was found,
// and where, is the note's text, and names each of those words by its position. This is stored data.

const said = { reason: z.int(), quotes: z.array(z.object({ span: z.string(), text: z.int() })).check(z.minLength(1)) };
const findings = z.object({
  span: z.string(),
  verdicts: z.array(z.object({ type: z.enum(JUDGED_TYPES), ...said })),
  score: z.optional(z.object({ score: z.int(), ...said })),
  discarded: z.int(),
  unsure: z.int(),
});
type Findings = z.infer<typeof findings>;

export function keptRuling(analysis: Analysis, ruling: ShownRuling, model: string): NoteChange {
  const { id, span, detections, score, discarded, unsure } = ruling;
  const words: string[] = [];
  const apart = (reason: string, quotes: ShownQuote[]) => ({
    reason: words.push(reason) - 1,
    quotes: quotes.map((quote) => ({ span: quote.span.key, text: words.push(quote.text) - 1 })),
  });
  const found: Findings = {
    span: span.key,
    verdicts: detections.map(({ type, message, quotes }) => ({ type, ...apart(message, quotes) })),
    score: score && { score: score.score, ...apart(score.reason, score.quotes) },
    discarded,
    unsure,
  };
  const { run } = analysis;
  const traceId = run.keyOf(run.spans[spanAt(analysis, span.key)]!.traceId);
  const { note } = keeping({
    traceId,
    id,
    kind: 'judged',
    text: JSON.stringify(found),
    quote: JSON.stringify(words),
    author: model,
  });
  return { note: redactedNote(note, redactorFor(run.spans)) };
}

function restored(analysis: Analysis, note: Note): ShownRuling | [] {
  const { data } = findings.safeParse(parseJson(note.text));
  if (!data) return [];
  const { verdicts, score, discarded, unsure } = data;
  const indexOf = ({ span }: { span: string }) => findByKey(analysis.run, span);
  const named = [data, ...verdicts.flatMap(({ quotes }) => quotes), ...(score?.quotes ?? [])];
  if (named.some((each) => indexOf(each) === NO_SPAN)) return [];
  const words = wordsIn(note);
  const together = ({ reason, quotes }: Pick<Findings['verdicts'][number], 'reason' | 'quotes'>) => ({
    reason: words[reason] ?? EXPIRED,
    quotes: quotes.map((quote) => ({ span: indexOf(quote), text: words[quote.text] ?? EXPIRED })),
  });
  const span = indexOf(data);
  return shownRuling(
    analysis,
    { id: note.id, span },
    {
      verdicts: verdicts.map((verdict) => ({ type: verdict.type, ...together(verdict) })),
      score: score && { span, score: score.score, ...together(score) },
      discarded,
      unsure,
    },
  );
}

/** Those of the kept rulings whose spans are all in the run. */
export const restoredRulings = (analysis: Analysis, notes: readonly Note[]): ShownRuling[] =>
  notes.flatMap((note) => restored(analysis, note));
