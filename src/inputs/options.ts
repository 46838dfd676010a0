import type { Rates } from '../analysis/usage/price-overrides';

// The published types lead here, so this file must not lead on to the types of a package that is only bundled.
import type { Progress } from '../formats/read-spans';
import type { Redactor } from '../redact/redactor';

/** A file, a folder, an address, a backend's link, a trace id or `-` for standard input; or the bytes of a trace file. */
export type Input = string | Uint8Array;

/** Where a trace id or a backend's link is looked up. */
export interface SourceOptions {
  /** The path of a JSON file that names backends. */
  config?: string;
  /** Backends, each as `type=address`. */
  source?: string[];
  /** The store's folder. */
  data?: string;
}

export interface ReadingOptions extends SourceOptions {
  /** What to redact besides credentials. */
  redact?: RegExp | string | (RegExp | string)[];
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** @internal The command's own, which goes on to redact its errors with what it has learned. It must distinguish. */
  redactor?: Redactor;
}

export interface OpenOptions extends ReadingOptions {
  /** The span or resource attribute that names agents, in place of every convention. */
  agentAttribute?: string;
  /** Joins the traces of this conversation into one run. */
  conversation?: string;
  /** A price table or its JSON text: US dollars per million tokens, by model. */
  prices?: Record<string, Rates> | string;
}

export interface DiffOptions extends ReadingOptions {
  /** The trace id of the run to compare, where an input holds several. */
  runA?: string;
  runB?: string;
  /** Compares only these two spans, with all below them. */
  spanA?: string;
  spanB?: string;
  /** Hears of each fault of an input. A file that was cut short may be why two runs differ, or why they seem not to. */
  onNotice?(message: string): void;
}
