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

export const RUN_STATUSES = ['ok', 'error', 'stopped', 'running', 'incomplete'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** Where a run holds the text that was searched for. */
export interface RunMatch {
  /** Left out for a note on the whole run. */
  spanId?: string;
  excerpt: [before: string, hit: string, after: string];
  /** How many spans hold it. */
  spanCount?: number;
  isInNote?: boolean;
}

/** A run as a source lists it, before its spans are read. Whatever the source does not know is left out. */
export interface ListedRun {
  id: string;
  /** Its goal, else its name. */
  name: string;
  service?: string;
  /** The open file that it came from. */
  file?: string;
  start?: Micros;
  duration?: Micros;
  spanCount?: number;
  agents?: string[];
  tools?: string[];
  models?: string[];
  errorCount?: number;
  conversation?: string;
  status?: RunStatus;
  /** An excerpt. */
  answer?: string;
  /** Their types, each once. Empty when the detectors have run and found nothing. */
  detections?: string[];
  scores?: { name: string; value: number | string }[];
  inputTokens?: number;
  outputTokens?: number;
  /** Left out unless every call has a cost. */
  costUsd?: number;
  /** Some of the cost comes from a price list and not from the trace. */
  isCostEstimated?: boolean;
  verdict?: 'right' | 'wrong';
  noteCount?: number;
  /** From a source that does not keep notes: the trace keys under which this run's would be kept. */
  noteKeys?: string[];
  /** No agent, model or tool ran. */
  isPlain?: boolean;
  /** Only when the query has `text`, and a span or a note holds it. */
  match?: RunMatch;
  /** Why the source could not summarise the run. */
  problem?: string;
}

export const SORT_KEYS = [
  'start',
  'duration',
  'tokens',
  'cost',
  'detections',
  'status',
  'goal',
  'answer',
  'verdict',
  'notes',
  'agents',
  'tools',
  'models',
] as const;

/** Runs that lack the value come last in either direction, and equal ones newest first. A status and a verdict sort by name. */
export interface RunSort {
  by: (typeof SORT_KEYS)[number] | `score:${string}`;
  isAscending?: boolean;
}

/** A run must meet every condition. */
export interface RunQuery {
  from?: Micros;
  to?: Micros;
  /** A service or a project. */
  service?: string;
  /** `error` also takes a run that got over a span's error, and `ok` does not. */
  status?: RunStatus;
  /** In any case, in goals, answers, ids, agents, tools, detections, attribute values, notes and payloads. */
  text?: string;
  /** A type, `any` or `none`. */
  detection?: string;
  agent?: string;
  tool?: string;
  model?: string;
  /** Each on any span or resource: the whole value as text, or one item of a list. */
  attributes?: [key: string, value: string][];
  conversation?: string;
  verdict?: 'right' | 'wrong' | 'none';
  hasNotes?: boolean;
  /** The bounds are included. With only a name, the run must have that score. */
  score?: { name: string; min?: number; max?: number; value?: string };
  /** Input and output together. */
  minTokens?: number;
  minCostUsd?: number;
  /** Newest first by default. */
  sort?: RunSort;
  /** Plain traces are left out by default. */
  showsPlain?: boolean;
  limit?: number;
  cursor?: string;
}

export interface RunPage {
  runs: ListedRun[];
  /** Pass it back to get the next page. */
  cursor?: string;
  /** How many plain traces meet the query, on all of its pages, whether they are shown or not. */
  plainCount?: number;
  /** How many of the source's runs it has yet to analyse or index. A filter or a search may miss them, so the reader must be told. */
  pendingCount?: number;
}

/** What there is to choose from in the list's filters. */
export type RunFacets = Record<'agents' | 'tools' | 'models' | 'detections' | 'scores' | 'attributeKeys', string[]>;

/** A source that keeps runs, and can be searched. */
export interface RunSource {
  list(query: RunQuery, signal: AbortSignal): Promise<RunPage>;
  /** The values that a query's `service` can take. */
  services(signal: AbortSignal): Promise<string[]>;
  /** Only of a source that applies the whole of a query. */
  facets?(signal: AbortSignal): Promise<RunFacets>;
  download(id: string): Download;
}
