import type { Part } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';

/** `program`: code wrote it, perhaps around text that it pasted in. */
export type Author = 'user' | 'program' | 'model' | 'tool';

/** One part of one message, however many prompts, states and envelopes repeat it. Two calls that say the same make two rows. */
export interface MessageRow {
  /** Its place in the table. A row comes after the rows that its writer was given. */
  index: number;
  part: Part;
  /** Its words, a call's arguments, or a result. */
  text: string;
  author: Author;
  /** As first seen. `tools` is the list of tools that a model was offered. */
  role: string;
  name?: string;
  /** The framework says that its message only repeats what another agent said or did. */
  isRestated?: true;
  /** The span that wrote it, or else the first that was given it. */
  span: IndexIntoSpans;
  /** `span` wrote it. Otherwise it is known only from an input. */
  isOutput: boolean;
}

/** What one span was given and what it wrote. */
export interface Exchange {
  span: IndexIntoSpans;
  /** `entry`: the span through which a request came in. `agent`: a turn whose prompts are not recorded. `code`: a step with no call in it. */
  kind: 'entry' | 'model' | 'tool' | 'agent' | 'code';
  /** As recorded, in order. A row whose `span` is this one is new here. */
  given: MessageRow[];
  wrote: MessageRow[];
  /** Of a model call: the tools that it was offered. */
  offered?: MessageRow;
  /** Of a model call that records only what was new: the call whose prompt and reply it was given too. */
  continues?: Exchange;
  /** Of a tool call: where a model asked for it. */
  request?: MessageRow;
  /** Its input is cut, redacted or not recorded, so a text that it lacks may have been there. */
  isPartial: boolean;
}

export function textOfPart(part: Part): string {
  if (part.type === 'tool-call') return part.arguments;
  if (part.type === 'tool-result') return part.result;
  return part.type === 'media' ? (part.uri ?? '') : part.text;
}

/** A system prompt, or the list of tools. Either is long, and holds words and values by chance. */
export const isInstruction = ({ role }: MessageRow): boolean => role === 'system' || role === 'tools';
