import type { IndexIntoSpans } from '../../../trace/tree';
import type { Analysis } from '../../analyse';
import type { Detection } from '../detection';
import type { FailedStep } from '../failures';
import type { Handoff } from '../../handoffs/handoffs';
import type { LostFields } from '../../handoffs/lost-fields';
import type { InferredMerge } from '../../merges/inferred-merges';
import type { Unsourced } from '../../origin/unsourced';
import type { ToolCall } from '../tool-calls';
import type { Work } from '../../work';

/** What several detectors need, read once. */
export interface Observations {
  analysis: Analysis;
  toolCalls: readonly ToolCall[];
  failures: readonly FailedStep[];
  merges: readonly InferredMerge[];
  losses: ReadonlyMap<Handoff, LostFields>;
  unsourced: readonly Unsourced[];
}

/** A detection before its cost is counted. */
export interface DraftDetection extends Omit<Detection, 'agent' | 'handoffs' | 'origin' | 'tokens' | 'time'> {
  handoffs?: Detection['handoffs'];
  /** Without one, the fault began at its first span. */
  origin?: Detection['origin'];
  /** A span of the agent at fault, where that is not the agent of the first span. */
  blamed?: IndexIntoSpans;
  /** The spans whose work the fault affected. */
  affected: readonly IndexIntoSpans[];
}

export interface Detector {
  /** What it reports could still be put right by a span to come, so it waits until the run has stopped growing. */
  waitsForEnd: boolean;
  find(observations: Observations): Work<DraftDetection[]>;
}
