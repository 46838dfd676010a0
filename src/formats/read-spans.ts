import { InputError } from '../trace/input-error';
import type { Span } from '../trace/span';
import { plural } from '../trace/wording';
import { AgentLogs } from './agent-logs/agent-logs';
import type { LogInput } from './agent-logs/log-input';
import type { ByteReader, SpanSink } from './format';
import { JsonReader } from './bytes/json-reader';
import { looksLikeProtobuf, protobufReader } from './otlp/protobuf-reader';
import { declaredTooLarge, emptyInput, MAX_INPUT_BYTES, NoRecords, silentLog, strayLogs, WHAT_IS_READ } from './unreadable';
import { unwrap } from './bytes/unwrap';

/** An input that is silent for this long is being written as we read it. */
const PAUSE_MS = 300;

/** Unpacking is several times faster than reading. Past this size it goes first, so that a file over the limit is refused soon. */
const UNPACK_FIRST_BYTES = 64e6;

/** How far the reading of an input is. */
export interface Progress {
  name: string;
  bytes: number;
  /** Of the download, where it is known and not packed. */
  size?: number;
  spans: number;
}

export interface ReadListener extends SpanSink {
  /** The input has paused, and all its complete records have been delivered. */
  paused?(): void | Promise<void>;
  /** Called before each chunk is read, with the bytes so far after unpacking. It may throw to refuse the input. */
  progress?(bytes: number): void;
  /** Log records that name no span, and so are passed over. */
  stray?(fragment: Span): void;
}

/** Reads one input of any format while it arrives. Throws an `InputError` that names the cause. */
export async function readSpans(
  name: string,
  chunks: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  listener: ReadListener,
): Promise<void> {
  const input = await unwrap(name, chunks);
  signal.addEventListener('abort', input.cancel);
  try {
    const logs = new AgentLogs();
    const sink = repairingIds(name, listener, listener.logInput ?? logs.input(name));
    const reader = readerFor(name, input.head, sink);
    const held: Uint8Array[] = [];
    const release = () => {
      for (held.reverse(); held.length > 0;) reader.write(held.pop()!);
    };
    let bytes = 0;
    for (let chunk: Uint8Array | undefined = input.head; chunk;) {
      listener.progress?.((bytes += chunk.length));
      if (!input.gzip || bytes <= UNPACK_FIRST_BYTES) reader.write(chunk);
      else if (input.gzip.declaredSize > MAX_INPUT_BYTES) throw declaredTooLarge(name);
      else held.push(chunk);
      const next = input.next();
      if (listener.paused && (await isSlow(next))) {
        release();
        reader.flush();
        await listener.paused();
      }
      chunk = await next;
      signal.throwIfAborted();
    }
    release();
    reader.end();
    sink.end();
    // A listener that gathers no logs of its own gets the spans of this one file.
    await logs.load();
    const logged = logs.changes().changed.flatMap(({ spans }) => spans);
    if (!logs.isEmpty && logged.length === 0) throw silentLog(name);
    for (const span of logged) {
      sink.found?.(span);
      sink.span(span);
    }
  } finally {
    signal.removeEventListener('abort', input.cancel);
    input.cancel();
  }
}

export type BodyEncoding = 'protobuf-traces' | 'protobuf-logs' | 'json';

/**
 * Reads a whole unpacked body, such as an OTLP request. A valid export with no records is no error,
 * and a missing id is left empty.
 */
export function readBody(name: string, body: Uint8Array, encoding: BodyEncoding, sink: SpanSink): void {
  const signal = encoding === 'protobuf-logs' ? 'logs' : 'traces';
  const reader = encoding === 'json' ? new JsonReader(name, sink) : protobufReader(name, sink, signal);
  try {
    reader.write(body);
    reader.end();
  } catch (error) {
    if (!(error instanceof NoRecords)) throw error;
  }
}

/** Gives stand-ins to spans that lack an id, and drops the log records that name no span. */
function repairingIds(name: string, listener: ReadListener, logInput: LogInput): SpanSink & { end(): void } {
  const unnamed: string[] = [];
  let isEmpty = true;
  return {
    logInput,
    found: (span) => listener.found?.(span),
    carried: (note) => listener.carried?.(note),
    notice: (notice, isAboutEnd) => listener.notice(notice, isAboutEnd),
    span(span) {
      if (span.isFragment && !(span.traceId && span.spanId)) return listener.stray?.(span);
      span.traceId ||= name;
      if (!span.spanId) unnamed.push((span.spanId = `no-id-${unnamed.length + 1}`));
      isEmpty = false;
      listener.span(span);
    },
    end() {
      if (isEmpty && !logInput.format) throw strayLogs(name);
      const message = `In ${name}, ${plural(unnamed.length, 'span has', 'spans have')} no id, so stand-in ids are shown.`;
      if (unnamed.length > 0) listener.notice({ type: 'missing-id', spanIds: unnamed, message });
    },
  };
}

function readerFor(name: string, head: Uint8Array, sink: SpanSink): ByteReader {
  if (head.length === 0) throw emptyInput(name);
  if (looksLikeProtobuf(head)) return protobufReader(name, sink);
  if (head[0] === 0x50 && head[1] === 0x4b)
    throw new InputError(`${name} is a zip archive.`, 'Unpack it and open the files inside.');
  if (head[0] !== 0x7b && head.subarray(0, 64).includes(0))
    throw new InputError(`${name} is a binary file, not a trace.`, WHAT_IS_READ);
  return new JsonReader(name, sink);
}

function isSlow(next: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PAUSE_MS, true);
    const arrived = () => {
      clearTimeout(timer);
      resolve(false);
    };
    next.then(arrived, arrived);
  });
}
