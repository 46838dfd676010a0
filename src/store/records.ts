import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeOtlpJson } from '../formats/otlp/writer';
import { linkedTraceIds } from '../session/join-traces';
import type { Span } from '../trace/span';
import type { Database } from './database';
import { StoreFault } from './faults';
import { PACK_BYTES, Packs, type Part } from './packs';
import { PACKED_SINCE } from './schema';
import { joinedBatch, withinDepth } from './stored-batches';

export interface StoredTrace {
  id: number;
  traceId: string;
  updatedAt: number;
  expiredAt: number | null;
  awaitsSampling: boolean;
}

export interface Batch {
  id: number;
  text: string;
}

const RECORDS_PER_BATCH = 512;
const PAGE_CHARACTERS = 4e6;
export const LATEST = Number.MAX_SAFE_INTEGER;

export const sha256 = (text: string | Uint8Array): string => hash('sha256', text, 'base64url');
export const lastChangeOf = (run: readonly StoredTrace[]): number =>
  run.reduce((latest, { updatedAt }) => Math.max(latest, updatedAt), 0);

/** Goes before the digest of a batch that has lost its payloads, so that the same batch can bring them back. */
const EXPIRED_DIGEST = 'expired ';

export function* batchesOf(spans: readonly Span[]): Generator<{ text: string; count: number }> {
  for (let at = 0; at < spans.length; at += RECORDS_PER_BATCH) {
    const records = spans.slice(at, at + RECORDS_PER_BATCH);
    yield { text: writeOtlpJson(records), count: records.length };
  }
}

/** A batch as versions 1 and 2 kept it: as text, in its row. `json` is empty once it is in a pack. */
type LooseRow = [id: number, json: string, payloadHash: string | null, payloads: string | null];
const LOOSE_ROWS = `SELECT id, json, payload_hash, text FROM batches
  LEFT JOIN payloads ON payloads.trace = batches.trace AND hash = payload_hash WHERE batches.trace = ?1`;
const looseText = ([, json, payloadHash, payloads]: LooseRow) =>
  withinDepth(payloadHash === null ? json : joinedBatch({ index: json, payloads }));

/** The spans themselves. Reading works on every version of the schema. Writes must run in a transaction. */
export class Records {
  private readonly packs: Packs;

  constructor(private readonly db: Database) {
    this.packs = new Packs(db);
  }

  /** Says whether the trace was not there already. */
  create(traceId: string, now: number, awaitsSampling: boolean): boolean {
    const added = this.db.run(
      'INSERT OR IGNORE INTO traces (trace_id, updated_at, is_stale, awaits_sampling, edition, is_loose) VALUES (?1, ?2, 1, ?3, ?2, 0)',
      traceId,
      now,
      Number(awaitsSampling),
    );
    return added > 0;
  }

  /** Says whether the batch, of `count` records, was not there already. */
  add(trace: number, { text, count }: { text: string; count: number }, name?: string): boolean {
    const bytes = Buffer.from(text);
    const digest = name ?? sha256(bytes);
    this.remove(trace, EXPIRED_DIGEST + digest);
    if (this.db.run("INSERT OR IGNORE INTO batches VALUES (NULL, ?, ?, NULL, '')", trace, digest) === 0) return false;
    this.packs.append(trace, { id: this.latest(), bytes }, count);
    return true;
  }

  remove(trace: number, digest: string): void {
    const batch = this.db.value<number>('SELECT id FROM batches WHERE trace = ? AND digest = ?', trace, digest);
    if (batch === undefined) return;
    this.db.run('DELETE FROM batches WHERE id = ?', batch);
    const pack = this.packs.after(trace, batch - 1);
    const others = pack?.parts.filter(({ id }) => id !== batch) ?? [];
    if (pack && others.length < pack.parts.length) this.packs.replace(trace, pack, others);
  }

  /** Moves a trace's newest loose batches into a pack, so that the loose ones always come first. Says whether there were any. */
  packLoose(trace: number): boolean {
    const { db } = this;
    if (!db.value('SELECT is_loose FROM traces WHERE id = ?', trace)) return false;
    const parts: Part[] = [];
    for (let size = 0; size < PACK_BYTES / 2; size += parts.at(-1)!.bytes.length) {
      const sql = `${LOOSE_ROWS} AND id < ?2 AND octet_length(json) > 0 ORDER BY id DESC LIMIT 1`;
      const [row] = db.rows<LooseRow>(sql, trace, parts.at(-1)?.id ?? LATEST);
      if (!row) {
        db.run('DELETE FROM payloads WHERE trace = ?', trace);
        db.run('UPDATE traces SET is_loose = 0 WHERE id = ?', trace);
        break;
      }
      parts.push({ id: row[0], bytes: Buffer.from(looseText(row)) });
      // A row that only shrinks would keep its page to itself.
      const digest = db.value<string>('SELECT digest FROM batches WHERE id = ?', row[0]);
      db.run('DELETE FROM batches WHERE id = ?', row[0]);
      db.run("INSERT INTO batches VALUES (?, ?, ?, NULL, '')", row[0], trace, digest);
    }
    this.packs.insert(trace, parts.reverse());
    return true;
  }

  /** Says whether any of the links is new. */
  link(traceId: string, spans: readonly Span[]): boolean {
    const others = [...new Set(spans.flatMap(linkedTraceIds))];
    return (
      others.filter((other) => this.db.run('INSERT OR IGNORE INTO links VALUES (?1, ?2), (?2, ?1)', traceId, other) > 0).length >
      0
    );
  }

  markChanged(trace: number, now: number): void {
    this.db.run('UPDATE traces SET updated_at = ?, is_stale = is_stale + 1, holds_payloads = 1 WHERE id = ?', now, trace);
  }

  /**
   * Takes text out of a trace's batches up to `until`, for good. `change` gives a batch's new records, or nothing to leave it.
   * A batch keeps its place, and the run's summary is made again. It pauses after each pack, and gives the batches that changed.
   */
  *rewrite(trace: number, change: (text: string) => Span[] | undefined, until = LATEST): Generator<number[]> {
    const changedPart = (part: Part): Part => {
      try {
        const records = part.id <= until && change(part.bytes.toString());
        return records ? { id: part.id, bytes: Buffer.from(writeOtlpJson(records)) } : part;
      } catch {
        // A damaged batch must not hold up the request or the job that came across it.
        return part;
      }
    };
    while (this.packLoose(trace)) yield [];
    for (let pack, after = 0; after < until && (pack = this.packs.after(trace, after)); after = pack.last) {
      const { parts: before } = pack;
      const parts = before.map(changedPart);
      const changed = parts.filter((part, at) => part !== before[at]).map(({ id }) => id);
      if (changed.length > 0) {
        this.packs.replace(trace, pack, parts);
        this.db.run('UPDATE traces SET is_stale = is_stale + 1, edition = edition + 1 WHERE id = ?', trace);
      }
      yield changed;
    }
  }

  markExpired(batch: number): void {
    this.db.run(
      'UPDATE OR IGNORE batches SET digest = ?1 || digest WHERE id = ?2 AND instr(digest, ?1) = 0',
      EXPIRED_DIGEST,
      batch,
    );
  }

  /** The stored traces that make one run with this one, itself included. Empty when it is not stored. */
  runOf(traceId: string): StoredTrace[] {
    // CROSS fixes the order of a join. Left to choose, SQLite reads every trace in the store.
    const rows = this.db.rows<[number, string, number, number | null, number]>(
      `WITH RECURSIVE run (trace_id) AS (
         SELECT trace_id FROM traces WHERE trace_id = ?
         UNION SELECT other_id FROM run CROSS JOIN links USING (trace_id) CROSS JOIN traces ON traces.trace_id = other_id
       ) SELECT id, trace_id, updated_at, expired_at, awaits_sampling FROM run CROSS JOIN traces USING (trace_id) ORDER BY id`,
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
    return this.db.value<number>('SELECT max(id) FROM batches') ?? 0;
  }

  bytesOf(trace: number): number {
    const loose = this.db.value<number>(
      `SELECT (SELECT total(octet_length(json)) FROM batches WHERE trace = ?1) + (SELECT total(octet_length(text)) FROM payloads WHERE trace = ?1)`,
      trace,
    )!;
    return loose + (this.db.version < PACKED_SINCE ? 0 : this.packs.bytesOf(trace));
  }

  /** A trace's batches with ids in `(after, until]`. Each pack is read when it is asked for. */
  *batches(trace: number, after = 0, until = LATEST): Generator<Batch> {
    for (;;) {
      const [row] = this.db.rows<LooseRow>(`${LOOSE_ROWS} AND id > ?2 AND id <= ?3 ORDER BY id LIMIT 1`, trace, after, until);
      if (!row) return;
      if (row[1]) {
        yield { id: (after = row[0]), text: looseText(row) };
        continue;
      }
      const pack = this.packs.after(trace, after);
      if (!pack) return;
      for (const { id, bytes } of pack.parts) if (id > after && id <= until) yield { id, text: bytes.toString() };
      after = pack.last;
    }
  }

  /** The text of those batches, with a pause between two in which requests are answered. */
  async *texts({ id, traceId }: StoredTrace, until: number): AsyncGenerator<string> {
    for (const { text } of this.batches(id, 0, until)) {
      yield text;
      await nextTurn();
    }
    if (!this.db.value('SELECT 1 FROM traces WHERE id = ? AND trace_id = ?', id, traceId))
      throw new StoreFault('unavailable', 'The run was deleted while it was being read.', 'Choose another on the Runs page.');
  }

  /** A few megabytes of those batches, as OTLP JSON Lines. `last` is unset on the last page. */
  page(trace: number, after: number, until: number): { text: string; last?: number } {
    let text = '';
    for (const batch of this.batches(trace, after, until))
      if ((text += `${batch.text}\n`).length >= PAGE_CHARACTERS) return { text, last: batch.id };
    return { text };
  }
}
