import type { RecordedScore } from '../trace/score';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { perAnalysis } from './analyse';

export interface Score extends RecordedScore {
  span: IndexIntoSpans;
  /** It is about a whole trace, or about a span at the top of one. */
  isOfRun: boolean;
}

/** The scores that the run carries: its own first, and then those of its spans in tree order. */
export const scoresOf = perAnalysis(({ run: { facts, parent } }): Score[] => {
  const held = facts.flatMap(({ scores }, holder) => scores?.map((score) => ({ score, holder })) ?? []);
  if (held.length === 0) return [];
  // An evaluator may record its result on a span of its own, and name the reply that it judged.
  const replies = new Map(
    facts.flatMap(({ kind, responseId }, span) => (kind === 'model' && responseId ? [[responseId, span]] : [])),
  );
  return held
    .map(({ score, holder }) => {
      const span = replies.get(score.responseId ?? '') ?? holder;
      return { ...score, span, isOfRun: score.isOfTrace === true || parent[span] === NO_SPAN };
    })
    .sort((a, b) => Number(b.isOfRun) - Number(a.isOfRun) || a.span - b.span);
});
