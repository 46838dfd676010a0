import type { Notice } from '../trace/notice';
import type { Micros } from '../trace/time';
import type { Connection } from './connection';

/** How an input goes on after the bytes that were there when it was opened. */
export interface Continuation {
  /** How long it had been unchanged by then. */
  idleMs: number;
  /** Resolves when there is more. What it gives may repeat spans, which merge. */
  next(signal: AbortSignal): Promise<Download>;
}

export interface Opened {
  body: ReadableStream<Uint8Array>;
  size?: number;
  /** What the source knows to be wrong with these bytes, such as that they are only part of the trace. Complete once the body has ended. */
  notices?: Notice[];
  continuation?: Continuation;
  /** How long a run that is read only once had been unchanged, if its source knows. */
  idleMs?: number;
}

/** One file or reply that holds spans. Its bytes are fetched when it is opened. */
export interface Download {
  /** How messages refer to it. */
  name: string;
  /** Where it lies, if it is a regular file on this machine. */
  path?: string;
  /** Which run it is, if it comes from a backend. */
  run?: { connection: Connection; id: string; spanId?: string };
  open(signal: AbortSignal): Promise<Opened>;
}

/** A run as a source lists it, before its spans are read. Whatever the source does not know is left out. */
export interface ListedRun {
  id: string;
  name: string;
  service?: string;
  start?: Micros;
  duration?: Micros;
  spanCount?: number;
  agents?: string[];
  errorCount?: number;
  conversation?: string;
  status?: 'ok' | 'error' | 'stopped' | 'running' | 'incomplete';
  /** Why the source could not summarise the run. */
  problem?: string;
}

export interface RunQuery {
  from?: Micros;
  to?: Micros;
  /** A service or a project. */
  service?: string;
  status?: 'ok' | 'error';
  text?: string;
  limit?: number;
  cursor?: string;
}

export interface RunPage {
  runs: ListedRun[];
  /** Pass it back to get the next page. */
  cursor?: string;
}

/** A source that keeps runs, and can be searched. */
export interface RunSource {
  list(query: RunQuery, signal: AbortSignal): Promise<RunPage>;
  /** The values that a query's `service` can take. */
  services(signal: AbortSignal): Promise<string[]>;
  download(id: string): Download;
}
