import type { Analysis, Merge } from '../analysis/analyse';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { handoffPayload } from '../analysis/handoffs/payload';
import type { InferredMerge, Inclusion } from '../analysis/merges/inferred-merges';
import { NgramIndex } from '../analysis/text/ngram-index';
import { timelineOf } from '../analysis/turns/timeline';
import { spanOutput } from '../analysis/turns/turn-content';
import { agentName, promptOf } from '../analysis/turns/turn-text';
import type { Turn } from '../analysis/turns/turns';
import { payloadText } from '../trace/content';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { withMatches, type MarkedText } from './marked-text';
import { handoffsAt } from './span';
import { spanHandle, type SpanHandle } from '../analysis/span-label';

/** A result that a merge weighed. */
export interface MergeInput {
  spanId: string;
  /** `undefined` when the record names a span that is not in the trace. */
  span?: SpanHandle;
  output?: string;
  /** Why the work was delegated in the first place. */
  delegationReason?: string;
  /** For an inferred merge: how much of the result its prompt holds, and which words. */
  reach?: Inclusion;
  matched?: MarkedText;
}

function mergeInput(analysis: Analysis, spanId: string): MergeInput {
  const { run, turns, handoffs } = analysis;
  const index = run.find(spanId);
  if (index === NO_SPAN) return { spanId };
  const turn = turns.turnOf[index];
  const handoff = handoffs.find(({ calls }) => calls.includes(index)) ?? (turn && timelineOf(analysis).handoffsTo(turn)[0]);
  return {
    spanId,
    span: spanHandle(analysis, index),
    output: payloadText(spanOutput(run, turns, index)?.payload) || undefined,
    delegationReason: (handoff ? handoffPayload(run, turns, handoff).reason : undefined) ?? run.content(index).delegationReason,
  };
}

/** By span id: the workers of an inferred merge, with the text of each that the prompt holds. */
function inferredInputs(analysis: Analysis, { span, results }: InferredMerge): Map<string, MergeInput> {
  const { run, turns } = analysis;
  const prompt = new NgramIndex(promptOf(analysis, span)?.text ?? '');
  return new Map(
    results.map(({ turn, result, reach }) => {
      const { spanId } = run.spans[turn.span]!;
      const [handoff] = timelineOf(analysis).handoffsTo(turn);
      const input: MergeInput = {
        spanId,
        span: { ...spanHandle(analysis, turn.span), label: agentName(analysis, turn.span) },
        output: result?.text,
        delegationReason: (handoff && handoffPayload(run, turns, handoff).reason) ?? undefined,
        reach,
        matched: result && (reach === 'whole' || reach === 'part') ? withMatches(result.text, prompt) : undefined,
      };
      return [spanId, input];
    }),
  );
}

/** The turns that worked beside those which a recorded merge names, since the merge before it, and of which no merge says anything. */
function unmentionedWorkers(analysis: Analysis, merge: Merge): Turn[] {
  const { run, turns, recordedMerges } = analysis;
  const timeline = timelineOf(analysis);
  const namedBy = ({ selected, excluded }: Merge) =>
    [...selected, ...excluded.map(({ spanId }) => spanId)].map((id) => run.find(id)).filter((span) => span !== NO_SPAN);
  const holds = (outer: IndexIntoSpans, inner: IndexIntoSpans) => outer <= inner && inner < run.after[outer]!;
  // A record may name a worker by its turn, by a call inside it, or by the tool call that ran it.
  const callerOf = (turn: Turn | undefined) => (turn && holds(turn.span, merge.span) ? turn : turn?.above);
  const callers = new Set([turns.turnOf[merge.span], ...namedBy(merge).map((span) => callerOf(turns.turnOf[span]))]);
  const named = recordedMerges.flatMap(namedBy);
  const called = new Set(named.flatMap((span) => handoffsAt(analysis, span)).map((at) => analysis.handoffs[at]!.receiver));
  const isNamed = (turn: Turn) =>
    called.has(turn) ||
    named.some(
      (span) => turns.turnOf[span] === turn || holds(turn.span, span) || (holds(span, turn.span) && !holds(span, merge.span)),
    );
  const earlier = recordedMerges
    .map(({ span }) => span)
    .filter((span) => run.parent[span] === run.parent[merge.span] && timeline.byStart(span, merge.span) < 0);
  return timeline.turns.filter(
    (turn) =>
      callers.has(turn.above) &&
      !holds(turn.span, merge.span) &&
      timeline.byStart(turn.span, merge.span) < 0 &&
      earlier.every((span) => timeline.byStart(span, turn.span) < 0) &&
      !isNamed(turn),
  );
}

const allMerges = async (analysis: Analysis) => [...analysis.recordedMerges, ...(await diagnose(analysis)).inferredMerges];

/** The positions of the run's merges, recorded and inferred. Those with something under `heading` come first. */
export async function mergeList(analysis: Analysis, heading: 'conflicts' | 'excluded'): Promise<number[]> {
  const merges = await allMerges(analysis);
  const isEmpty = (position: number) => Number(merges[position]![heading].length === 0);
  return [...merges.keys()].sort((a, b) => isEmpty(a) - isEmpty(b));
}

export async function mergeDetail(analysis: Analysis, position: number) {
  const { run, turns, usage } = analysis;
  const merge = analysis.recordedMerges[position] ?? (await allMerges(analysis))[position];
  if (!merge) return null;
  const inferred = 'results' in merge ? inferredInputs(analysis, merge as InferredMerge) : undefined;
  const input = (spanId: string) => inferred?.get(spanId) ?? mergeInput(analysis, spanId);
  // The synthesis may be recorded on the merge span or as a model call below it.
  const below = turns.kinds.slice(merge.span, run.after[merge.span]).lastIndexOf('model');
  const call = merge.span + (inferred ? 0 : Math.max(0, below));
  return {
    span: spanHandle(analysis, merge.span),
    evidence: merge.evidence,
    model: run.facts[merge.span]!.model ?? run.facts[call]!.model,
    settings: { ...run.content(call).settings, ...run.content(merge.span).settings },
    promptId: run.content(merge.span).references.promptId,
    /** NaN when not recorded. */
    tokens: usage.subtreeTokens[merge.span]!,
    stopReason: run.facts[merge.span]!.stopReason ?? run.facts[call]!.stopReason,
    humanReview: merge.humanReview,
    selected: merge.selected.map(input),
    excluded: merge.excluded.map(({ spanId, reason }) => ({ ...input(spanId), reason })),
    /** Results of which the trace does not show whether they were used. */
    unknown: [...(inferred?.values() ?? [])].filter(({ reach }) => reach === 'unknown'),
    /** Workers that a recorded merge neither selects nor excludes. */
    unmentioned: inferred ? [] : unmentionedWorkers(analysis, merge).map(({ span }) => input(run.spans[span]!.spanId)),
    cut: merge.cut,
    conflicts: merge.conflicts.map((conflict) => ({ ...conflict, a: input(conflict.a), b: input(conflict.b) })),
  };
}

export type MergeDetail = NonNullable<Awaited<ReturnType<typeof mergeDetail>>>;
