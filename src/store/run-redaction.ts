import type { Note } from '../notes/note';
import { redactedNote, textsIn } from '../notes/redacted-notes';
import { fingerprintOf, FingerprintSearch, type TraceFingerprint } from '../redact/fingerprints';
import { redactedSpans } from '../redact/redact-span';
import { Redactor } from '../redact/redactor';
import type { Span } from '../trace/span';
import type { Database } from './database';
import type { Notes } from './notes';
import { batchesOf, sha256, type Records, type StoredTrace } from './records';
import { recordsIn } from './stored-batches';

/** A hash can confirm a guess at a weak password, so it is kept only while more of the run may be expected. */
const FINGERPRINT_LIFE_MS = 86_400_000;
/** Each new one costs a search of the run so far. */
const MAX_PER_RUN = 2000;

/**
 * Redacts spans as part of their stored run: a value that any request shows to be a credential is removed from the requests
 * before and after it too. Everything here must run in a transaction.
 */
export class RunRedaction {
  constructor(
    private readonly db: Database,
    private readonly records: Records,
    private readonly notes: Notes,
    private readonly patterns: readonly string[],
  ) {}

  private printsOf(run: readonly StoredTrace[]): TraceFingerprint[] {
    const traceIds = JSON.stringify(run.map(({ traceId }) => traceId));
    return this.db.rows<TraceFingerprint>(
      'SELECT trace_id, print FROM json_each(?) JOIN fingerprints ON trace_id = value',
      traceIds,
    );
  }

  private knowing(values: Iterable<string>): Redactor {
    const redactor = new Redactor(this.patterns);
    for (const value of values) redactor.remember(value, 'secret');
    return redactor;
  }

  /** Returns those that are new. */
  private keep(prints: TraceFingerprint[], room: number, now: number): TraceFingerprint[] {
    return prints
      .slice(0, Math.max(0, room))
      .filter((print) => this.db.run('INSERT OR IGNORE INTO fingerprints VALUES (?, ?, ?)', ...print, now) > 0);
  }

  /**
   * Redacts new spans of `run`, and takes what they give away out of the batches before them. `prints` are of values that the
   * sender has removed. When traces have just been joined, each must learn what the others know.
   */
  apply(
    run: readonly StoredTrace[],
    spans: readonly Span[],
    { prints, isJoined, now }: { prints: readonly TraceFingerprint[]; isJoined: boolean; now: number },
  ): { spans: Span[]; hasRewritten: boolean } {
    const stored = this.printsOf(run);
    const ofRun = prints.filter(([traceId]) => run.some((trace) => trace.traceId === traceId));
    const given = this.keep(ofRun, MAX_PER_RUN - stored.length, now);
    const known = [...stored, ...given];
    const search = new FingerprintSearch(known, sha256);
    const found = new Set(known.length > 0 ? [...batchesOf(spans)].flatMap(({ text }) => [...search.valuesIn(text)]) : []);
    const redactor = this.knowing(found);
    const redacted = redactedSpans(spans, redactor);
    const { traceId } = spans[0]!;
    const learned = [...redactor.remembered.keys()]
      .filter((value) => !found.has(value))
      .map((value): TraceFingerprint => [traceId, fingerprintOf(value, traceId, sha256)]);
    const fresh = this.keep(learned, MAX_PER_RUN - known.length, now);
    return { spans: redacted, hasRewritten: this.removeFromStored(run, [...(isJoined ? known : given), ...fresh]) };
  }

  private withoutFound(note: Note, search: FingerprintSearch): Note {
    return redactedNote(note, this.knowing(search.valuesIn(textsIn(note).join('\n'))));
  }

  /** A note is redacted as a span of its run would be, whether or not that run is stored. */
  applyToNote(note: Note): Note {
    return this.withoutFound(note, new FingerprintSearch(this.printsOf(this.records.runOf(note.traceId)), sha256));
  }

  private removeFromStored(run: readonly StoredTrace[], prints: TraceFingerprint[]): boolean {
    if (prints.length === 0) return false;
    const search = new FingerprintSearch(prints, sha256);
    let hasRewritten = false;
    for (const note of this.notes.of(run.map(({ traceId }) => traceId))) {
      const redacted = this.withoutFound(note, search);
      if (redacted !== note) this.notes.put(redacted);
    }
    const change = (text: string) => {
      const values = search.valuesIn(text);
      return values.size > 0 ? redactedSpans(recordsIn(text), this.knowing(values)) : undefined;
    };
    return run.flatMap(({ id }) => [...this.records.rewrite(id, change)].flat()).length > 0 || hasRewritten;
  }

  forgetOld(now: number): void {
    this.db.run(
      `DELETE FROM fingerprints WHERE added_at < ?1
         AND NOT EXISTS (SELECT 1 FROM traces WHERE traces.trace_id = fingerprints.trace_id AND updated_at >= ?1)`,
      now - FINGERPRINT_LIFE_MS,
    );
  }
}
