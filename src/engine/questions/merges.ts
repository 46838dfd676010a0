import type { Analysis } from '../../analysis/analyse';
import { handoffPayload } from '../../analysis/handoff-payload';
import type { Merge } from '../../analysis/merges';
import { spanOutput } from '../../analysis/turn-content';
import { payloadText } from '../../trace/content';
import type { Evidence } from '../../trace/facts';
import { NO_SPAN } from '../../trace/tree';
import { spanHandle, type SpanHandle } from './span-label';

/** A result that a merge weighed. */
export interface MergeInput {
  spanId: string;
  /** `undefined` when the record names a span that is not in the trace. */
  span?: SpanHandle;
  output?: string;
  /** Why the work was delegated in the first place. */
  delegationReason?: string;
}

export interface MergeDetail {
  span: SpanHandle;
  evidence: Evidence;
  model?: string;
  settings: Record<string, string>;
  promptId?: string;
  /** NaN when not recorded. */
  tokens: number;
  stopReason?: string;
  humanReview?: string;
  selected: MergeInput[];
  excluded: (MergeInput & { reason: string | null })[];
  conflicts: { a: MergeInput; b: MergeInput; description: string; resolution: string | null }[];
}

function mergeInput(analysis: Analysis, spanId: string): MergeInput {
  const { run, turns, handoffs } = analysis;
  const index = run.find(spanId);
  if (index === NO_SPAN) return { spanId };
  const turn = turns.turnOf[index];
  const handoff =
    handoffs.find(({ calls }) => calls.includes(index)) ?? handoffs.find(({ receiver }) => receiver && receiver === turn);
  return {
    spanId,
    span: spanHandle(analysis, index),
    output: payloadText(spanOutput(run, turns, index)?.payload) || undefined,
    delegationReason: (handoff ? handoffPayload(run, turns, handoff).reason : undefined) ?? run.content(index).delegationReason,
  };
}

function mergeDetail(analysis: Analysis, merge: Merge): MergeDetail {
  const { run, turns, usage } = analysis;
  const input = (spanId: string) => mergeInput(analysis, spanId);
  // The synthesis may be recorded on the merge span or as a model call below it.
  const below = turns.kinds.slice(merge.span, run.after[merge.span]).lastIndexOf('model');
  const call = merge.span + Math.max(0, below);
  return {
    span: spanHandle(analysis, merge.span),
    evidence: merge.evidence,
    model: run.facts[merge.span]!.model ?? run.facts[call]!.model,
    settings: { ...run.content(call).settings, ...run.content(merge.span).settings },
    promptId: run.content(merge.span).references['Prompt id'],
    tokens: usage.subtreeTokens[merge.span]!,
    stopReason: run.facts[merge.span]!.stopReason ?? run.facts[call]!.stopReason,
    humanReview: merge.humanReview,
    selected: merge.selected.map(input),
    excluded: merge.excluded.map(({ spanId, reason }) => ({ ...input(spanId), reason })),
    conflicts: merge.conflicts.map((conflict) => ({ ...conflict, a: input(conflict.a), b: input(conflict.b) })),
  };
}

export const merges = (analysis: Analysis): MergeDetail[] => analysis.recordedMerges.map((merge) => mergeDetail(analysis, merge));
