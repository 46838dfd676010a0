import { hash } from 'node:crypto';
import { mergedOtlp, readRequest, runsOfSpans, runsOfText, type BodyKind } from '../../engine/bodies';
import { spanRedactor } from '../../redact/redact-span';
import { Redactor } from '../../redact/redactor';
import type { RunQuery } from '../../sources/source';
import { InputError } from '../../trace/input-error';
import type { Span } from '../../trace/span';
import { Records, type StoredTrace } from './records';
import { expirePayloads, sampleRuns } from './retention';
import { RunList } from './run-list';
import { inTransaction, openDatabase, Statements } from './schema';

export type { BodyKind };

export interface StoreOptions {
  folder: string;
  /** Regular expressions for further text to redact. */
  redact?: string[];
  /** How long payloads are kept after a run's last span. Without it, for ever. */
  payloadLifeMs?: number;
  /** The share of healthy runs that is kept. Without it, all. */
  sampleHealthy?: number;
}

export interface Receipt {
  /** Records that are now in the store, including any that already were. */
  stored: number;
  /** Records that name no trace or no span. */
  rejected: number;
  traceIds: string[];
  /** Faults of the input that did not keep the rest from being stored. */
  notices: string[];
}

/** Summaries are brought up to date in slices of this length, with rests so that intake keeps most of the thread. */
const SLICE_MS = 20;
const [MIN_REST_MS, REST_PER_SLICE] = [100, 8];

/** The built-in store. Every method that changes it has committed by the time that it returns. */
export class Store {
  private readonly sql: Statements;
  private readonly records: Records;
  private readonly runs: RunList;
  private readonly redact: (span: Span) => Span;
  private summaryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly options: StoreOptions,
    private readonly changed: (traceIds: string[]) => void = () => {},
  ) {
    this.sql = new Statements(openDatabase(options.folder));
    this.records = new Records(this.sql);
    this.runs = new RunList(this.sql);
    this.redact = spanRedactor(new Redactor(options.redact));
    this.summariseLater(0);
  }

  async ingest(kind: BodyKind, body: Uint8Array, now = Date.now()): Promise<Receipt | { unreadable: string }> {
    const read = await readRequest(kind, body, () => hash('sha256', body).slice(0, 32)).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (read instanceof InputError) return { unreadable: read.message };

    const byTrace = new Map<string, Span[]>();
    for (const span of read.spans) {
      if (!byTrace.has(span.traceId)) byTrace.set(span.traceId, []);
      byTrace.get(span.traceId)!.push(this.redact(span));
    }
    const changed = this.write(() => [...byTrace].flatMap(([traceId, spans]) => this.add(traceId, spans, now)));
    this.changed(changed);
    return { stored: read.spans.length, rejected: read.rejected, traceIds: [...byTrace.keys()], notices: read.notices };
  }

  /** Returns the traces whose run has changed. */
  private add(traceId: string, spans: Span[], now: number): string[] {
    const { isNew, hasChanged } = this.records.add(traceId, spans, now, this.options.sampleHealthy !== undefined);
    if (!hasChanged) return [];
    const isLinked = this.records.isLinked(traceId);
    if (isNew && !isLinked) {
      // Most traces arrive in one batch, and can be summarised without being read back.
      this.runs.add(runsOfSpans(spans), now);
    } else {
      this.records.markChanged(traceId, now);
      this.summariseLater(MIN_REST_MS);
    }
    return isLinked ? this.records.runOf(traceId).map((trace) => trace.traceId) : [traceId];
  }

  private write<Result>(work: () => Result): Result {
    return inTransaction(this.sql.db, work);
  }

  private summariseLater(delayMs: number): void {
    this.summaryTimer ??= setTimeout(() => {
      this.summaryTimer = undefined;
      const began = performance.now();
      if (!this.summarise(SLICE_MS)) return;
      this.changed([]);
      this.summariseLater(Math.max(MIN_REST_MS, (performance.now() - began) * REST_PER_SLICE));
    }, delayMs).unref();
  }

  /** Brings the newest stale summaries up to date, for about this long. Says whether there were any. */
  private summarise(budgetMs: number): boolean {
    const deadline = performance.now() + budgetMs;
    const nextStale = () => this.sql.value<string>('SELECT trace_id FROM traces WHERE is_stale ORDER BY updated_at DESC LIMIT 1');
    if (nextStale() === undefined) return false;
    this.write(() => {
      for (let traceId; performance.now() < deadline && (traceId = nextStale()) !== undefined;) {
        const run = this.records.runOf(traceId);
        this.runs.replace(run, runsOfText(this.records.pages(run)));
      }
    });
    return true;
  }

  list(query: RunQuery, now = Date.now()) {
    return this.runs.list(query, now);
  }

  /** What a reader needs to fetch a run page by page. */
  locate(traceId: string) {
    return this.placeOf(this.records.runOf(traceId));
  }

  locateConversation(id: string) {
    return this.placeOf(this.runs.inConversation(id).flatMap((traceId) => this.records.runOf(traceId)));
  }

  private placeOf(run: StoredTrace[]) {
    if (run.length === 0) return undefined;
    const updatedAt = run.reduce((latest, trace) => Math.max(latest, trace.updatedAt), 0);
    return { traces: run.map(({ id }) => id), latest: this.records.latest(), updatedAt };
  }

  page(trace: number, after: number, until: number) {
    return this.records.page(trace, after, until);
  }

  /** The first page of each trace of these runs, which for most is all, and where the longer ones go on. */
  firstPages(traceIds: string[]): { text: string; unfinished: [trace: number, after: number][] } {
    const pages = traceIds
      .flatMap((traceId) => this.records.runOf(traceId))
      .map(({ id }) => ({ id, ...this.records.page(id, 0, Number.MAX_SAFE_INTEGER) }));
    return {
      text: pages.map(({ text }) => text).join(''),
      unfinished: pages.flatMap(({ id, last }) => (last === undefined ? [] : [[id, last]])),
    };
  }

  /** One trace as an OTLP/JSON document, with each span once. */
  otlp(traceId: string): string | undefined {
    return mergedOtlp(this.records.pages(this.records.runOf(traceId).filter((trace) => trace.traceId === traceId)));
  }

  delete(traceId: string): boolean {
    const run = this.records.runOf(traceId);
    this.write(() => run.forEach((trace) => this.records.delete(trace)));
    this.forget();
    return run.length > 0;
  }

  /** Applies the retention options. With none set, it removes nothing. */
  async sweep(now = Date.now()): Promise<void> {
    const { payloadLifeMs, sampleHealthy } = this.options;
    // Sampling comes first, since the detectors need the payloads.
    const deleted = sampleHealthy === undefined ? 0 : await sampleRuns(this.sql, this.records, sampleHealthy, now);
    const expired = payloadLifeMs === undefined ? 0 : expirePayloads(this.sql, now - payloadLifeMs, now);
    if (expired > 0) this.summarise(Infinity);
    if (deleted + expired > 0) this.forget();
  }

  /** Deleted text must not live on in the write-ahead log. */
  private forget(): void {
    this.sql.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.changed([]);
  }

  close(): void {
    clearTimeout(this.summaryTimer);
    this.sql.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.sql.db.close();
  }
}
