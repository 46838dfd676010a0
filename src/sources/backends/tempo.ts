import { asText, isText } from '../../json/value';
import type { Notice } from '../../trace/notice';
import type { Span } from '../../trace/span';
import { fromNanos } from '../../trace/time';
import { plural } from '../../trace/wording';
import type { ListedRun } from '../source';
import { hexId, type Adapter, type ListQuery } from './adapter';
import type { Client } from './client';
import { ifAbsent, Refusal } from './failures';
import { tracesIn } from './listing';
import { widening } from './paging';

interface Found {
  traceID: string;
  rootServiceName?: string;
  rootTraceName?: string;
  startTimeUnixNano?: string;
  durationMs?: number;
  serviceStats?: Record<string, { spanCount?: number; errorCount?: number }>;
}

/** Tempo's default `max_attribute_bytes`. It leaves no mark on what it cuts. */
const CUT_AT_BYTES = 2048;
/** Finding cuts takes a second pass, so it is left out far beyond the 5 MB that Tempo allows a trace by default. */
const MAX_CHECKED_BYTES = 20e6;
const MAX_FAILED = 10_000;

function listed(found: Found): ListedRun {
  const id = found.traceID.padStart(32, '0');
  const total = (key: 'spanCount' | 'errorCount') =>
    found.serviceStats && Object.values(found.serviceStats).reduce((sum, stats) => sum + (stats[key] ?? 0), 0);
  return {
    id,
    name: found.rootTraceName || id,
    service: found.rootServiceName,
    start: fromNanos(found.startTimeUnixNano)?.micros,
    duration: (found.durationMs ?? 0) * 1000,
    spanCount: total('spanCount'),
    errorCount: total('errorCount'),
  };
}

async function search(client: Client, { service, status, from, to }: ListQuery, limit: number): Promise<Found[]> {
  const conditions = [service && `{resource.service.name=${JSON.stringify(service)}}`, status === 'error' && '{status=error}'];
  const traceQl = conditions.filter(Boolean).join(' && ') || '{}';
  const ask = (q: string) =>
    client.json<{ traces?: Found[] }>('/api/search', {
      query: { q, limit, spss: 1, start: Math.ceil(from / 1e6), end: Math.ceil(to / 1e6) },
    });
  const { traces = [] } = await ask(`${traceQl} with (most_recent=true)`).catch((error: unknown) => {
    // The hint came with 2.8.
    if (error instanceof Refusal && error.status === 400) return ask(traceQl);
    throw error;
  });
  return traces;
}

function isCut(text: string): boolean {
  if (text.length > CUT_AT_BYTES || text.length < CUT_AT_BYTES / 4) return false;
  // Each byte of a character that was cut in two comes back as U+FFFD.
  return new TextEncoder().encode(text.replace(/\uFFFD(?=\uFFFD{0,2}$)/g, '?')).length === CUT_AT_BYTES;
}

function cutNotice(spans: Span[]): Notice | undefined {
  const cut = spans.filter(({ attributes }) => attributes.values.some((value) => isText(value) && isCut(asText(value) ?? '')));
  if (cut.length === 0) return undefined;
  return {
    type: 'dropped-attributes',
    spanIds: cut.map(({ spanId }) => spanId),
    message: `In ${plural(cut.length, 'span')}, an attribute ends at exactly 2,048 bytes, where Tempo cuts by default. Raise its max_attribute_bytes to keep whole prompts.`,
  };
}

async function* traceBytes(client: Client, id: string): AsyncGenerator<Uint8Array> {
  try {
    return yield* client.stream<{ trace?: { resourceSpans?: unknown[] } }>(
      `/api/v2/traces/${id}`,
      { query: { span_pruning: false } },
      ({ trace }) => !trace?.resourceSpans?.length,
    );
  } catch (error) {
    ifAbsent(error);
  }
  yield* client.stream<{ batches?: unknown[] }>(`/api/traces/${id}`, {}, ({ batches }) => !batches?.length);
}

export const tempo: Adapter = {
  title: 'Tempo',
  usualUrl: 'http://localhost:3200',
  groupedBy: 'service',
  reads: () => ['GET /api/v2/traces/{id}', 'GET /api/traces/{id}', 'GET /api/search', 'GET /api/search/tag/service.name/values'],
  /** Tempo's UI is Grafana, whose links do not say where Tempo is. */
  parseLink({ pathname, searchParams }) {
    const panes = pathname.endsWith('/explore') ? (searchParams.get('panes') ?? searchParams.get('left')) : undefined;
    const id = /"query"\s*:\s*"\s*([\da-f]{15,32})\s*"/i.exec(panes ?? '')?.[1];
    return id ? { id } : undefined;
  },
  services: async (client) =>
    ((await client.json<{ tagValues?: string[] }>('/api/search/tag/service.name/values')).tagValues ?? []).sort(),
  list: (client, query) =>
    widening(query, async (limit) => {
      const found = await search(client, query, limit);
      if (!query.status || found.every(({ serviceStats }) => serviceStats)) return found.map(listed);
      // Older servers count no errors, so only a search tells which traces have some.
      const failed = query.status === 'error' ? found : await search(client, { ...query, status: 'error' }, MAX_FAILED);
      const ids = new Set(failed.map(({ traceID }) => traceID));
      return found.map((each) => ({ ...listed(each), status: ids.has(each.traceID) ? 'error' : undefined }));
    }),
  async *read(client, runId, note) {
    const id = hexId(runId);
    if (!id) return;
    const chunks = [];
    let size = 0;
    for await (const chunk of traceBytes(client, id.padStart(32, '0'))) {
      if ((size += chunk.length) <= MAX_CHECKED_BYTES) chunks.push(chunk.slice());
      yield chunk;
    }
    if (size > MAX_CHECKED_BYTES) return;
    const notice = cutNotice((await tracesIn(client, chunks)).flatMap(({ spans }) => spans));
    if (notice) note(notice);
  },
};
