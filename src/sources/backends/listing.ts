import type { Json } from '../../json/value';
import { isCalledRemotely } from '../../trace/span';
import { SpanLog, type TraceLog } from '../../trace/span-log';
import { fromAnyTime, type Micros } from '../../trace/time';
import type { ListedRun } from '../source';
import type { Client } from './client';

export const isoOf = (time: Micros): string => new Date(time / 1000).toISOString();

export const microsOf = (time: Json | undefined): Micros | undefined => fromAnyTime(time)?.micros;

/** What a root span's times and outcome say about its run. */
export function fromRoot(from: string | undefined, to: string | null | undefined, hasFailed: boolean): Partial<ListedRun> {
  const [start, end] = [microsOf(from), microsOf(to)];
  if (end === undefined) return { start, status: hasFailed ? 'error' : 'running' };
  return { start, duration: start && end - start, status: hasFailed ? 'error' : 'ok' };
}

/** Reads a reply with the format readers. */
export async function tracesIn(client: Client, chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<TraceLog[]> {
  const body = await streamOf(chunks);
  if (!body) return [];
  const { readSpans } = await import('../../formats/read-spans');
  const [log, name] = [new SpanLog(), `The reply of ${client.connection.url}`];
  await readSpans(name, body, client.signal, { span: (span) => log.append(span, name), notice() {} });
  return [...log.traces.values()];
}

function summary({ traceId: id, spans }: TraceLog): ListedRun {
  const timed = spans.toSorted((a, b) => (a.start || Infinity) - (b.start || Infinity));
  const ids = new Set(spans.map(({ spanId }) => spanId));
  const tops = timed.filter(({ parentId }) => !ids.has(parentId!));
  const root =
    tops.find(({ parentId }) => parentId === undefined) ?? (tops.length === 1 ? tops.find(isCalledRemotely) : undefined);
  const isWhole = root && tops.every((top) => top.parentId === undefined || isCalledRemotely(top));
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
    spanCount: spans.length,
    agents: agents.size > 0 ? [...agents] : undefined,
    errorCount: spans.filter(({ status }) => status === 'error').length,
    status: root?.status === 'error' ? 'error' : isWhole ? 'ok' : 'incomplete',
  };
}

/** Sums up a search reply that holds whole traces. */
export const runsIn = async (client: Client, chunks: AsyncIterable<Uint8Array>): Promise<ListedRun[]> =>
  (await tracesIn(client, chunks)).map(summary);

/** Chunks as a stream, or `undefined` if there are none. A failure before the first chunk is thrown here. */
export async function streamOf(
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<ReadableStream<Uint8Array> | undefined> {
  const iterator = Array.isArray(chunks) ? chunks.values() : chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return undefined;
  return new ReadableStream({
    start: (controller) => controller.enqueue(first.value),
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}
