import type { Analysis } from '../analysis/analyse';
import { answerOf, laterRequest, type NoAnswer } from '../analysis/answer';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import type { Evidence } from '../trace/facts';

const REASONS: Record<NoAnswer, string> = {
  running: 'The run has not given an answer yet.',
  failed: 'The run failed before it gave an answer.',
  stopped: 'The run stopped before it gave an answer.',
  ended: 'The run gave no answer: its last model call only called a tool.',
  removed: 'The answer is not here: the run’s payloads were removed.',
  unrecorded: 'The trace records no answer.',
};

export type AnswerDetail = (
  { text: string; span: SpanHandle; evidence: Evidence; reason?: undefined } | { text?: undefined; reason: string }
) & {
  /** The last request, where the user made several. The answer is to that one, while the goal is the first. */
  request?: string;
};

/** What the run gave back and who wrote it, or a sentence that says why there is nothing to show. */
export function answer(analysis: Analysis): AnswerDetail {
  const found = answerOf(analysis);
  const request = laterRequest(analysis);
  if (typeof found === 'string') return { reason: REASONS[found], request };
  return { ...found, span: spanHandle(analysis, found.span), request };
}
