import type { Notice } from '../../trace/notice';
import { bearer, hexId, splitLink, splitRunId, type Adapter } from './adapter';
import type { Client } from './client';
import { fromRoot, isoOf } from './listing';
import { everyDocument, everyItem, scoreDocuments } from './paging';
import { chosenProject, searchOrder, type Project } from './projects';

interface Reply<Item> {
  data: Item[];
  next_cursor?: string | null;
}

interface PhoenixSpan {
  name: string;
  context: { trace_id: string; span_id: string };
  parent_id?: string | null;
  start_time: string;
  end_time?: string | null;
  status_code?: string;
}

const MAX_PAGE = 1000;

/** An address has room for this many ids. */
const IDS_PER_QUERY = 200;

const projectPath = (project: string) => `/v1/projects/${encodeURIComponent(project)}`;
const spansPath = (project: string) => `${projectPath(project)}/spans`;

/** Phoenix gives annotations only for ids that are named. */
const annotations = (client: Client, project: string, of: 'span' | 'trace', ids: string[], note: (notice: Notice) => void) =>
  scoreDocuments(note, async (place = '[0]') => {
    const [at, cursor] = JSON.parse(place) as [number, string?];
    const end = at + IDS_PER_QUERY;
    const query = { [`${of}_ids`]: ids.slice(at, end), limit: MAX_PAGE, cursor };
    const { reply, text } = await client.page<Reply<unknown>>(`${projectPath(project)}/${of}_annotations`, { query });
    const next = reply.next_cursor ? [at, reply.next_cursor] : end < ids.length ? [end] : undefined;
    return { items: [text], next: JSON.stringify(next) };
  });

const projects = (client: Client) =>
  everyItem(async (cursor) => {
    const { data, next_cursor } = await client.json<Reply<Project>>('/v1/projects', { query: { cursor } });
    return { items: data, next: next_cursor };
  });

export const phoenix: Adapter = {
  title: 'Phoenix',
  usualUrl: 'http://localhost:6006',
  groupedBy: 'project',
  needsGroup: true,
  reads: () => [
    'GET /v1/projects',
    ...['spans', 'span_annotations', 'trace_annotations'].map((route) => `GET /v1/projects/{project}/${route}`),
  ],
  keys: {
    names: 'PHOENIX_API_KEY',
    headers: (environment) => ({ authorization: bearer(environment.PHOENIX_API_KEY) }),
    home: (environment) => environment.PHOENIX_BASE_URL ?? environment.PHOENIX_COLLECTOR_ENDPOINT ?? 'http://localhost:6006',
  },
  parseLink(link) {
    const [url, project, id] =
      splitLink(link, /(?<!\/v1)\/(?:projects\/([^/]+)\/(?:traces|spans)|redirects\/traces)\/([\da-f]{32})\/?$/i) ?? [];
    return id ? { url, id: project ? `${project}/${id}` : id } : undefined;
  },
  services: async (client) => (await projects(client)).map(({ name }) => name),
  /** Phoenix's list of traces has no names, so this lists root spans. */
  async list(client, { service, from, to, status, limit, cursor }) {
    const project = chosenProject(client, await projects(client), service);
    if (!project) return { runs: [] };
    const filters = { start_time: isoOf(from), end_time: isoOf(to), status_code: status === 'error' ? 'ERROR' : undefined };
    const { data, next_cursor } = await client.json<Reply<PhoenixSpan>>(spansPath(project.id), {
      query: { parent_id: 'null', ...filters, limit, cursor },
    });
    const runs = data
      .filter((span) => !span.parent_id)
      .map((root) => ({
        id: `${project.id}/${root.context.trace_id}`,
        name: root.name,
        service: project.name,
        ...fromRoot(root.start_time, root.end_time, root.status_code === 'ERROR'),
      }));
    return { runs, cursor: next_cursor ?? undefined };
  },
  async *read(client, runId, note) {
    const { project: named, traceId } = splitRunId(runId);
    const id = hexId(traceId)?.padStart(32, '0');
    if (!id) return;
    for (const project of named ? [named] : searchOrder(client, await projects(client))) {
      const spanIds: string[] = [];
      yield* everyDocument(note, async (cursor) => {
        const query = { trace_id: id, limit: MAX_PAGE, cursor };
        const { reply, text } = await client.page<Reply<PhoenixSpan>>(spansPath(project), { query });
        // A server before 13.9 ignores the filter.
        const data = reply.data.filter(({ context }) => context.trace_id === id);
        spanIds.push(...data.map(({ context }) => context.span_id));
        const own = data.length === reply.data.length ? text : JSON.stringify({ data });
        return { items: data.length > 0 ? [own] : [], next: reply.next_cursor };
      });
      if (spanIds.length === 0) continue;
      yield* annotations(client, project, 'trace', [id], note);
      return yield* annotations(client, project, 'span', spanIds, note);
    }
  },
};
