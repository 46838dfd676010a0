import type { Analysis } from '../analysis/analyse';
import { textOf } from '../json/text';
import { isText, type Json } from '../json/value';
import type { Patterns } from '../redact/redactor';
import { isFreeId } from '../redact/run-redactor';
import { parseTraceState } from '../trace/ids';
import { InputError } from '../trace/input-error';
import type { Span } from '../trace/span';
import { PATTERNS_PATH, patternsOf, type Match, type PatternsState } from './pattern-matches';

const CHARS_PER_REQUEST = 4e6;
const TIMEOUT_MS = 60_000;

async function ask<Answer>(server: string, texts?: string[]): Promise<Answer> {
  const post = texts && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(texts) };
  try {
    const response = await fetch(new URL(PATTERNS_PATH, server), {
      ...post,
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()) as Answer;
  } catch {
    // Whatever the reason is, nothing may leave.
  }
  throw new InputError(
    'The hopscope server could not be asked what its --redact patterns remove, so nothing leaves this page.',
    'Check that it is still running, and try again.',
  );
}

function* textsOfValue(value: Json | undefined): Generator<string> {
  if (isText(value)) yield textOf(value);
  else if (Array.isArray(value)) for (const item of value) yield* textsOfValue(item);
  else if (typeof value === 'object' && value !== null) yield* textsOfValue(Object.entries(value) as Json);
  else if (typeof value === 'number' || typeof value === 'bigint') yield String(value);
}

function* textsOf(spans: readonly Span[]): Generator<string> {
  for (const span of spans) {
    const { name, statusMessage = '', traceState = '', parentId = '', origin, events, links } = span;
    yield* [
      name,
      statusMessage,
      traceState,
      ...parseTraceState(traceState).values(),
      origin.scope,
      ...events.map((event) => event.name),
    ];
    yield* [parentId, ...[span, ...links].flatMap(({ traceId, spanId }) => [traceId, spanId])].filter(isFreeId);
    for (const { attributes } of [span, { attributes: origin.resource }, ...events, ...links])
      yield* textsOfValue(attributes.entries());
  }
}

async function patternsIn(server: string, texts: Iterable<string>): Promise<RegExp[]> {
  const answers: Match[][] = [];
  let [batch, length] = [new Set<string>(), 0];
  const send = async () => {
    if (batch.size > 0) answers.push(await ask<Match[]>(server, [...batch]));
    [batch, length] = [new Set(), 0];
  };
  for (const text of texts) {
    if (!text || batch.has(text)) continue;
    batch.add(text);
    if ((length += text.length) > CHARS_PER_REQUEST) await send();
  }
  await send();
  return patternsOf(answers.flat());
}

const NONE: Patterns = [];
const known = new WeakMap<Analysis, { id: string; patterns: Patterns }>();

/**
 * Stand-ins for the patterns of the server at the address `server`, good for this run and for the `others` that leave with it.
 * Without `others`, the list is the same object for as long as the answer holds.
 */
export async function serverPatterns(analysis: Analysis, server: string | undefined, others: string[] = []): Promise<Patterns> {
  const { id } = server === undefined ? { id: null } : await ask<PatternsState>(server);
  if (server === undefined || id === null) return NONE;
  if (known.get(analysis)?.id !== id)
    known.set(analysis, { id, patterns: await patternsIn(server, textsOf(analysis.run.spans)) });
  const { patterns } = known.get(analysis)!;
  return others.length > 0 ? [...patterns, ...(await patternsIn(server, others))] : patterns;
}
