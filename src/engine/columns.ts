import type { Micros } from '../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';

export const FLAG = { error: 1, placeholder: 2, plumbing: 4, turn: 8, running: 16, estimated: 32 } as const;

export const SEVERAL_SENDERS = -2;

export interface RowBadge {
  label: string;
  tone: 'error' | 'warning' | 'neutral';
  /** The longer form, for a tooltip. */
  detail?: string;
}

/**
 * What the page needs to draw any row, as columns in tree order.
 * Rows move when a run grows, so whatever must outlast a snapshot holds span keys.
 */
export interface Columns {
  parent: Int32Array;
  /** From the start of the run. NaN when not recorded. */
  start: Float64Array;
  end: Float64Array;
  /** Index into SPAN_KINDS. */
  kind: Uint8Array;
  /** Index into the run's agents, or -1. */
  agent: Int32Array;
  /** The agent that handed off to this row, -1 for none, or SEVERAL_SENDERS. */
  from: Int32Array;
  flags: Uint8Array;
  /** Counted tokens of the subtree. NaN when none are recorded. */
  tokens: Float64Array;
  /** Index into `labels`. */
  label: Uint32Array;
  labels: string[];
  /** Few rows have any. */
  marks: Map<IndexIntoSpans, RowBadge[]>;
  /** All span keys in one string, which crosses from the worker far faster than a list. Key `i` is `[keyStart[i], keyStart[i + 1])`. */
  keys: string;
  keyStart: Uint32Array;
  duration: Micros;
}

export const keyAt = ({ keys, keyStart }: Columns, row: IndexIntoSpans): string => keys.slice(keyStart[row], keyStart[row + 1]);

export function rowOfKey(columns: Columns, key: string | undefined): IndexIntoSpans {
  if (!key) return NO_SPAN;
  const { keys, keyStart } = columns;
  let row = 0;
  for (let at = keys.indexOf(key); at >= 0; at = keys.indexOf(key, at + 1)) {
    while (keyStart[row]! < at) row++;
    if (keyStart[row] === at && keyStart[row + 1] === at + key.length) return row;
  }
  return NO_SPAN;
}
