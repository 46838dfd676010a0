import { hexId, splitLink, type Adapter } from './adapter';
import { runsIn } from './listing';
import { widening } from './paging';

const isEmpty = (list: unknown[]) => list.length === 0;

export const zipkin: Adapter = {
  title: 'Zipkin',
  usualUrl: 'http://localhost:9411',
  groupedBy: 'service',
  reads: () => ['GET /api/v2/services', 'GET /api/v2/traces', 'GET /api/v2/trace/{id}'],
  parseLink(link) {
    const [url, id] = splitLink(link, /\/zipkin\/traces\/([\da-f]{8,32})\/?$/i) ?? [];
    return id ? { url, id } : undefined;
  },
  services: async (client) => (await client.json<string[]>('/api/v2/services')).sort(),
  list(client, query) {
    const filters = {
      serviceName: query.service,
      annotationQuery: query.status === 'error' ? 'error' : undefined,
      endTs: Math.ceil(query.to / 1000),
      lookback: Math.ceil((query.to - query.from) / 1000),
    };
    return widening(query, (limit) => runsIn(client, client.stream('/api/v2/traces', { query: { ...filters, limit } }, isEmpty)));
  },
  async *read(client, runId) {
    const id = hexId(runId);
    if (id) yield* client.stream(`/api/v2/trace/${id.padStart(id.length > 16 ? 32 : 16, '0')}`, {}, isEmpty);
  },
};
