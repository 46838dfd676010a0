import type { IndexIntoSpans } from '../../trace/tree';
import type { Handoff } from '../handoffs/handoffs';
import type { MessageRow } from '../messages/rows';

/**
 * What a message is to the reader. `prompt`: code or another agent put it into a prompt. `history`: it was said before this run's
 * request. `input` and `output`: of a step that is only code. `repeat`: it says nothing that its entry does not, and is not shown.
 */
export type Use =
  'said' | 'reasoning' | 'call' | 'result' | 'instructions' | 'tools' | 'prompt' | 'history' | 'input' | 'output' | 'repeat';

/** A row of the table of messages, in its place. Each row has exactly one item that is no reference. */
export interface Item {
  row: MessageRow;
  use: Use;
  /** The row has its place elsewhere. This only says that the call was given it. */
  isReference?: true;
}

/**
 * `agent`: a model call, or a turn whose calls are not recorded. `tool`: a call with its result, unless other work stands inside
 * the call: then a `return` follows that work. `branch` heads one of several that ran side by side.
 */
export type EntryKind = 'history' | 'user' | 'agent' | 'tool' | 'return' | 'code' | 'state' | 'handoff' | 'error' | 'branch';

/** One line or block of the transcript. */
export interface Entry {
  kind: EntryKind;
  span: IndexIntoSpans;
  items: Item[];
  /** How many calls and branches it stands in. */
  depth: number;
  /** The rows before this one in the table include all that the entries up to here show. */
  rowsBefore: number;
  /** Of a `tool`: a `return` follows. */
  hasInside?: boolean;
  /** Of a `handoff`: all that went to one turn. */
  handoffs?: readonly Handoff[];
  /** Of a `branch`: its number, from 1, and how many there are. */
  branch?: [number, number];
  /** Of a `return`: the last rows that were written inside the call. */
  lastInside?: MessageRow[];
}

export const entryOf = (kind: EntryKind, span: IndexIntoSpans, items: Item[] = []): Entry => ({
  kind,
  span,
  items,
  depth: 0,
  rowsBefore: 0,
});
