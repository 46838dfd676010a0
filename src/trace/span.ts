import { Attributes } from './attributes';
import type { Instant, Micros } from './time';

export type OtelKind = 'internal' | 'server' | 'client' | 'producer' | 'consumer';
export type Status = 'unset' | 'ok' | 'error';

export interface SpanRef {
  traceId: string;
  spanId: string;
}

export interface SpanLink extends SpanRef {
  attributes: Attributes;
}

export interface SpanEvent {
  name: string;
  time: Micros;
  /** The nanoseconds, 0 to 999, that `time` leaves out. */
  nanos?: number;
  attributes: Attributes;
}

/** The process and instrumentation that wrote a span. Shared by many spans. */
export interface Origin {
  resource: Attributes;
  scope: string;
}

/** A span's record as the input spelled it. */
export interface RawRecord {
  text(): string;
}

/** One span as recorded, in no particular file format and not yet interpreted. */
export interface Span extends SpanRef {
  parentId: string | undefined;
  name: string;
  otelKind: OtelKind | undefined;
  /** Whether the parent is in another process, where the emitter says. */
  isParentRemote: boolean | undefined;
  /** NaN when not recorded. */
  start: Micros;
  /** NaN when not recorded, or while the span is still running. */
  end: Micros;
  /** The nanoseconds, 0 to 999, that `start` and `end` leave out. */
  startNanos: number;
  endNanos: number;
  /** Orders spans that have equal times or none, such as the messages of a chat log. */
  sequence: number;
  status: Status;
  statusMessage: string | undefined;
  attributes: Attributes;
  events: readonly SpanEvent[];
  links: readonly SpanLink[];
  origin: Origin;
  traceState: string | undefined;
  /** Attributes, events and links that the emitter says it dropped. */
  dropped: number;
  /** The record is no span: it only adds `events` to the span of its id, as log records do. */
  isFragment: boolean;
  /** `undefined` only on a placeholder for a missing parent. */
  raw: RawRecord | undefined;
}

export const NO_ORIGIN: Origin = Object.freeze({ resource: Attributes.NONE, scope: '' });
export const NOTHING: readonly never[] = Object.freeze([]);

/** Every span is made here, so that all have one hidden class. The caller fills in the rest. */
export function createSpan(traceId: string, spanId: string, name: string, start?: Instant, end?: Instant): Span {
  return {
    traceId,
    spanId,
    parentId: undefined,
    name,
    otelKind: undefined,
    isParentRemote: undefined,
    start: start?.micros ?? NaN,
    end: end?.micros ?? NaN,
    startNanos: start?.nanos ?? 0,
    endNanos: end?.nanos ?? 0,
    sequence: 0,
    status: 'unset',
    statusMessage: undefined,
    attributes: Attributes.NONE,
    events: NOTHING,
    links: NOTHING,
    origin: NO_ORIGIN,
    traceState: undefined,
    dropped: 0,
    isFragment: false,
    raw: undefined,
  };
}

export const createEvent = (name: string, time: Instant | undefined, attributes: Attributes): SpanEvent => ({
  name,
  time: time?.micros ?? NaN,
  nanos: time?.nanos ?? 0,
  attributes,
});

export const isPlaceholder = (span: Span): boolean => span.raw === undefined;

/** Its parent is another process's span, so the trace can be whole without that. */
export const isCalledRemotely = ({ isParentRemote, otelKind }: Span): boolean =>
  isParentRemote === true || otelKind === 'server' || otelKind === 'consumer';
