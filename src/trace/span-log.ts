import { IdIndex } from './id-index';
import { derivedId, digest } from './ids';
import { append } from '../json/collections';
import { mergeRecords } from './merge-records';
import type { Span } from './span';

/** The spans of one trace. A span keeps its position for good, so a trace only ever grows. */
export class TraceLog {
  readonly ids = new IdIndex();
  /** Counts the records taken, repeats included: what was built at an equal count is still true. */
  revision = 0;
  /** The trace of which this is a redacted copy. */
  original: TraceLog | undefined;
  private readonly merged: Span[] = [];
  private readonly repeats = new Map<number, Span[]>();
  private readonly unmerged = new Set<number>();
  private derived: { revision: number; key: string } | undefined;

  constructor(
    readonly traceId: string,
    /** The file or address that first mentioned the trace. */
    readonly inputName: string,
  ) {}

  append(record: Span): void {
    this.revision++;
    const position = this.ids.add(record.spanId);
    if (position === this.merged.length) return void this.merged.push(record);
    if (!this.repeats.has(position)) this.repeats.set(position, [this.merged[position]!]);
    this.repeats.get(position)!.push(record);
    this.unmerged.add(position);
  }

  /**
   * What its notes are kept by. A trace that its input gives no id bears the input's name, which another file may have too, so
   * its key comes from all that it holds.
   */
  get key(): string {
    if (this.original) return this.original.key;
    if (this.traceId !== this.inputName) return this.traceId;
    if (this.derived?.revision !== this.revision) {
      const digests = this.spans.map(({ raw }) => digest(raw?.text() ?? ''));
      this.derived = { revision: this.revision, key: derivedId(digests.join(), 32) };
    }
    return this.derived.key;
  }

  /** One span per id. */
  get spans(): readonly Span[] {
    for (const position of this.unmerged) this.merged[position] = mergeRecords(this.repeats.get(position)!);
    this.unmerged.clear();
    return this.merged;
  }
}

const keyOf = ({ traceId, spanId }: Span) => `${traceId} ${spanId}`;

/** Every span record read so far, by trace. Append-only, apart from whole traces that are replaced or removed. */
export class SpanLog {
  readonly traces = new Map<string, TraceLog>();
  recordCount = 0;
  private last: TraceLog | undefined;

  /** Fragments whose span has not arrived, by trace id and span id. Alone they make neither a span nor a trace. */
  private readonly waiting = new Map<string, Span[]>();

  /** Whether all that has been read is log records. */
  get hasOnlyFragments(): boolean {
    return this.traces.size === 0 && this.waiting.size > 0;
  }

  /** Puts a trace that has been made anew, as from a log that has grown, in the place of what was known of it. */
  replace(spans: readonly Span[], inputName: string): void {
    const { traceId } = spans[0]!;
    this.last = new TraceLog(traceId, inputName);
    this.last.revision = this.traces.get(traceId)?.revision ?? 0;
    this.traces.set(traceId, this.last);
    for (const span of spans) this.append(span, inputName);
  }

  /** Forgets a trace that has turned out to be part of another. */
  remove(traceId: string): void {
    this.traces.delete(traceId);
    this.last = undefined;
    this.recordCount++;
  }

  append(record: Span, inputName: string): void {
    this.recordCount++;
    if (record.isFragment && (this.traces.get(record.traceId)?.ids.positionOf(record.spanId) ?? -1) < 0)
      return append(this.waiting, keyOf(record), record);
    if (this.last?.traceId !== record.traceId) {
      this.last = this.traces.get(record.traceId);
      if (!this.last) this.traces.set(record.traceId, (this.last = new TraceLog(record.traceId, inputName)));
    }
    this.last.append(record);
    if (this.waiting.size === 0) return;
    for (const fragment of this.waiting.get(keyOf(record)) ?? []) this.last.append(fragment);
    this.waiting.delete(keyOf(record));
  }
}
