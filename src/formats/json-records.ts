import type { JsonVisitor } from '../json/parser';
import type { Json, JsonObject } from '../json/value';
import type { Span } from '../trace/span';
import { RawRange, type ByteLog } from './byte-log';
import type { RecordContext } from './format';
import { JSON_FORMATS } from './json-formats';

const ENVELOPE_KEYS = new Set(JSON_FORMATS.flatMap((format) => format.envelopeKeys));

/** Hands each object that the byte pass offers to the format that recognises it. */
export class JsonRecords implements JsonVisitor, RecordContext {
  readonly envelopeKeys = ENVELOPE_KEYS;
  spanCount = 0;
  /** Top-level lists and objects that were read to their end. */
  wholeDocuments = 0;
  /** Kept to explain an input that has no spans. */
  firstDocument: Json | undefined;
  private start = 0;
  private end = 0;
  private finishers: (() => void)[] = [];

  constructor(
    private readonly log: ByteLog,
    private readonly add: (span: Span) => void,
    readonly holder: (level: number) => JsonObject | undefined,
  ) {}

  take(record: JsonObject, start: number, end: number): boolean {
    const format = JSON_FORMATS.find((candidate) => candidate.recognises(record));
    if (!format) return false;
    this.start = start;
    this.end = end;
    format.read(record, this);
    return true;
  }

  document(value: Json | undefined): void {
    if (value === undefined || typeof value === 'object') this.wholeDocuments++;
    this.firstDocument ??= value;
    this.finishDocument();
  }

  finishDocument(): void {
    for (const finish of this.finishers) finish();
    this.finishers = [];
  }

  emit(span: Span): void {
    span.raw ??= new RawRange(this.log, this.start, this.end);
    this.spanCount++;
    this.add(span);
  }

  atEnd(finish: () => void): void {
    this.finishers.push(finish);
  }
}
