import { EXTENSION_KEY } from '../formats/otlp/otlp';
import { readBody, readSpans, type BodyEncoding, type ReadListener } from '../formats/read-spans';
import { TooDeep } from '../formats/unreadable';
import { isTooDeep, MAX_VALUE_DEPTH, parseJson } from '../json/value';
import type { Note } from '../notes/note';
import type { Attributes } from '../trace/attributes';
import { InputError } from '../trace/input-error';
import { unreadNotice, type Notice } from '../trace/notice';
import type { Span } from '../trace/span';

/** An OTLP request in one of its encodings, or a file in any format. */
export type BodyKind = BodyEncoding | 'any';

export interface ReadRequest {
  spans: Span[];
  /** The notes and verdicts of a shared file. */
  notes: Note[];
  /** Records that name no trace or no span. */
  rejected: number;
  /** Faults of the input that do not keep the rest from being stored. */
  notices: string[];
}

/** The request is well formed, but past a limit on its size. */
export class TooLarge extends InputError {}

const NAME = 'The request';
const MAX_PARTS = 1e6;
/** Other requests wait while one is written, and each trace takes a tenth of a millisecond. */
const MAX_TRACES = 25_000;
const MAX_ID_LENGTH = 1000;
const GROUP_KEYS = ['resourceSpans', 'scopeSpans', 'spans', 'resourceLogs', 'scopeLogs', 'logRecords'];

/** OTLP says to ignore unknown fields, so a request may be valid and hold nothing. Only known fields must have their types. */
function isRequestShaped(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  const groups = GROUP_KEYS.map((key) => (value as Record<string, unknown>)[key] ?? []);
  return depth === 3 || groups.every((group) => Array.isArray(group) && group.every((item) => isRequestShaped(item, depth + 1)));
}

/** Our own exports are valid OTLP, and bring their other ids back from an extension. */
const hasMalformedId = ({ traceId, spanId, parentId = '', isFragment, raw }: Span) =>
  !isFragment && /[^\da-f]/.test(traceId + spanId + parentId) && !raw?.text().includes(`"${EXTENSION_KEY}"`);

const notJson = () => new InputError(`${NAME} is not valid JSON throughout.`, 'Send one whole export request.');

function checkEmptyRequest(body: Uint8Array, failure: unknown): void {
  const request = parseJson(new TextDecoder().decode(body) || '{}');
  if (request === undefined) throw failure ?? notJson();
  if (!isRequestShaped(request))
    throw new InputError(`${NAME} is JSON, but not an OTLP export request.`, 'Send other formats to /v1/batch.');
}

/** Takes what a reader finds, and stops it as soon as the request is past a limit. */
class Gathered implements ReadListener {
  readonly spans: Span[] = [];
  readonly notices: Notice[] = [];
  readonly notes: Note[] = [];
  rejected = 0;
  private parts = 0;

  span(span: Span): void {
    this.spans.push(span);
  }

  found(span: Span): void {
    if ((this.parts += 1 + span.events.length + span.links.length) > MAX_PARTS)
      throw new TooLarge(
        `${NAME} holds more than 1,000,000 spans, events and links, which is the limit.`,
        'Send smaller batches.',
      );
  }

  notice(notice: Notice): void {
    this.notices.push(notice);
  }

  carried(note: Note): void {
    this.notes.push(note);
  }

  stray(record: Span): void {
    this.rejected += record.isFragment ? record.events.length : 1;
  }
}

async function readFile(body: Uint8Array, found: Gathered, standInId: () => string): Promise<Span[]> {
  await readSpans(NAME, new Blob([body as Uint8Array<ArrayBuffer>]).stream(), new AbortController().signal, found);
  // The store keeps spans and no notices, so the run would later pass for whole.
  const gap = found.notices.find(({ type }) => type === 'unreadable-line' || type === 'partial-trace');
  if (gap)
    throw new InputError(
      `${NAME} is incomplete, so none of it was stored. Opened as a file, it gets this notice: “${gap.message}”`,
      'Send a whole export, or open this one with hopscope FILE.',
    );
  let traceId: string | undefined;
  for (const span of found.spans)
    if (span.traceId.startsWith(NAME)) span.traceId = (traceId ??= standInId()) + span.traceId.slice(NAME.length);
  return found.spans;
}

function readOtlp(kind: BodyEncoding, body: Uint8Array, found: Gathered): Span[] {
  const { spans, notices } = found;
  let failure: unknown;
  try {
    readBody(NAME, body, kind, found);
  } catch (error) {
    if (kind !== 'json' || spans.length > 0 || error instanceof TooDeep || error instanceof TooLarge) throw error;
    failure = error;
  }
  if (kind === 'json' && spans.length === 0) checkEmptyRequest(body, failure);
  if (notices.some(({ type }) => type === 'unreadable-line')) throw notJson();
  if (kind === 'json' && spans.some(hasMalformedId))
    throw new InputError(
      'The ids of a span are not hexadecimal, as OTLP requires.',
      'Correct them, or send the document to /v1/batch.',
    );
  return spans.filter((span) => (span.traceId !== '' && span.spanId !== '') || found.stray(span));
}

const isDeep = ({ values }: Attributes) => values.some((value) => isTooDeep(value));

/** A trace id becomes a key of the store and a part of an address. */
const isUnusable = (traceId: string) => /^\.\.?$|[\p{Cc}\p{Cs}]/u.test(traceId);

const tooDeep = () =>
  new InputError(
    `${NAME} holds a value that is nested more than ${MAX_VALUE_DEPTH} levels deep, which is the limit.`,
    'Record that value as JSON text.',
  );

function checkRecords(spans: readonly Span[]): void {
  if (new Set(spans.map(({ traceId }) => traceId)).size > MAX_TRACES)
    throw new TooLarge(`${NAME} holds more than 25,000 traces, which is the limit.`, 'Send smaller batches.');
  for (const { resource } of new Set(spans.map(({ origin }) => origin))) if (isDeep(resource)) throw tooDeep();
  for (const span of spans) {
    if ([span, ...span.events, ...span.links].some(({ attributes }) => isDeep(attributes))) throw tooDeep();
    if (isUnusable(span.traceId) || [span.traceId, span.spanId, span.parentId ?? ''].some((id) => id.length > MAX_ID_LENGTH))
      throw new InputError(
        'A span has an id that cannot be part of an address.',
        'Use ids of up to 1,000 characters, with no control characters.',
      );
  }
}

/** The records in a request's unpacked body. `standInId` names the trace of a file that names none, such as a chat log. */
export async function readRequest(kind: BodyKind, body: Uint8Array, standInId: () => string): Promise<ReadRequest> {
  const found = new Gathered();
  try {
    const spans = kind === 'any' ? await readFile(body, found, standInId) : readOtlp(kind, body, found);
    checkRecords(spans);
    const unread = unreadNotice(spans);
    if (unread.spanIds.length > 0) found.notice(unread);
    return { spans, notes: found.notes, rejected: found.rejected, notices: found.notices.map(({ message }) => message) };
  } catch (error) {
    // Each encoding spends its own number of levels on a value, and the sender should hear of one limit.
    throw error instanceof TooDeep ? tooDeep() : error;
  }
}
