import { memoized } from '../json/collections';
import type { JsonObject } from '../json/value';
import type { Note } from '../notes/note';
import type { Attributes } from '../trace/attributes';
import type { Notice } from '../trace/notice';
import type { RawRecord, Span } from '../trace/span';
import type { LogInput } from './agent-logs/log-input';
import type { FoundScore } from './input-scores';

/** Where a reader puts what it finds. */
export interface SpanSink {
  span(span: Span): void;
  /** `isAboutEnd`: the input stops inside a record, which more bytes would mend. */
  notice(notice: Notice, isAboutEnd?: boolean): void;
  /** A reader's note or verdict that a shared file carries. */
  carried?(note: Note): void;
  /** Hears of a record as soon as it is read, which may be long before it is delivered. It may throw to refuse the input. */
  found?(span: Span): void;
  /** Is offered each whole document first, and takes those that are records of a coding agent's log. */
  logInput?: LogInput;
}

/** What a format may know about the record that it is reading. There is one context per input. */
export interface RecordContext {
  /**
   * Adds a span, with the record as its raw form unless it has one. An empty trace id is taken from
   * the enclosing object or the input's name; an empty span id gets a stand-in and a notice.
   */
  emit(span: Span): void;
  /** Reports a fault of the data. Those with equal messages become one notice. */
  notice(type: Notice['type'], message: string): void;
  /** Adds what the input says of a whole trace to that trace's first root span. */
  noteTrace(traceId: string, attributes: Attributes): void;
  /** Passes on a reader's note or verdict that a shared file carries. */
  carried(note: Note): void;
  /** Adds a score to its span or its trace, which may lie anywhere in the input. */
  score(score: FoundScore): void;
  /** The record's bytes, for a span that is emitted later. */
  raw(): RawRecord;
  /**
   * The enclosing object `level` objects up (0 is the nearest), to be asked for during `read`. Its keys
   * may come in any order, so only those before the record are there yet: read it in `atEnd`.
   */
  holder(level: number): JsonObject | undefined;
  /** The key of that holder under which the record lies. */
  keyIn(level: number): string | undefined;
  /** Runs when the enclosing document has ended, or has turned out to be broken. */
  atEnd(finish: () => void): void;
  /** Runs when the whole input has been read. */
  atInputEnd(finish: () => void): void;
}

/**
 * A format whose records are JSON objects. The byte pass offers every object that it can reach from
 * the top of a document through lists and envelope keys, inner ones first.
 */
export interface JsonFormat {
  /** Without one, its records are no spans, and it is not listed among what is read. */
  name?: string;
  /** The keys on the way from the top of a document to the records, wrappers included. */
  envelopeKeys: readonly string[];
  /** Judges by the record's own fields and its place. Called often, so keep it to a few look-ups. */
  recognises(record: JsonObject, context: RecordContext): boolean;
  read(record: JsonObject, context: RecordContext): void;
  /** Is offered the objects that are no format's record, such as one that describes a whole trace. */
  readEnvelope?(object: JsonObject, context: RecordContext): void;
}

/** The keys under which a record may hold the records of its children. */
export const CHILD_KEYS: readonly string[] = ['child_runs', 'children', 'child_spans'];

/** Takes the bytes of one input, in chunks of any size. */
export interface ByteReader {
  write(chunk: Uint8Array): void;
  /** Reads whatever is complete so far, because the input has paused. */
  flush(): void;
  /** Throws an `InputError` when the input as a whole cannot be read. A valid export with nothing in it is a `NoRecords`. */
  end(): void;
}

/** Makes one value per holder, such as the origin that all its records share. */
export function perHolder<Value>(make: (holder: JsonObject, context: RecordContext) => Value) {
  const valueOf = memoized(make);
  return (context: RecordContext): Value | undefined => {
    const holder = context.holder(0);
    return holder && valueOf(holder, context);
  };
}

/** Makes one value per input, for records that depend on others anywhere in it. */
export const perInput = <Value>(make: (context: RecordContext) => Value) => memoized(make);
