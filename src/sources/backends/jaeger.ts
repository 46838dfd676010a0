import { InputError } from '../../trace/input-error';
import { fromNanos } from '../../trace/time';
import type { ListedRun } from '../source';
import { hexId, splitLink, type Adapter, type ListQuery } from './adapter';
import type { Client } from './client';
import { ifAbsent, isAbsent, Refusal } from './failures';
import { isoOf, runsIn } from './listing';
import { widening } from './paging';

interface Summary {
  traceId: string;
  rootServiceName?: string;
  rootOperationName?: string;
  minStartTimeUnixNano?: string;
  maxEndTimeUnixNano?: string;
  spanCount?: number;
  errorSpanCount?: number;
}

/** Jaeger traces its own queries. */
const OWN_SERVICE = /^jaeger(?:-query|-all-in-one)?$/;
/** A search takes one service, so "all" is one search each. */
const MAX_SERVICES = 20;

const saysNothingFound = (error: unknown) => error instanceof Refusal && /traces? (?:not )?found/i.test(error.said);
const hasNoResult = ({ result }: { result?: { resourceSpans?: unknown[] } }) => !result?.resourceSpans?.length;
const hasNoData = ({ data }: { data?: unknown[] | null }) => !data?.length;

async function services(client: Client): Promise<string[]> {
  const v3 = await client.json<{ services?: string[] }>('/api/v3/services').catch(ifAbsent);
  const names = v3 ? v3.services : (await client.json<{ data: string[] | null }>('/api/services')).data;
  return (names ?? []).filter((name) => !OWN_SERVICE.test(name)).sort();
}

function fromSummary(summary: Summary): ListedRun {
  const [start, end] = [summary.minStartTimeUnixNano, summary.maxEndTimeUnixNano].map((time) => fromNanos(time)?.micros);
  return {
    id: summary.traceId,
    name: summary.rootOperationName || summary.traceId,
    service: summary.rootServiceName,
    start,
    duration: start && end && end - start,
    spanCount: summary.spanCount,
    errorCount: summary.errorSpanCount ?? 0,
  };
}

/** Summaries came with 2.19, the internal search went after 2.20, and a gateway may pass only v3. */
async function search(client: Client, { from, to, status }: ListQuery, service: string, limit: number): Promise<ListedRun[]> {
  const v3 = {
    query: {
      'query.service_name': service,
      'query.start_time_min': isoOf(from),
      'query.start_time_max': isoOf(to),
      'query.num_traces': limit,
    },
  };
  const internal = { query: { service, start: from, end: to, limit, tags: status === 'error' ? '{"error":"true"}' : undefined } };
  const ways = [
    async () => ((await client.json<{ summaries?: Summary[] }>('/api/v3/trace-summaries', v3)).summaries ?? []).map(fromSummary),
    () => runsIn(client, client.stream('/api/traces', internal, hasNoData)),
    () => runsIn(client, client.stream('/api/v3/traces', v3, hasNoResult)),
  ];
  for (;;) {
    try {
      return await ways.shift()!();
    } catch (error) {
      if (saysNothingFound(error)) return [];
      if (!isAbsent(error) || ways.length === 0) throw error;
    }
  }
}

export const jaeger: Adapter = {
  title: 'Jaeger',
  usualUrl: 'http://localhost:16686',
  groupedBy: 'service',
  reads: () => [
    ...['services', 'traces', 'traces/{id}'].flatMap((path) => [`GET /api/${path}`, `GET /api/v3/${path}`]),
    'GET /api/v3/trace-summaries',
  ],
  parseLink(link) {
    // Of a comparison, `a...b`, the first trace.
    const [url, id] = splitLink(link, /(?<!\/api(?:\/v\d)?)\/trace\/([\da-f]{8,32})(?:\.\.\.[\da-f]*)?\/?$/i) ?? [];
    return id ? { url, id, spanId: /^[\da-f]{16}$/i.exec(link.searchParams.get('uiFind') ?? '')?.[0] } : undefined;
  },
  services,
  async list(client, query) {
    const names = query.service ? [query.service] : await services(client);
    if (names.length > MAX_SERVICES)
      throw new InputError(`Jaeger searches one service at a time, and has ${names.length}.`, 'Choose a service.');
    return widening(query, async (limit) => (await Promise.all(names.map((name) => search(client, query, name, limit)))).flat());
  },
  async *read(client, runId) {
    const id = hexId(runId);
    if (!id) return;
    try {
      // Without `raw`, Jaeger moves spans to hide clock skew, which we would rather report.
      return yield* client.stream(`/api/traces/${id}`, { query: { raw: true } }, hasNoData);
    } catch (error) {
      if (!isAbsent(error) || saysNothingFound(error)) throw error;
    }
    try {
      yield* client.stream(`/api/v3/traces/${id.padStart(32, '0')}`, { query: { raw_traces: true } }, hasNoResult);
    } catch (error) {
      // Older servers say so with status 500.
      if (!saysNothingFound(error)) throw error;
    }
  },
};
