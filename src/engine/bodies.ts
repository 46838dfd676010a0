import { EXTENSION_KEY } from '../formats/otlp';
import { writeOtlpJson } from '../formats/otlp-writer';
import { readBody, readSpans, type BodyEncoding } from '../formats/read-spans';
import { InputError } from '../trace/input-error';
import type { Notice } from '../trace/notice';
import type { Span } from '../trace/span';
import { SpanLog } from '../trace/span-log';
import { excerpt } from '../trace/wording';
import { RunBuilder, type OpenRun } from './run-builder';

/** An OTLP request in one of its encodings, or a file in any format. */
export type BodyKind = BodyEncoding | 'any';

const NAME = 'The request';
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

function checkEmptyRequest(body: Uint8Array, failure: unknown): void {
  let request: unknown;
  try {
    request = JSON.parse(new TextDecoder().decode(body) || '{}');
  } catch (error) {
    throw failure ?? error;
  }
  if (!isRequestShaped(request))
    throw new InputError(`${NAME} is JSON, but not an OTLP export request.`, 'Send other formats to /v1/batch.');
}

/** The records in a request's body. `standInId` names the trace of a file that names none, such as a chat log. */
export async function readRequest(
  kind: BodyKind,
  body: Uint8Array,
  standInId: () => string,
): Promise<{ spans: Span[]; rejected: number; notices: string[] }> {
  const spans: Span[] = [];
  const notices: Notice[] = [];
  const sink = { span: (span: Span) => void spans.push(span), notice: (notice: Notice) => void notices.push(notice) };
  if (kind === 'any') {
    await readSpans(NAME, new Blob([body as Uint8Array<ArrayBuffer>]).stream(), new AbortController().signal, sink);
    // The store keeps spans and no notices, so the run would later pass for whole.
    const gap = notices.find(({ type }) => type === 'unreadable-line' || type === 'partial-trace');
    if (gap)
      throw new InputError(
        `${NAME} is incomplete, so none of it was stored. Opened as a file, it gets this notice: “${gap.message}”`,
        'Send a whole export, or open this one with hopscope FILE.',
      );
    let traceId: string | undefined;
    for (const span of spans)
      if (span.traceId.startsWith(NAME)) span.traceId = (traceId ??= standInId()) + span.traceId.slice(NAME.length);
    return { spans, rejected: 0, notices: notices.map(({ message }) => message) };
  }

  let failure: unknown;
  try {
    readBody(NAME, body, kind, sink);
  } catch (error) {
    if (kind !== 'json' || spans.length > 0) throw error;
    failure = error;
  }
  if (kind === 'json' && spans.length === 0) checkEmptyRequest(body, failure);
  if (notices.some(({ type }) => type === 'unreadable-line'))
    throw new InputError(`${NAME} is not valid JSON throughout.`, 'Send one whole export request.');
  const misnamed = kind === 'json' && spans.find(hasMalformedId);
  if (misnamed)
    throw new InputError(
      `The ids of span “${excerpt(misnamed.name, 60)}” are not hexadecimal, as OTLP requires.`,
      'Correct them, or send the document to /v1/batch.',
    );
  const hasIds = ({ traceId, spanId }: Span) => traceId !== '' && spanId !== '';
  const rejected = spans.reduce((count, span) => count + (hasIds(span) ? 0 : span.isFragment ? span.events.length : 1), 0);
  return { spans: spans.filter(hasIds), rejected, notices: [] };
}

function logOfText(pages: Iterable<string>): SpanLog {
  const log = new SpanLog();
  for (const page of pages)
    readBody('The store', new TextEncoder().encode(page), 'json', { span: (span) => log.append(span, 'The store'), notice() {} });
  return log;
}

export function runsOfSpans(spans: readonly Span[]): OpenRun[] {
  const log = new SpanLog();
  for (const span of spans) log.append(span, NAME);
  return new RunBuilder(log, {}).runs();
}

export const runsOfText = (pages: Iterable<string>): OpenRun[] => new RunBuilder(logOfText(pages), {}).runs();

/** One OTLP/JSON document in which each span's records have been merged. `undefined` when there is no span. */
export function mergedOtlp(pages: Iterable<string>): string | undefined {
  const spans = [...logOfText(pages).traces.values()].flatMap((trace) => trace.spans);
  return spans.length > 0 ? writeOtlpJson(spans) : undefined;
}
