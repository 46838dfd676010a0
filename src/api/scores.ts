import type { Analysis } from '../analysis/analyse';
import { scoresOf, type Score } from '../analysis/scores';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import { plainText } from '../json/value';
import { spanKey } from '../trace/run';

/** A score that the trace carries. These names are public: add to them, and rename none. */
export interface ScoreReport {
  name: string;
  value: number | null;
  label: string | null;
  explanation: string | null;
  /** What kind of judge gave it, in the backend's word. */
  source: string | null;
  /** How many values it is the mean of, or how often the label was given. */
  count: number;
  /** `null` for a score of the whole trace. */
  spanId: string | null;
}

function scoreReport({ run }: Analysis, score: Score): ScoreReport {
  const { name, value = null, label = null, source = null, count = 1 } = score;
  const spanId = score.isOfTrace ? null : spanKey(run, score.span);
  return { name, value, label, explanation: plainText(score.explanation) || null, source, count, spanId };
}

export const scoreReports = (analysis: Analysis): ScoreReport[] =>
  scoresOf(analysis).map((score) => scoreReport(analysis, score));

/** `span` is the row that shows it. */
export type ShownScore = ScoreReport & { span: SpanHandle };

export const scores = (analysis: Analysis): ShownScore[] =>
  scoresOf(analysis).map((score) => ({ ...scoreReport(analysis, score), span: spanHandle(analysis, score.span) }));

/** What stands beside a score's value, such as `mean of 3 · human`. */
export const aboutScore = ({ value, count, source }: ScoreReport): string =>
  [count > 1 && (value === null ? `${count} times` : `mean of ${count}`), source].filter(Boolean).join(' · ');
