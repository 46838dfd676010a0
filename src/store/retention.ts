import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { QUIET_WITHOUT_END_MS } from '../session/liveness';
import { EXPIRED } from '../trace/payload-markers';
import { replacePayloads, type PayloadReplacer } from '../trace/payloads';
import type { Analyst } from './analyst';
import { patiently, type Database } from './database';
import type { Deletion } from './deletion';
import type { Notes } from './notes';
import { lastChangeOf, type Records, type StoredTrace } from './records';
import type { RunList } from './run-list';
import { recordsIn } from './stored-batches';

/** Requests are answered between slices of this length. */
const SLICE_MS = 30;
const TRACES_PER_QUERY = 200;

function withoutPayloads(batch: string) {
  const expired: PayloadReplacer = (_, remains) => remains ?? EXPIRED;
  return recordsIn(batch).map((span) => replacePayloads(span, expired));
}

/** Applies the options that remove things, in slices. Each pass can be broken off at any point, and the next one goes on. */
export class Retention {
  constructor(
    private readonly parts: { db: Database; records: Records; deletion: Deletion; runs: RunList; notes: Notes; analyst: Analyst },
  ) {}

  /** The runs of the traces that have the flag and have not changed since `before`, oldest first. */
  private *runsWith(flag: 'awaits_sampling' | 'holds_payloads', before: number): Generator<StoredTrace[]> {
    const { db, records } = this.parts;
    for (let [afterTime, afterId] = [-1, 0]; ;) {
      const rows = db.rows<[string, number, number]>(
        `SELECT trace_id, updated_at, id FROM traces WHERE ${flag} AND updated_at BETWEEN ?1 AND ?3 AND (updated_at, id) > (?1, ?2)
         ORDER BY updated_at, id LIMIT ${TRACES_PER_QUERY}`,
        afterTime,
        afterId,
        before,
      );
      if (rows.length === 0) return;
      for (const [traceId] of rows) {
        const run = db.value(`SELECT ${flag} FROM traces WHERE trace_id = ?`, traceId) ? records.runOf(traceId) : [];
        yield lastChangeOf(run) <= before ? run : [];
      }
      [, afterTime, afterId] = rows.at(-1)!;
    }
  }

  /** Runs the steps in transactions of a slice each. */
  private async inSlices(steps: Iterator<unknown>): Promise<void> {
    const { db } = this.parts;
    for (let isDone = false; !isDone; await nextTurn()) {
      await patiently(() =>
        db.transaction(() => {
          const deadline = performance.now() + SLICE_MS;
          while (!isDone && performance.now() < deadline) isDone = steps.next().done === true;
        }),
      );
    }
  }

  /** Deletes all but `share` of the healthy runs that arrived while sampling was on. A run with any kind of note stays. */
  async sample(share: number, now: number): Promise<void> {
    const { db, records, deletion, notes, analyst } = this.parts;
    // A run is judged only once nothing more can be expected, so that a late failure still saves it.
    const quietSince = now - QUIET_WITHOUT_END_MS;
    for (const run of this.runsWith('awaits_sampling', quietSince)) {
      await nextTurn();
      if (!run[0]) continue;
      const { traceId } = run[0];
      const isChosen = parseInt(hash('sha256', traceId).slice(0, 8), 16) < share * 2 ** 32;
      // Without its payloads, or if it cannot be read, a run cannot be shown to be healthy.
      const mayGo = !isChosen && run.every(({ awaitsSampling, expiredAt }) => awaitsSampling && !expiredAt);
      const goes = mayGo && (await analyst.isHealthy(run.map(({ id }) => id)).catch(() => false));
      await patiently(() =>
        db.transaction(() => {
          // Spans may have arrived while it was being judged, or it may have been deleted.
          const current = records.runOf(traceId);
          if (lastChangeOf(current) > quietSince) return;
          const isNoted = notes.of(current.map((trace) => trace.traceId)).length > 0;
          for (const trace of current) {
            if (goes && !isNoted) deletion.deleteTrace(trace, now);
            else db.run('UPDATE traces SET awaits_sampling = 0 WHERE id = ?', trace.id);
          }
        }),
      );
    }
  }

  countExpired(lifeMs: number, now: number): number {
    return this.parts.db.value<number>('SELECT count(*) FROM traces WHERE holds_payloads AND updated_at <= ?', now - lifeMs)!;
  }

  /** Removes the payloads of runs that have not changed for `lifeMs`. For one whose root has not ended, that counts from when it is given up. */
  expire(lifeMs: number, now: number): Promise<void> {
    return this.inSlices(this.expiring(now - lifeMs, now));
  }

  private mayBeOpen(run: readonly StoredTrace[]): boolean {
    return run.some(({ id }) =>
      this.parts.db.value(
        `SELECT is_stale OR EXISTS (SELECT 1 FROM run_values WHERE run = listed_runs.id AND name = 'unfinished')
         FROM traces LEFT JOIN listed_runs USING (trace_id) WHERE traces.id = ?`,
        id,
      ),
    );
  }

  private *expiring(before: number, now: number): Generator<void> {
    const { db, records, runs } = this.parts;
    for (const run of this.runsWith('holds_payloads', before)) {
      const isSpared = lastChangeOf(run) > before - QUIET_WITHOUT_END_MS && this.mayBeOpen(run);
      // Whatever arrives between two slices is new, and keeps its payloads.
      const until = records.latest();
      for (const { id, traceId, updatedAt } of isSpared ? [] : run) {
        for (const batches of records.rewrite(id, withoutPayloads, until)) {
          for (const batch of batches) records.markExpired(batch);
          if (batches.length > 0) runs.removePieces(traceId);
          yield;
        }
        db.run(
          'UPDATE traces SET expired_at = ?, holds_payloads = updated_at != ? WHERE id = ? AND trace_id = ?',
          now,
          updatedAt,
          id,
          traceId,
        );
      }
      yield;
    }
    this.parts.notes.expire(before);
  }
}
