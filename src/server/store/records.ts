import { hash } from 'node:crypto';
import { linkedTraceIds } from '../../engine/join-traces';
import { fromStored, toStored } from '../../engine/stored-batches';
import type { Span } from '../../trace/span';
import type { Statements } from './schema';

export interface StoredTrace {
  id: number;
  traceId: string;
  updatedAt: number;
  expiredAt: number | null;
  awaitsSampling: boolean;
}

const RECORDS_PER_BATCH = 512;
const BATCHES_PER_PAGE = 8;
const sha256 = (text: string) => hash('sha256', text, 'base64url');

/** The spans themselves. Writes must run in a transaction. */
export class Records {
  constructor(private readonly sql: Statements) {}

  /** Adds one trace's records. Says whether the trace is new, and whether they were not there already. */
  add(traceId: string, spans: readonly Span[], now: number, awaitsSampling: boolean): { isNew: boolean; hasChanged: boolean } {
    const { sql } = this;
    const created = sql.insert(
      'INSERT OR IGNORE INTO traces VALUES (NULL, ?, ?, 0, ?, NULL)',
      traceId,
      now,
      Number(awaitsSampling),
    );
    const trace = created ?? sql.value<number>('SELECT id FROM traces WHERE trace_id = ?', traceId);
    let hasChanged = false;
    for (let at = 0; at < spans.length; at += RECORDS_PER_BATCH) {
      const { index, payloads } = toStored(spans.slice(at, at + RECORDS_PER_BATCH));
      const payloadHash = payloads && sha256(payloads);
      const isAdded =
        sql.run(
          'INSERT OR IGNORE INTO batches VALUES (NULL, ?, ?, ?, ?)',
          trace,
          sha256(payloadHash + index),
          payloadHash,
          index,
        ) > 0;
      // Also for a resent batch, which brings back payloads that had expired.
      const hasNewPayloads =
        payloads !== null && sql.run('INSERT OR IGNORE INTO payloads VALUES (?, ?, ?)', trace, payloadHash, payloads) > 0;
      hasChanged ||= isAdded || hasNewPayloads;
    }
    for (const other of new Set(spans.flatMap(linkedTraceIds)))
      sql.run('INSERT OR IGNORE INTO links VALUES (?1, ?2), (?2, ?1)', traceId, other);
    return { isNew: created !== undefined, hasChanged };
  }

  isLinked(traceId: string): boolean {
    return this.sql.value('SELECT 1 FROM links WHERE trace_id = ? LIMIT 1', traceId) !== undefined;
  }

  markChanged(traceId: string, now: number): void {
    this.sql.run('UPDATE traces SET updated_at = ?, is_stale = 1 WHERE trace_id = ?', now, traceId);
  }

  /** The stored traces that make one run with this one, itself included. Empty when it is not stored. */
  runOf(traceId: string): StoredTrace[] {
    const rows = this.sql.rows<[number, string, number, number | null, number]>(
      `WITH RECURSIVE run (trace_id) AS (
         SELECT trace_id FROM traces WHERE trace_id = ?
         UNION SELECT other_id FROM run JOIN links USING (trace_id) JOIN traces ON traces.trace_id = other_id
       ) SELECT id, trace_id, updated_at, expired_at, awaits_sampling FROM run JOIN traces USING (trace_id) ORDER BY id`,
      traceId,
    );
    return rows.map(([id, stored, updatedAt, expiredAt, awaits]) => ({
      id,
      traceId: stored,
      updatedAt,
      expiredAt,
      awaitsSampling: awaits === 1,
    }));
  }

  /** The id of the newest batch in the whole store. */
  latest(): number {
    return this.sql.value<number>('SELECT max(id) FROM batches') ?? 0;
  }

  /** A page of a trace's batches with ids in `(after, until]`, as OTLP JSON Lines. `last` is unset on the last page. */
  page(trace: number, after: number, until: number): { text: string; last?: number } {
    const rows = this.sql.rows<[number, string, string | null]>(
      `SELECT id, json, text FROM batches LEFT JOIN payloads ON payloads.trace = batches.trace AND hash = payload_hash
       WHERE batches.trace = ? AND id > ? AND id <= ? ORDER BY id LIMIT ${BATCHES_PER_PAGE}`,
      trace,
      after,
      until,
    );
    const text = rows.map(([, index, payloads]) => fromStored({ index, payloads })).join('');
    return { text, last: rows.length === BATCHES_PER_PAGE ? rows.at(-1)![0] : undefined };
  }

  *pages(traces: readonly StoredTrace[]): Generator<string> {
    for (const { id } of traces) {
      for (let after: number | undefined = 0; after !== undefined;) {
        const { text, last } = this.page(id, after, Number.MAX_SAFE_INTEGER);
        if (text) yield text;
        after = last;
      }
    }
  }

  delete({ id, traceId }: StoredTrace): void {
    for (const table of ['payloads', 'batches']) this.sql.run(`DELETE FROM ${table} WHERE trace = ?`, id);
    this.sql.run(
      'DELETE FROM links WHERE other_id = ?1 AND trace_id IN (SELECT other_id FROM links WHERE trace_id = ?1)',
      traceId,
    );
    for (const table of ['links', 'runs', 'traces']) this.sql.run(`DELETE FROM ${table} WHERE trace_id = ?`, traceId);
  }
}
