import type { Evidence } from '../../trace/facts';
import type { Micros } from '../../trace/time';
import type { IndexIntoSpans } from '../../trace/tree';
import type { IndexIntoAgents } from '../turns/agents';
import type { Handoff } from '../handoffs/handoffs';
import type { Quote } from '../turns/turn-text';

/** The failure modes of the MAST taxonomy (Cemri et al., arXiv 2503.13657) that a rule can show. */
export const MAST_MODES = {
  '1.3': 'Step repetition',
  '1.5': 'Unaware of when to stop',
  '2.4': 'Information withholding',
  '2.5': 'Ignored another agent’s input',
} as const;
export type MastMode = keyof typeof MAST_MODES;

/** These names are public: `inspect --json` prints them and `--fail-on` takes them. */
export const DETECTION_TYPES = [
  'ping-pong',
  'repeated-call',
  'tool-error',
  'unrecovered-error',
  'truncated',
  'ignored-result',
  'handoff-loss',
  'handoff-not-received',
  'budget-exhausted',
  'altered-value',
] as const;
export type DetectionType = (typeof DETECTION_TYPES)[number];

/** A step at which the run may have gone wrong. */
export interface Suspect {
  span: IndexIntoSpans;
  reason: string;
  /** It went wrong as the span ended, so whatever happened inside the span came first. */
  isAtEnd?: boolean;
}

/** One fault of the run, however many spans it touches. */
export interface Detection {
  type: DetectionType;
  title: string;
  message: string;
  /** `null` for an operational fault, which lies outside MAST. */
  mast: MastMode | null;
  /** `judged`: a model said so. No rule does. */
  evidence: Evidence | 'judged';
  agent: IndexIntoAgents;
  /** Never empty. The first is the one to look at first. */
  spans: IndexIntoSpans[];
  /** The hand-offs at fault, if any. */
  handoffs: Handoff[];
  quotes: Quote[];
  /** Where the fault began, which may be before it showed. */
  origin: Suspect;
  /** What the work that the fault affected had cost. NaN when not recorded. */
  tokens: number;
  time: Micros;
}
