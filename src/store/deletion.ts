import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeOtlpJson } from '../formats/otlp/writer';
import { RECORD, type HowLost } from '../record/attributes';
import { QUIET_WITHOUT_END_MS } from '../session/liveness';
import { Attributes } from '../trace/attributes';
import { createSpan, type Span } from '../trace/span';
import { patiently, type Database } from './database';
import { releaseReserve } from './disk';
import { isFault, noRoomAtAll, StoreFault } from './faults';
import type { Records, StoredTrace } from './records';
import type { RunList } from './run-list';
import { recordIdsIn, writtenSpanId } from './stored-batches';

/** Enough to tell a run that is sent again in full from one that merely goes on. */
const MAX_NOTED_IDS = 1000;
const NOTE_LIFE_MS = 30 * 86_400_000;
/** The digest of the batch that says that the trace lacks deleted spans. */
const MISSING_DIGEST = 'missing';
const TABLES_OF_RECORDS = ['batches', 'packs', 'payloads'];
const PAGES_PER_VACUUM = { roomy: 2048, full: 8 };

/** A deleted trace, and some of its span ids with spaces between them. */
export type DeletionNote = [traceId: string, spanIds: string];

/** Deletes runs, and sees to it that one that was still arriving does not come back as if it were whole. */
export class Deletion {
  constructor(
    private readonly db: Database,
    private readonly records: Records,
    private readonly runs: RunList,
  ) {}

  /** Works on a full disk too, and gives the space back where the store's file allows that. */
  async delete(traceId: string, now: number): Promise<boolean> {
    const { db, records } = this;
    const deleteRun = () =>
      db.transaction(() => {
        const run = records.runOf(traceId);
        for (const trace of run) this.deleteTrace(trace, now);
        return run.length > 0;
      });
    try {
      const wasStored = await patiently(deleteRun);
      await this.shrink();
      return wasStored;
    } catch (error) {
      if (!isFault(error, 'full')) throw error;
    }
    releaseReserve(db.folder);
    db.tryCheckpoint();
    // To overwrite a run takes as much room in the log as the run has. The file is cut short instead.
    db.exec('PRAGMA secure_delete = FAST');
    try {
      for (const trace of records.runOf(traceId)) this.emptyInSteps(trace, now);
      return deleteRun();
    } catch (error) {
      throw isFault(error, 'full') ? noRoomAtAll(db.folder) : error;
    } finally {
      db.exec('PRAGMA secure_delete = ON');
      await this.shrink(PAGES_PER_VACUUM.full);
    }
  }

  /** Each step is small enough for the room that the reserve has left. */
  private emptyInSteps(trace: StoredTrace, now: number): void {
    const { db } = this;
    db.transaction(() => this.keep(this.noteOf(trace), now));
    for (const table of TABLES_OF_RECORDS) {
      const step = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE trace = ? LIMIT 4)`;
      while (db.transaction(() => db.run(step, trace.id)) > 0) db.tryCheckpoint();
    }
    while (db.transaction(() => this.runs.removePieces(trace.traceId, 4))) db.tryCheckpoint();
  }

  /** Gives unused space back. A fault here only leaves it to later runs. */
  async shrink(pages = PAGES_PER_VACUUM.roomy): Promise<void> {
    const { db } = this;
    const freePages = () => db.value<number>('PRAGMA freelist_count')!;
    try {
      for (let before = Infinity; freePages() > 0 && freePages() < before; await nextTurn()) {
        before = freePages();
        db.tryCheckpoint();
        db.transaction(() => db.exec(`PRAGMA incremental_vacuum(${pages})`));
      }
    } catch (error) {
      if (!(error instanceof StoreFault)) throw error;
      if (error.kind === 'full' && pages > PAGES_PER_VACUUM.full) return this.shrink(PAGES_PER_VACUUM.full);
    }
    db.tryCheckpoint();
  }

  /** Must run in a transaction. */
  deleteTrace(trace: StoredTrace, now: number): void {
    const { db } = this;
    this.keep(this.noteOf(trace), now);
    this.runs.remove([trace]);
    for (const table of TABLES_OF_RECORDS) db.run(`DELETE FROM ${table} WHERE trace = ?`, trace.id);
    db.run(
      'DELETE FROM links WHERE other_id = ?1 AND trace_id IN (SELECT other_id FROM links WHERE trace_id = ?1)',
      trace.traceId,
    );
    for (const table of ['links', 'notes', 'traces']) db.run(`DELETE FROM ${table} WHERE trace_id = ?`, trace.traceId);
  }

  private notedIds(traceId: string): string[] | undefined {
    return this.db.value<string>('SELECT span_ids FROM deleted WHERE trace_id = ?', traceId)?.split(' ');
  }

  private noteOf({ id, traceId }: Pick<StoredTrace, 'id' | 'traceId'>): DeletionNote {
    const ids = new Set(this.notedIds(traceId));
    for (const { text } of this.records.batches(id)) {
      for (const { spanId, isFragment } of recordIdsIn(text)) if (!isFragment) ids.add(spanId);
      if (ids.size >= MAX_NOTED_IDS) break;
    }
    return [traceId, [...ids].slice(0, MAX_NOTED_IDS).join(' ')];
  }

  /** Must run in a transaction. */
  keep([traceId, spanIds]: DeletionNote, now: number): void {
    if (spanIds) this.db.run('INSERT OR REPLACE INTO deleted VALUES (?, ?, ?)', traceId, now, spanIds);
  }

  /** Of the traces that may still be arriving. To remove the store's file deletes them too. */
  notesOfRecent(now: number): DeletionNote[] {
    return this.db
      .rows<[number, string]>(
        'SELECT id, trace_id FROM traces WHERE updated_at > ? ORDER BY updated_at DESC LIMIT 200',
        now - QUIET_WITHOUT_END_MS,
      )
      .map(([id, traceId]) => this.noteOf({ id, traceId }));
  }

  /**
   * Keeps a mark on a deleted trace that has come back, for as long as it lacks spans that it had, and says whether it does.
   * Must run in a transaction.
   */
  noteArrival({ id: trace, traceId }: StoredTrace, records: readonly Span[]): boolean {
    const { db } = this;
    const noted = this.notedIds(traceId);
    const spans = noted ? records.filter(({ isFragment }) => !isFragment) : [];
    if (!noted || !spans[0]) return false;
    const arrived = new Set(spans.map(writtenSpanId));
    const missing = noted.filter((spanId) => !arrived.has(spanId));
    if (missing.length === 0) {
      db.run('DELETE FROM deleted WHERE trace_id = ?', traceId);
      this.records.remove(trace, MISSING_DIGEST);
      return false;
    }
    db.run('UPDATE deleted SET span_ids = ? WHERE trace_id = ?', missing.join(' '), traceId);
    // One more record of a span that is there, which adds the mark to it when they merge.
    const attributes = Attributes.of({ [RECORD.missingSpans]: 'deleted' satisfies HowLost });
    const mark = { ...createSpan(traceId, spans[0].spanId, ''), attributes, raw: spans[0].raw };
    this.records.add(trace, { text: writeOtlpJson([mark]), count: 1 }, MISSING_DIGEST);
    return true;
  }

  forgetOld(now: number): void {
    this.db.run('DELETE FROM deleted WHERE deleted_at < ?', now - NOTE_LIFE_MS);
  }
}
