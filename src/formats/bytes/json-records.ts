import type { JsonParser, JsonVisitor } from '../../json/parser';
import { asObject, stringify, type Json, type JsonObject } from '../../json/value';
import type { Note } from '../../notes/note';
import type { Attributes } from '../../trace/attributes';
import { normalId } from '../../trace/ids';
import type { Notice } from '../../trace/notice';
import type { RawRecord, Span } from '../../trace/span';
import { RawRange, type ByteLog } from './byte-log';
import { chatSpans } from '../readers/chat-list';
import { flatSpans, surelyFlatSpans } from '../readers/flat-spans';
import { CHILD_KEYS, type JsonFormat, type RecordContext, type SpanSink } from '../format';
import { InputScores, type FoundScore } from '../input-scores';
import { ENVELOPE_KEYS, JSON_FORMATS } from '../json-formats';
import { TraceNotes } from '../trace-notes';
import { WrappedRecords, type Place } from './wrapped-records';

/** By envelope key: the formats whose records may lie directly under it. */
const FORMATS_UNDER = new Map<string | undefined, readonly JsonFormat[]>([
  [undefined, JSON_FORMATS],
  ...[...ENVELOPE_KEYS].map((key) => [key, JSON_FORMATS.filter((format) => format.envelopeKeys.includes(key))] as const),
]);

/** A span that takes its trace id or its parent from the object around it, which is not whole yet. */
interface Dependant {
  span: Span;
  holder: JsonObject;
  /** The holder's key under which it lies. */
  key: string;
}

/** Hands each object that the byte pass offers to the format that recognises it. */
export class JsonRecords implements JsonVisitor, RecordContext {
  readonly envelopeKeys = ENVELOPE_KEYS;
  spanCount = 0;
  /** Top-level lists and objects that were read to their end. */
  wholeDocuments = 0;
  /** Kept to explain an input that has no spans. */
  firstDocument: Json | undefined;
  private record: JsonObject | undefined;
  private start = 0;
  private end = 0;
  /** Takes the parser's place once that has found nothing. */
  private wrapped: WrappedRecords | undefined;
  private finishers: (() => void)[] = [];
  private readonly inputFinishers: (() => void)[] = [];
  private dependants: Dependant[] = [];
  private readonly enclosingSpans = new Map<JsonObject, Span | undefined>();
  private readonly notes = new TraceNotes();
  private readonly scores = new InputScores();
  private readonly notices = new Map<string, Notice>();
  /** Messages occur inside every other format, so documents are read as chat lists only if no span turns up at all. */
  private spanless: Json[] = [];

  constructor(
    private readonly log: ByteLog,
    private readonly sink: SpanSink,
    private readonly parser: () => JsonParser,
  ) {}

  get isFruitless(): boolean {
    return this.spanCount === 0 && this.spanless.length === 0;
  }

  take(record: JsonObject, start: number, end: number): boolean {
    const { logInput } = this.sink;
    if (this.holder(0) ? logInput?.format : logInput?.take(record, () => new RawRange(this.log, start, end))) {
      // What lies inside a log's record stays there.
      if (this.holder(0)) return false;
      this.spanCount++;
      return true;
    }
    this.start = start;
    this.end = end;
    return this.offer(record, FORMATS_UNDER.get(this.keyIn(0))!);
  }

  private offer(record: JsonObject, formats: readonly JsonFormat[]): boolean {
    for (const format of formats) {
      if (!format.recognises(record, this)) continue;
      this.record = record;
      format.read(record, this);
      this.record = undefined;
      return true;
    }
    for (const format of formats) format.readEnvelope?.(record, this);
    return false;
  }

  document(value: Json | undefined): void {
    if (value === undefined || typeof value === 'object') this.wholeDocuments++;
    this.firstDocument ??= value;
    this.finishDocument();
    if (this.spanCount > 0) this.spanless.length = 0;
    else if (typeof value === 'object') this.spanless.push(value);
  }

  finishDocument(): void {
    for (const finish of this.finishers) finish();
    this.finishers = [];
    if (this.dependants.length === 0) return;
    // Outer records close last, and must be settled first.
    for (const { span, holder, key } of this.dependants.toReversed()) {
      const above = this.enclosingSpans.get(holder);
      if (CHILD_KEYS.includes(key)) span.parentId ??= above?.spanId;
      span.traceId ||= above?.traceId ?? traceIdOf(holder) ?? traceIdOf(asObject(holder.trace)) ?? ownerIdOf(holder, key) ?? '';
      this.deliver(span);
    }
    this.dependants = [];
    this.enclosingSpans.clear();
  }

  finishInput(): void {
    this.settleInput();
    if (this.spanCount === 0) for (const span of chatSpans(this.spanless)) this.emit(span);
    if (this.spanCount === 0) this.readWrapped();
    for (const span of this.notes.notedRoots()) this.sink.span(span);
    for (const fragment of this.scores.fragments()) this.sink.span(fragment);
    for (const notice of this.notices.values()) this.sink.notice(notice);
  }

  private settleInput(): void {
    for (const finish of this.inputFinishers.splice(0)) finish();
  }

  private readWrapped(): void {
    this.wrapped = new WrappedRecords((record) => {
      const formats = FORMATS_UNDER.get(this.keyIn(0))!.map((format) => (format === flatSpans ? surelyFlatSpans : format));
      return this.offer(record, formats);
    });
    for (const document of this.spanless) this.wrapped.search(document);
    this.finishDocument();
    this.settleInput();
  }

  emit(span: Span): void {
    span.raw ??= this.raw();
    this.spanCount++;
    this.sink.found?.(span);
    if (!this.record) return this.deliver(span);
    if (this.enclosingSpans.size > 0 && this.enclosingSpans.has(this.record)) this.enclosingSpans.set(this.record, span);
    const key = this.keyIn(0)!;
    const isChild = span.parentId === undefined && CHILD_KEYS.includes(key);
    const holder = (isChild || !span.traceId) && !span.isFragment ? this.holder(0) : undefined;
    if (!holder) return this.deliver(span);
    this.enclosingSpans.set(holder, undefined);
    this.dependants.push({ span, holder, key });
  }

  private deliver(span: Span): void {
    this.sink.span(span);
    this.notes.see(span);
    this.scores.see(span);
  }

  carried(note: Note): void {
    this.sink.carried?.(note);
  }

  score(score: FoundScore): void {
    this.scores.add(score);
  }

  noteTrace(traceId: string, attributes: Attributes): void {
    this.notes.add(traceId, attributes);
  }

  notice(type: Notice['type'], message: string): void {
    this.notices.set(message, { type, spanIds: [], message });
  }

  raw(): RawRecord {
    const { record } = this;
    return this.wrapped ? { text: () => stringify(record) } : new RawRange(this.log, this.start, this.end);
  }

  private place(): Place {
    return this.wrapped ?? this.parser();
  }

  holder(level: number): JsonObject | undefined {
    return this.place().holder(level);
  }

  keyIn(level: number): string | undefined {
    return this.place().keyIn(level);
  }

  atEnd(finish: () => void): void {
    this.finishers.push(finish);
  }

  atInputEnd(finish: () => void): void {
    this.inputFinishers.push(finish);
  }
}

const traceIdOf = (object: JsonObject) => normalId(object.trace_id ?? object.traceId ?? object.traceID);
/** What has a list of `spans` is a trace, so its own id is theirs. */
const ownerIdOf = (holder: JsonObject, key: string) => (key === 'spans' ? normalId(holder.id) : undefined);
