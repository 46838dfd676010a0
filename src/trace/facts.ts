import type { Content, StateChange } from './content';
import type { RecordedScore } from './score';
import type { Span, SpanEvent, SpanRef } from './span';
import type { IndexIntoSpans } from './tree';

export const SPAN_KINDS = [
  'other',
  'agent',
  'model',
  'tool',
  'retrieval',
  'workflow',
  'step',
  'handoff',
  'merge',
  'guardrail',
] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** What an agent is called when the trace offers nothing better. */
export const UNNAMED_AGENT = 'agent';

export type HandoffKind = 'delegate' | 'transfer' | 'message';
export type Evidence = 'recorded' | 'inferred';

/** `input` includes cache reads and writes, and `output` includes reasoning, whatever the emitter does. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Of the cache writes, those kept for an hour, which cost more. */
  cacheWriteHour?: number;
  reasoning?: number;
  inputAudio?: number;
  outputAudio?: number;
}

export interface SpanError {
  code?: string;
  message?: string;
}

/** A call that asks for another agent to take over or to help. */
interface HandoffCall {
  /** As the call spells it, which may differ from the agent's name in case and punctuation. */
  to: string;
  kind: HandoffKind;
  /** Only the tool's name suggests a hand-off, so it counts only if an agent of that name is in the run. */
  byNameOnly?: boolean;
}

/**
 * What one span means, in no vendor's words. Facts are found before the first paint, so they must be
 * cheap; whatever needs a payload decoded is `Content`.
 */
export class Facts {
  kind: SpanKind | undefined = undefined;
  /** The agent that this span itself names. On a span of kind `agent`, it starts a turn. */
  agent: string | undefined = undefined;
  /** For a span typed "agent" with no name: what to call it if it turns out to do work of its own. */
  fallbackName: string | undefined = undefined;
  /** What other spans call the agent in `parentAgent`, where that is not its name. */
  agentId: string | undefined = undefined;
  role: string | undefined = undefined;
  /** The name or id of the agent that delegated to `agent`, where the span says so. */
  parentAgent: string | undefined = undefined;
  /** The context that the span received in a message, which may lie in another trace. */
  receivedFrom: SpanRef | undefined = undefined;
  /** The span that a turn names as having passed control to it. */
  sender: IndexIntoSpans | undefined = undefined;
  /** The turns after which the framework's own graph ran this one. It stands in for the order in time. */
  follows: IndexIntoSpans[] | undefined = undefined;
  handoffCall: HandoffCall | undefined = undefined;
  /** The name of the first convention to set `sender`, `follows` or `handoffCall`. */
  linkedBy: string | undefined = undefined;
  /** The span carries a hand-off's payload or reason, so it starts a turn whatever its kind. */
  recordsHandoff: boolean | undefined = undefined;
  model: string | undefined = undefined;
  /** The model that answered, where a span with tokens names it. `model` may be only an alias or a deployment. */
  responseModel: string | undefined = undefined;
  /** The model runs on the user's own server, so no list price holds. */
  isSelfHosted: boolean | undefined = undefined;
  tool: string | undefined = undefined;
  /** As recorded on this span, which may repeat its children's. */
  tokens: Tokens | undefined = undefined;
  costUsd: number | undefined = undefined;
  /** Two spans with one response id are one model call. */
  responseId: string | undefined = undefined;
  /** `completed`, `truncated`, `budget_exhausted`, `cancelled`, `human_override`, `error`, `tool_call`, `content_filter`, `paused`, or as written. */
  stopReason: string | undefined = undefined;
  /** `false` when the span looks failed but is known not to be, as with a pause raised as an exception. */
  error: SpanError | false | undefined = undefined;
  /** The session or thread that the span belongs to, which may go on over several traces. */
  conversationId: string | undefined = undefined;
  /** Log records about this span that name the span above it. */
  logs: SpanEvent[] | undefined = undefined;
  /** The scores that are recorded on this span. */
  scores: RecordedScore[] | undefined = undefined;
  /** Finds the input and output that only the span's neighbours record. */
  borrow: (() => Pick<Content, 'input' | 'output'>) | undefined = undefined;
  /** Reads what the span wrote to a graph's state. It gives nothing for a span that is no step of the graph. */
  readState: ((span: Span, parent: Span | undefined) => StateChange | undefined) | undefined = undefined;
  /** It is no model call, yet its content defines tools: all of an agent's, or the one that it runs. */
  definesTools: boolean | undefined = undefined;
  /** Framework machinery that the reader can hide. */
  plumbing: boolean | undefined = undefined;
  /** The span's name filled in, where that is only a template. */
  title: string | undefined = undefined;
  /** What the emitter calls the whole run, where the span's own name says less. */
  runName: string | undefined = undefined;
  /** The turn answers one request of the user's, in a run that may hold several. */
  takesRequest: boolean | undefined = undefined;
  /** The call that started this turn returned without waiting for it. */
  isInBackground: boolean | undefined = undefined;
  /** Its start or its end is not recorded, and was taken from a neighbouring record. */
  isTimeEstimated: boolean | undefined = undefined;
  /** The span carries the task's goal or budget. */
  isTask: boolean | undefined = undefined;
}
