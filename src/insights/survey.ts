import type { Analysis } from '../analysis/analyse';
import { pricesInAddress } from '../analysis/usage/price-overrides';
import { nextTask } from '../analysis/work';
import type { AnyConnection } from '../sources/connection';
import type { RunQuery } from '../sources/source';
import { failureOf, type Failure } from '../trace/input-error';
import { Session } from '../session/session';
import { digestOf, type Digest } from './digest';
import { sumUp, type Insights } from './insights';
import { listRuns, type Batch } from './read-source';

export interface SourceQuery {
  connection: AnyConnection;
  query: RunQuery;
  limit: number;
}

export interface SurveyProgress {
  read: number;
  total: number;
}

export interface SurveyListener {
  progress(progress: SurveyProgress): void;
  /** Resolves if the reader cancels. The runs that have been read by then are still summed. */
  cancelled(): Promise<void>;
}

export interface Survey {
  insights: Insights;
  /** The runs that there were to read. */
  total: number;
  /** The source has more runs than the limit. */
  hasMore: boolean;
  /** Runs that the source has yet to index, and that its filters may have missed. */
  pendingCount?: number;
  wasCancelled: boolean;
  /** Runs that were listed and could not be read. */
  unread: number;
  /** Why the first of those could not, or why the source gave no list. */
  failure?: Failure;
}

const REQUESTS_AT_ONCE = 4;
/** How often progress is told, and the thread is left free to hear of a cancellation. */
const PAUSE_EVERY_MS = 80;

/** Sums up runs that are open already, or those that a source lists. `prices` is the text of the reader's price table. */
export async function survey(input: Analysis[] | SourceQuery, listener: SurveyListener, prices?: string): Promise<Survey> {
  const abort = new AbortController();
  const { signal } = abort;
  void listener.cancelled().then(() => abort.abort());
  const digests = new Map<string, Digest>();
  const result: Omit<Survey, 'insights' | 'wasCancelled'> = { total: 0, hasMore: false, unread: 0 };
  let pauseDue = 0;
  let progressTimer: ReturnType<typeof setTimeout> | undefined;

  function tellProgress() {
    progressTimer = undefined;
    listener.progress({ read: digests.size, total: result.total });
  }

  async function add(analysis: Analysis, id: string) {
    if (signal.aborted) return;
    digests.set(analysis.run.traceIds[0]!, await digestOf(analysis, id));
    progressTimer ??= setTimeout(tellProgress, PAUSE_EVERY_MS);
    if (performance.now() < pauseDue) return;
    pauseDue = performance.now() + PAUSE_EVERY_MS;
    await nextTask();
  }

  function fail(error: unknown, runs: number) {
    if (signal.aborted) return;
    result.unread += runs;
    result.failure ??= failureOf(error);
  }

  async function read({ ids, download }: Batch) {
    const session = new Session();
    await session.read([download], signal);
    for (const { analysis } of session.runs()) await add(analysis, ids.length === 1 ? ids[0]! : analysis.run.traceIds[0]!);
  }

  async function readSource({ connection, query, limit }: SourceQuery) {
    const { kept, batches, ...known } = await listRuns(connection, query, limit, signal);
    for (const digest of kept) digests.set(digest.line.id, digest);
    Object.assign(result, known, { total: batches.reduce((sum, { ids }) => sum + ids.length, kept.length) });
    tellProgress();
    const waiting = batches.values();
    async function readInTurn() {
      for (const batch of waiting)
        if (!signal.aborted) await read(batch).catch((error: unknown) => fail(error, batch.ids.length));
    }
    await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, readInTurn));
  }

  if (Array.isArray(input)) {
    result.total = input.length;
    tellProgress();
    for (const analysis of input) await add(analysis, analysis.run.traceIds[0]!);
  } else await readSource(input).catch((error: unknown) => fail(error, 0));

  clearTimeout(progressTimer);
  // Replies come in any order, and agents' colours follow the order of the runs.
  const inOrder = [...digests.values()].sort(
    ({ line: a }, { line: b }) => (a.start || 0) - (b.start || 0) || (a.id < b.id ? -1 : 1),
  );
  return { ...result, insights: sumUp(inOrder, pricesInAddress(prices).prices), wasCancelled: signal.aborted };
}
