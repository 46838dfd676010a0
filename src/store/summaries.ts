import { runsOf } from '../session/run-builder';
import { InputError } from '../trace/input-error';
import type { Span } from '../trace/span';
import type { Analyst } from './analyst';
import { patiently, type Database } from './database';
import { isFault } from './faults';
import type { Records, StoredTrace } from './records';
import type { RunList } from './run-list';
import { logsOnlyRow, startingRow, unsummarisedRow, type RunRow } from './run-rows';
import { withinTime } from './time-limit';

const MIN_REST_MS = 100;
/** Summaries are written together, after this much work. */
const ROUND_MS = 100;
/** A growing run is summarised again only after this many times as long as it took, so that it does not crowd out the others. */
const REST_PER_SUMMARY = 4;
const MAX_AT_ONCE_MS = 500;
/** Further behind than this, spans are pouring in, and the time is better spent on taking them than on rows that are made again anyway. */
const MAX_AT_ONCE_BACKLOG = 2000;
/** The most that the page opens. */
const MAX_RUN_BYTES = 1e9;

/** The traces whose run has changed, if any beside the list; something that the user should know; or how far an upgrade is. */
export type StoreEvent = { changed: string[] } | { told: string } | { progress: string };

interface Summary {
  run: StoredTrace[];
  /** Of each trace, `is_stale` and `edition` as they were before it was read. */
  states: TraceState[];
  rows: RunRow[];
}

type TraceState = [changes: number, edition: number] | undefined;

/** Keeps the list's rows in step with the records. */
export class Summaries {
  private isClosed = false;
  private readonly restsUntil = new Map<string, number>();

  constructor(
    private readonly parts: { db: Database; records: Records; runs: RunList; analyst: Analyst },
    private readonly emit: (event: StoreEvent) => void,
  ) {}

  /** Most traces arrive in one request, and can be listed before they are read back and analysed. */
  addAtOnce(traces: ReadonlyMap<StoredTrace, readonly Span[]>): void {
    if (traces.size === 0 || this.hasMoreStaleThan(MAX_AT_ONCE_BACKLOG + traces.size)) return;
    const done = new Map<StoredTrace, RunRow[]>();
    try {
      withinTime(MAX_AT_ONCE_MS, () =>
        traces.forEach((spans, trace) =>
          done.set(
            trace,
            runsOf(spans).map(({ analysis }) => startingRow(analysis)),
          ),
        ),
      );
    } catch {
      // The analyst takes the rest, one by one, and says which is at fault.
    }
    for (const [trace, rows] of done) this.parts.runs.replace([trace], rows.length > 0 ? rows : [logsOnlyRow(trace.traceId)]);
  }

  /** Brings some stale rows up to date, newest first. Says whether it did, or else whether any are left for later. */
  async step(allowsRests: boolean): Promise<'worked' | 'resting' | 'done'> {
    for (const [traceId, until] of this.restsUntil)
      if (!allowsRests || until < performance.now()) this.restsUntil.delete(traceId);
    const stale = this.stale();
    return stale.length === 0 ? 'done' : (await this.round(stale)) ? 'worked' : 'resting';
  }

  hasMoreStaleThan(count: number): boolean {
    return this.parts.db.value('SELECT 1 FROM traces WHERE is_stale LIMIT 1 OFFSET ?', count) !== undefined;
  }

  private stale(): string[] {
    const limit = 200 + this.restsUntil.size;
    return this.parts.db
      .rows<[string]>('SELECT trace_id FROM traces WHERE is_stale ORDER BY updated_at DESC LIMIT ?', limit)
      .flat();
  }

  /** Says whether any of them was due. */
  private async round(stale: string[]): Promise<boolean> {
    const { db, records } = this.parts;
    const deadline = performance.now() + ROUND_MS;
    const summaries: Summary[] = [];
    for (const traceId of stale) {
      const began = performance.now();
      if (began > deadline || this.isClosed) break;
      const run = this.restsUntil.has(traceId) ? [] : records.runOf(traceId);
      if (run.length === 0) continue;
      const states = run.map((trace) => this.stateOf(trace));
      summaries.push({ run, states, rows: await this.rowsOf(run) });
      const now = performance.now();
      for (const trace of run) this.restsUntil.set(trace.traceId, now + Math.max(MIN_REST_MS, (now - began) * REST_PER_SUMMARY));
    }
    if (summaries.length === 0 || this.isClosed) return false;
    await patiently(() => db.transaction(() => summaries.forEach((summary) => this.write(summary))));
    this.emit({ changed: [] });
    return true;
  }

  private stateOf({ id, traceId }: StoredTrace): TraceState {
    return this.parts.db.rows<[number, number]>(
      'SELECT is_stale, edition FROM traces WHERE id = ? AND trace_id = ?',
      id,
      traceId,
    )[0];
  }

  private async rowsOf(run: StoredTrace[]): Promise<RunRow[]> {
    const { records, analyst } = this.parts;
    const { traceId } = run[0]!;
    try {
      if (run.reduce((bytes, { id }) => bytes + records.bytesOf(id), 0) > MAX_RUN_BYTES)
        throw new Error('It is larger than 1 GB, which is the most that the page opens.');
      const rows = await analyst.summarise(run.map(({ id }) => id));
      return rows.length > 0 ? rows : [logsOnlyRow(traceId)];
    } catch (error) {
      if (isFault(error, 'locked', 'full', 'replaced')) throw error;
      const message = error instanceof InputError ? error.failure.cause : (error as Error).message;
      this.emit({
        told: `Run ${traceId} could not be summarised. ${message} It is listed as such, and GET /v1/traces/<id> gives the spans that can be read.`,
      });
      return [unsummarisedRow(traceId, message)];
    }
  }

  private write({ run, states, rows }: Summary): void {
    // If the run was deleted or lost text meanwhile, the rows would bring that back.
    if (run.some((trace, at) => this.stateOf(trace)?.[1] !== states[at]?.[1])) return;
    this.parts.runs.replace(run, rows);
    run.forEach(({ id }, at) =>
      this.parts.db.run('UPDATE traces SET is_stale = 0 WHERE id = ? AND is_stale = ?', id, states[at]![0]),
    );
  }

  close(): void {
    this.isClosed = true;
  }
}
