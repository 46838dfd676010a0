import type { IndexIntoSpans } from '../../trace/tree';
import { excerpt } from '../../trace/wording';
import { perAnalysis, type Analysis } from '../analyse';
import type { Handoff } from '../handoffs/handoffs';
import { findLosses, type LostFields } from '../handoffs/lost-fields';
import { inferMerges, type InferredMerge } from '../merges/inferred-merges';
import { filledTable } from '../messages/table';
import { findUnsourced, type Unsourced } from '../origin/unsourced';
import { NO_AGENT } from '../turns/agents';
import { timelineOf } from '../turns/timeline';
import { inSlices, type Work } from '../work';
import type { Detection } from './detection';
import { alteredValue } from './detectors/altered-value';
import { budgetExhausted } from './detectors/budget-exhausted';
import type { Detector, DraftDetection } from './detectors/detector';
import { handoffLoss } from './detectors/handoff-loss';
import { handoffNotReceived } from './detectors/handoff-not-received';
import { ignoredResult } from './detectors/ignored-result';
import { pingPong } from './detectors/ping-pong';
import { repeatedCall } from './detectors/repeated-call';
import { truncated } from './detectors/truncated';
import { unrecoveredError } from './detectors/unrecovered-error';
import { rankDivergences, type Divergence } from './divergence';
import { findFailures, handledErrors } from './failures';
import { findSuspects } from './suspects';
import { readToolCalls } from './tool-calls';

const DETECTORS: readonly Detector[] = [
  unrecoveredError,
  truncated,
  handoffLoss,
  pingPong,
  repeatedCall,
  ignoredResult,
  handoffNotReceived,
  budgetExhausted,
  alteredValue,
];

/** What went wrong in a run, as far as rules can tell. */
export interface Diagnosis {
  /** In the order in which the faults began. */
  detections: Detection[];
  /** The first divergence, then up to two runners-up. Empty for a healthy run. */
  divergences: Divergence[];
  inferredMerges: InferredMerge[];
  /** The hand-offs that lost fields. */
  losses: ReadonlyMap<Handoff, LostFields>;
  unsourced: Unsourced[];
  /** Spans whose error the run got over. */
  handledErrors: IndexIntoSpans[];
}

const QUOTE_LENGTH = 240;
const MAX_QUOTES = 4;

/** Each token and each moment counts once, however the spans nest or overlap. */
function costOf({ run, usage }: Analysis, affected: readonly IndexIntoSpans[]): Pick<Detection, 'tokens' | 'time'> {
  let [tokens, time, until] = [NaN, NaN, -Infinity];
  for (const index of [...new Set(affected)].sort((a, b) => run.spans[a]!.start - run.spans[b]!.start)) {
    const { start, end } = run.spans[index]!;
    const used = run.facts[index]!.tokens;
    if (usage.counts[index]) tokens = (tokens || 0) + used!.input + used!.output;
    if (!(end > until)) continue;
    time = (time || 0) + end - Math.max(start, until);
    until = end;
  }
  return { tokens, time };
}

function detectionOf(analysis: Analysis, { affected, quotes, blamed, ...draft }: DraftDetection): Detection {
  const span = draft.spans[0]!;
  return {
    ...draft,
    handoffs: draft.handoffs ?? [],
    origin: draft.origin ?? { span, reason: draft.message },
    agent: analysis.turns.turnOf[blamed ?? span]?.agent ?? NO_AGENT,
    quotes: quotes
      .filter(({ text }) => text.trim())
      .slice(0, MAX_QUOTES)
      .map((quote) => ({ span: quote.span, text: excerpt(quote.text, QUOTE_LENGTH) })),
    ...costOf(analysis, affected),
  };
}

function* examine(analysis: Analysis): Work<Diagnosis> {
  const { isGrowing } = analysis.run;
  const timeline = timelineOf(analysis);
  const unsourced = yield* findUnsourced(analysis, yield* filledTable(analysis));
  const toolCalls = yield* readToolCalls(analysis);
  const failures = yield* findFailures(analysis, toolCalls);
  const merges = isGrowing ? [] : yield* inferMerges(analysis);
  const losses = isGrowing ? new Map() : yield* findLosses(analysis);
  const observations = { analysis, toolCalls, failures, merges, losses, unsourced };
  const detections: Detection[] = [];
  for (const { waitsForEnd, find } of DETECTORS) {
    if (waitsForEnd && isGrowing) continue;
    for (const draft of yield* find(observations)) {
      yield;
      detections.push(detectionOf(analysis, draft));
    }
  }
  detections.sort((a, b) => timeline.momentOf(a.origin) - timeline.momentOf(b.origin));
  const suspects = isGrowing ? [] : yield* findSuspects(observations);
  return {
    detections,
    divergences: rankDivergences(analysis, detections, suspects, merges),
    inferredMerges: merges,
    losses,
    unsourced,
    handledErrors: handledErrors(analysis, failures),
  };
}

/** Reads the run's payloads, so it comes after the first paint. It runs once per snapshot, in slices that leave the thread free. */
export const diagnose = perAnalysis((analysis) => inSlices(examine(analysis)));
