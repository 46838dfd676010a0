import type { Span } from '../../trace/span';
import type { Micros } from '../../trace/time';
import type { ListedRun } from '../source';
import { streamOf } from './byte-stream';
import type { Client } from './client';

export const isoOf = (time: Micros): string => new Date(time / 1000).toISOString();

/** A time without a zone is UTC. */
export function microsOf(iso: string | null | undefined): Micros | undefined {
  const ms = Date.parse(iso && /T[\d:.]+$/.test(iso) ? `${iso}Z` : (iso ?? ''));
  return Number.isNaN(ms) ? undefined : ms * 1000;
}

/** What a root span's times and outcome say about its run. */
export function fromRoot(from: string | undefined, to: string | null | undefined, hasFailed: boolean): Partial<ListedRun> {
  const [start, end] = [microsOf(from), microsOf(to)];
  if (end === undefined) return { start, status: hasFailed ? 'error' : 'running' };
  return { start, duration: start && end - start, status: hasFailed ? 'error' : 'ok' };
}

/** Reads a reply with the format readers. */
export async function spansIn(client: Client, chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Span[]> {
  const spans: Span[] = [];
  const body = await streamOf(chunks);
  if (!body) return spans;
  const { readSpans } = await import('../../formats/read-spans');
  await readSpans(`The reply of ${client.connection.url}`, body, client.signal, {
    span: (span) => spans.push(span),
    notice() {},
  });
  return spans;
}

function summary(id: string, spans: Span[]): ListedRun {
  const timed = spans.toSorted((a, b) => (a.start || Infinity) - (b.start || Infinity));
  const root = timed.find(({ parentId }) => parentId === undefined);
  const { name, origin } = root ?? timed[0]!;
  const start = timed[0]!.start || undefined;
  const end = spans.reduce((latest, span) => Math.max(latest, span.end || 0), 0);
  const agents = new Set(timed.flatMap(({ attributes }) => attributes.text('gen_ai.agent.name') ?? []));
  return {
    id,
    name,
    service: origin.resource.text('service.name'),
    start,
    duration: start && end ? end - start : undefined,
    spanCount: new Set(spans.map(({ spanId }) => spanId)).size,
    agents: agents.size > 0 ? [...agents] : undefined,
    errorCount: spans.filter(({ status }) => status === 'error').length,
    status: root && (root.status === 'error' ? 'error' : 'ok'),
  };
}

/** Sums up a search reply that holds whole traces. */
export async function runsIn(client: Client, chunks: AsyncIterable<Uint8Array>): Promise<ListedRun[]> {
  const traces = new Map<string, Span[]>();
  for (const span of await spansIn(client, chunks)) {
    if (!traces.has(span.traceId)) traces.set(span.traceId, []);
    traces.get(span.traceId)!.push(span);
  }
  return Array.from(traces, ([id, spans]) => summary(id, spans));
}
