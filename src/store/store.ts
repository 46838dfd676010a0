import { hash, randomUUID } from 'node:crypto';
import type { NoteChange } from '../notes/changes';
import type { Note } from '../notes/note';
import type { TraceFingerprint } from '../redact/fingerprints';
import { Redactor } from '../redact/redactor';
import { spanWithSafeIds } from '../redact/run-redactor';
import type { RunQuery } from '../sources/source';
import { failureOf, InputError } from '../trace/input-error';
import { plural } from '../trace/wording';
import { analystOf, type Analyst } from './analyst';
import { Database, patiently } from './database';
import { Deletion, type DeletionNote } from './deletion';
import { freeBytes, keepReserve } from './disk';
import { diskFull, explained, isFault, StoreFault } from './faults';
import { byTrace, tooLargeStored, writeTraces } from './ingest';
import { mergedTrace } from './merged-trace';
import { Notes } from './notes';
import { lastChangeOf, LATEST, Records, type StoredTrace } from './records';
import { readRequest, TooLarge, type BodyKind, type ReadRequest } from './requests';
import { Retention } from './retention';
import { RunFinder } from './run-finder';
import { RunList, runsInConversation } from './run-list';
import { RunRedaction } from './run-redaction';
import { SearchIndex } from './search-index';
import { Summaries, type StoreEvent } from './summaries';
import { isTimeout, withinTime } from './time-limit';
import { Upkeep } from './upkeep';

export interface StoreOptions {
  folder: string;
  /** Regular expressions for further text to redact. */
  redact?: string[];
  /** How long payloads are kept after a run's last span. Without it, for ever. */
  payloadLifeMs?: number;
  /** The share of healthy runs that is kept. Without it, all. */
  sampleHealthy?: number;
  /** Of the runs that were arriving when an earlier store in this folder was removed. */
  lost?: DeletionNote[];
}

export interface Receipt extends Omit<ReadRequest, 'spans' | 'notes'> {
  /** Records that are now in the store, including any that already were. */
  stored: number;
  traceIds: string[];
}

const MAX_REQUEST_MS = 60_000;
/** With less free space than this, the log is emptied around each write, so that it can always be moved into the file. */
const TIGHT_BYTES = 1e9;
const SPARE_BYTES = 256 * 1024;
const READ_CHARACTERS = 4e6;
const LOG_REST_MS = 1000;
const MANY_EXPIRED = 1000;

/** Whatever is not a fault of the store would happen again with the same request, so the refusal is final. */
function asFault(error: unknown): StoreFault {
  if (error instanceof StoreFault) return error;
  if (error instanceof RangeError && /string length/.test(error.message)) return tooLargeStored();
  if (isTimeout(error))
    return new StoreFault(
      'oversized',
      'Storing the request took more than a minute.',
      'Send smaller batches, and check that no --redact pattern is slow.',
    );
  const { cause, nextStep } = failureOf(error);
  return new StoreFault(
    error instanceof TooLarge ? 'oversized' : 'malformed',
    cause,
    error instanceof InputError ? nextStep : 'Please report it.',
  );
}

/** The built-in store. Every method that changes it has committed by the time that it resolves. */
export class Store {
  private readonly parts;
  private readonly retention: Retention;
  private readonly patterns: string[];
  private readonly readings = new Map<string, AsyncGenerator<string>>();
  private logTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: StoreOptions,
    private readonly emit: (event: StoreEvent) => void = () => {},
    analyst?: Analyst,
  ) {
    this.patterns = options.redact ?? [];
    const db = Database.open(options.folder, () => emit({ progress: 'Migrating the store, which an older Hopscope wrote.' }));
    const [records, index] = [new Records(db), new SearchIndex(db)];
    const runs = new RunList(db, index);
    const shared = {
      db,
      records,
      index,
      runs,
      notes: new Notes(db),
      deletion: new Deletion(db, records, runs),
      analyst: analyst ?? analystOf(records),
    };
    const heard = (event: StoreEvent) => {
      emit(event);
      this.emptyLogSoon();
    };
    const summaries = new Summaries(shared, heard);
    const upkeep = new Upkeep({ ...shared, summaries }, heard);
    const redaction = new RunRedaction(db, records, shared.notes, this.patterns);
    this.parts = { ...shared, summaries, upkeep, redaction, finder: new RunFinder(db, index) };
    this.retention = new Retention(shared);
    if (options.lost?.length) db.transaction(() => options.lost!.forEach((note) => shared.deletion.keep(note, Date.now())));
    if (!db.isReadOnly) upkeep.start();
  }

  /** Stores all of an unpacked body or none of it. `prints` are of values that the sender has removed from it. */
  async ingest(kind: BodyKind, body: Uint8Array, prints: TraceFingerprint[] = [], now = Date.now()): Promise<Receipt> {
    const { db, upkeep } = this.parts;
    const began = performance.now();
    try {
      const { spans, notes, ...faults } = await readRequest(kind, body, () => hash('sha256', body).slice(0, 32));
      const redactor = new Redactor(this.patterns);
      const traces = byTrace(spans.map((span) => spanWithSafeIds(span, redactor)));
      const write = () =>
        writeTraces(this.parts, { traces, notes, prints, now, awaitsSampling: this.options.sampleHealthy !== undefined });
      const { changed, hasRewritten } = await patiently(() => {
        const isTight = this.makeRoom(body.length);
        const written = db.transaction(() => withinTime(MAX_REQUEST_MS, write));
        if (isTight) db.tryCheckpoint();
        return written;
      });
      if (hasRewritten) await upkeep.overwriteRemoved();
      this.emptyLogSoon();
      upkeep.follow(performance.now() - began);
      this.emit({ changed });
      return { stored: spans.length, traceIds: [...traces.keys()], ...faults };
    } catch (error) {
      // What a failed write has left in the log is in the way of a deletion.
      if (isFault(error, 'full')) db.tryCheckpoint();
      throw asFault(error);
    }
  }

  /** A write needs its size twice, in the log and then in the file. Says whether space is tight. */
  private makeRoom(bytes: number): boolean {
    const { db } = this.parts;
    const { folder } = db;
    db.checkInPlace();
    if (db.isReadOnly) return false;
    try {
      keepReserve(folder);
    } catch (error) {
      throw explained(error, folder);
    }
    if (freeBytes(folder) > TIGHT_BYTES) return false;
    db.tryCheckpoint();
    const reusable = db.value<number>('PRAGMA freelist_count')! * db.value<number>('PRAGMA page_size')!;
    if (freeBytes(folder) < SPARE_BYTES + bytes + Math.max(0, bytes - reusable)) throw diskFull(folder);
    return true;
  }

  /** Text that was removed must not live on in the write-ahead log. A reader may be in the way for a moment. */
  private emptyLogSoon(): void {
    this.logTimer ??= setTimeout(() => {
      this.logTimer = undefined;
      const { db } = this.parts;
      if (!db.isReadOnly && !db.tryCheckpoint()) this.emptyLogSoon();
    }, LOG_REST_MS).unref();
  }

  private get records(): Records {
    this.parts.db.checkInPlace();
    return this.parts.records;
  }

  list(query: RunQuery, now = Date.now()) {
    this.parts.db.checkInPlace();
    return this.parts.finder.list(query, now);
  }

  facets() {
    this.parts.db.checkInPlace();
    return this.parts.finder.facets();
  }

  /** Each as JSON. A run whose row is not up to date has none. */
  digestsOf(traceIds: string[]): string[] {
    this.parts.db.checkInPlace();
    return this.parts.runs.digestsOf(traceIds);
  }

  /** Resolves once every run has been analysed and indexed and an upgrade is complete, or when that takes too long. */
  async catchUp(): Promise<void> {
    if (!this.parts.db.isReadOnly) await this.parts.upkeep.catchUpAWhile(false);
  }

  /** What a reader needs to fetch a run page by page. */
  locate(traceId: string) {
    return this.placeOf(this.records.runOf(traceId));
  }

  locateConversation(id: string) {
    const { records } = this;
    return this.placeOf(runsInConversation(this.parts.db, id).flatMap((traceId) => records.runOf(traceId)));
  }

  private placeOf(run: StoredTrace[]) {
    if (run.length === 0) return undefined;
    return { traces: run.map(({ id }) => id), latest: this.records.latest(), updatedAt: lastChangeOf(run) };
  }

  page(trace: number, after: number, until: number) {
    return this.records.page(trace, after, until);
  }

  /** A few megabytes of these runs, which for most is all, and where the rest of each trace goes on. */
  firstPages(traceIds: string[]): { text: string; unfinished: [trace: number, after: number][] } {
    const { records } = this;
    const unfinished: [number, number][] = [];
    let text = '';
    for (const { id } of traceIds.flatMap((traceId) => records.runOf(traceId))) {
      const page = text.length < READ_CHARACTERS ? records.page(id, 0, LATEST) : { text: '', last: 0 };
      text += page.text;
      if (page.last !== undefined) unfinished.push([id, page.last]);
    }
    return { text, unfinished };
  }

  /** Begins one trace as an OTLP/JSON document, with each span once. Returns the name by which `readOn` goes on with it. */
  startReading(traceId: string): string | undefined {
    const { records } = this;
    const trace = records.runOf(traceId).find((each) => each.traceId === traceId);
    if (!trace) return undefined;
    const [name, until] = [randomUUID(), records.latest()];
    this.readings.set(
      name,
      mergedTrace(() => records.texts(trace, until)),
    );
    return name;
  }

  /** The next part of the document, which is empty at its end. */
  async readOn(name: string): Promise<string> {
    const pieces = this.readings.get(name);
    if (!pieces) throw new StoreFault('unavailable', 'The store was started again while the trace was being read.', 'Try again.');
    let text = '';
    for (let next; text.length < READ_CHARACTERS && !(next = await pieces.next()).done;) text += next.value;
    return text;
  }

  stopReading(name: string): void {
    this.readings.delete(name);
  }

  async delete(traceId: string, now = Date.now()): Promise<boolean> {
    const wasStored = await this.parts.deletion.delete(traceId, now);
    await this.parts.upkeep.overwriteRemoved();
    this.emptyLogSoon();
    this.emit({ changed: [] });
    return wasStored;
  }

  notesOf(traceIds: string[]): Note[] {
    this.parts.db.checkInPlace();
    return this.parts.notes.of(traceIds);
  }

  /** Adds, edits or deletes one note, verdict, judged result or price. */
  changeNote(change: NoteChange): void {
    const { db, notes, redaction } = this.parts;
    try {
      db.transaction(() => notes.apply({ ...change, note: redaction.applyToNote(change.note) }));
    } catch (error) {
      if (error instanceof StoreFault || !(error instanceof InputError)) throw error;
      throw new StoreFault('refused', error.failure.cause, error.failure.nextStep);
    }
    this.emptyLogSoon();
    this.emit({ changed: [] });
  }

  /** It reads the file that is open, even if that has been removed. */
  notesOfRecent(now = Date.now()): DeletionNote[] {
    return this.parts.deletion.notesOfRecent(now);
  }

  /** Applies the retention options, and forgets the notes that have served their time. With no option set, it removes no span. */
  async sweep(now = Date.now()): Promise<void> {
    const { db, upkeep, redaction, deletion } = this.parts;
    const { payloadLifeMs, sampleHealthy } = this.options;
    if (db.isReadOnly) return;
    const changes = () => db.value<number>('SELECT total_changes()');
    const before = changes();
    // Sampling comes first, since the detectors need the payloads.
    if (sampleHealthy !== undefined) await this.retention.sample(sampleHealthy, now);
    if (payloadLifeMs !== undefined) {
      const count = this.retention.countExpired(payloadLifeMs, now);
      if (count >= MANY_EXPIRED)
        this.emit({ told: `Removing the expired payloads of ${plural(count, 'trace')}, in the background.` });
      await this.retention.expire(payloadLifeMs, now);
    }
    await patiently(() => db.transaction(() => [redaction, deletion].forEach((part) => part.forgetOld(now))));
    if (changes() === before) return;
    upkeep.followRemoval();
    // A run's summary quotes its goal, which is a payload too.
    if (payloadLifeMs !== undefined) await upkeep.catchUpAWhile(true);
    if (!db.tryCheckpoint()) this.emptyLogSoon();
    this.emit({ changed: [] });
  }

  close(): void {
    const { db, upkeep } = this.parts;
    upkeep.close();
    clearTimeout(this.logTimer);
    db.tryCheckpoint();
    db.close();
  }
}
