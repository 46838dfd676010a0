import type { RunPage } from '../source';
import { basic, splitLink, type Adapter, type ListQuery } from './adapter';
import type { Client } from './client';
import { ifAbsent } from './failures';
import { fromRoot, isoOf, microsOf } from './listing';
import { everyDocument, scoreDocuments } from './paging';

interface Observations {
  data: { traceId: string; traceName?: string; name?: string; startTime: string; endTime?: string | null; level?: string }[];
  meta?: { cursor?: string };
}

interface Traces {
  data: { id: string; name?: string; timestamp: string; latency?: number; observations?: string[] }[];
  meta: { page: number; totalPages: number };
}

const OBSERVATIONS = '/api/public/v2/observations';
/** Self-hosted version 3 has only this API, and version 4 only the other. Each refuses with 404. */
const TRACES = '/api/public/traces';
/** Without `io`, there would be no input or output, and metadata would be cut at 200 characters. */
const ALL_FIELDS = 'core,basic,time,io,metadata,model,usage,prompt,trace_context';
const MAX_PAGE = 1000;
const SCORES = '/api/public/v3/scores';
const MAX_SCORES_PAGE = 100;

async function listRoots(client: Client, { from, to, status, limit, cursor }: ListQuery): Promise<RunPage> {
  const filters = { fromStartTime: isoOf(from), toStartTime: isoOf(to), level: status === 'error' ? 'ERROR' : undefined };
  const { data, meta } = await client.json<Observations>(OBSERVATIONS, {
    query: { isRootObservation: true, fields: 'core,basic,trace_context', ...filters, limit, cursor },
  });
  const runs = [...new Map(data.map((root) => [root.traceId, root])).values()].map((root) => ({
    id: root.traceId,
    name: root.traceName || root.name || root.traceId,
    ...fromRoot(root.startTime, root.endTime, root.level === 'ERROR'),
  }));
  return { runs, cursor: meta?.cursor };
}

async function listTraces(client: Client, { from, to, status, limit, cursor }: ListQuery): Promise<RunPage> {
  // A listed trace does not say whether it failed, so only the server can filter. `filter` overrides the other parameters.
  const filter = [
    { type: 'datetime', column: 'timestamp', operator: '>=', value: isoOf(from) },
    { type: 'datetime', column: 'timestamp', operator: '<', value: isoOf(to) },
    { type: 'number', column: 'errorCount', operator: status === 'error' ? '>' : '=', value: 0 },
  ];
  const filters = { fromTimestamp: isoOf(from), toTimestamp: isoOf(to), filter: status && JSON.stringify(filter) };
  const { data, meta } = await client.json<Traces>(TRACES, {
    query: { ...filters, orderBy: 'timestamp.desc', limit: Math.min(limit, 100), page: cursor },
  });
  const runs = data.map(({ id, name, timestamp, latency = -1, observations }) => ({
    id,
    name: name || id,
    start: microsOf(timestamp),
    duration: latency >= 0 ? latency * 1e6 : undefined,
    spanCount: observations?.length,
    status,
  }));
  return { runs, cursor: meta.page < meta.totalPages ? String(meta.page + 1) : undefined };
}

export const langfuse: Adapter = {
  title: 'Langfuse',
  usualUrl: 'https://cloud.langfuse.com',
  reads: () => [`GET ${OBSERVATIONS}`, `GET ${TRACES}`, `GET ${TRACES}/{id}`, `GET ${SCORES}`],
  keys: {
    names: 'LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY',
    headers: (environment) => ({ authorization: basic(environment.LANGFUSE_PUBLIC_KEY, environment.LANGFUSE_SECRET_KEY) }),
    home: (environment) => environment.LANGFUSE_BASE_URL ?? environment.LANGFUSE_HOST ?? 'https://cloud.langfuse.com',
  },
  parseLink(link) {
    const [url, inProject, alone] =
      splitLink(link, /\/project\/[^/]+\/(?:traces|observations)(?:\/([^/]+))?\/?$|^\/trace\/([\w-]{16,})$/) ?? [];
    const [traceId, peek, observation] = ['traceId', 'peek', 'observation'].map((key) => link.searchParams.get(key) ?? undefined);
    // In a table's link, version 3 peeks at a trace and version 4 at an observation.
    const id = url && (inProject || alone || traceId || peek);
    return id ? { url, id, spanId: observation ?? (traceId && peek) } : undefined;
  },
  /** The key pair picks the project. */
  services: async () => [],
  list: async (client, query) => (await listRoots(client, query).catch(ifAbsent)) ?? listTraces(client, query),
  async *read(client, traceId, note) {
    let isFound = false;
    try {
      yield* everyDocument(note, async (cursor) => {
        const query = { traceId, fields: ALL_FIELDS, limit: MAX_PAGE, cursor };
        const { reply, text } = await client.page<Observations>(OBSERVATIONS, { query });
        isFound ||= reply.data.length > 0;
        return { items: reply.data.length > 0 ? [text] : [], next: reply.meta?.cursor };
      });
    } catch (error) {
      ifAbsent(error);
      // This reply holds the scores too.
      return yield* client.stream(`${TRACES}/${encodeURIComponent(traceId)}`);
    }
    if (!isFound) return;
    yield* scoreDocuments(note, async (cursor) => {
      const query = { traceId, fields: 'details,subject', limit: MAX_SCORES_PAGE, cursor };
      const { reply, text } = await client.page<Pick<Observations, 'meta'>>(SCORES, { query });
      return { items: [text], next: reply.meta?.cursor };
    });
  },
};
