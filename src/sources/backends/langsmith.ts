import type { RunPage } from '../source';
import { hexId, splitLink, splitRunId, type Adapter, type ListQuery } from './adapter';
import type { Client } from './client';
import { ifAbsent } from './failures';
import { fromRoot, isoOf } from './listing';
import { everyDocument, everyItem } from './paging';
import { chosenProject, searchOrder, type Project } from './projects';

/** LangSmith calls a span a run, and a project a session. */
interface Run {
  id: string;
  trace_id: string;
  name: string;
  start_time: string;
  end_time?: string | null;
  status?: string;
}

interface RunsV1 {
  runs: Run[];
  cursors?: { next?: string | null };
}

const MAX_PAGE = 100;
const LISTED = ['id', 'trace_id', 'name', 'start_time', 'end_time', 'status'];
const IN_BOTH = [
  ...LISTED,
  ...'run_type inputs outputs error events extra tags dotted_order parent_run_ids first_token_time'.split(' '),
  ...'prompt_tokens completion_tokens total_tokens prompt_token_details completion_token_details total_cost feedback_stats'.split(
    ' ',
  ),
];
/** Version 2 returns only what is selected, and names it in capitals. */
const selects = (fields: string[]) => fields.map((field) => field.toUpperCase());

const projects = (client: Client) =>
  everyItem(async (offset = '0') => {
    const items = await client.json<Project[]>('/api/v1/sessions', { query: { limit: MAX_PAGE, offset, reference_free: true } });
    return { items, next: items.length === MAX_PAGE ? String(Number(offset) + MAX_PAGE) : undefined };
  });

type Roots = { roots: Run[]; cursor: RunPage['cursor'] | null };

async function rootsV2(client: Client, project: string, { from, to, status, limit, cursor }: ListQuery): Promise<Roots> {
  const filters = {
    min_start_time: isoOf(from),
    max_start_time: isoOf(to),
    trace_filter: status === 'error' ? 'eq(status, "error")' : undefined,
  };
  const { items = [], next_cursor } = await client.json<{ items?: { root_run: Run }[]; next_cursor?: string | null }>(
    '/api/v2/traces/query',
    { body: { project_id: project, selects: selects(LISTED), ...filters, page_size: Math.min(limit, MAX_PAGE), cursor } },
  );
  return { roots: items.map((item) => item.root_run), cursor: next_cursor };
}

async function rootsV1(client: Client, project: string, { from, to, status, limit, cursor }: ListQuery): Promise<Roots> {
  const before = `lte(start_time, "${isoOf(to)}")`;
  const filters = { start_time: isoOf(from), filter: status === 'error' ? `and(${before}, eq(status, "error"))` : before };
  const { runs, cursors } = await client.json<RunsV1>('/api/v1/runs/query', {
    body: {
      session: [project],
      is_root: true,
      select: LISTED,
      ...filters,
      order: 'desc',
      limit: Math.min(limit, MAX_PAGE),
      cursor,
    },
  });
  return { roots: runs, cursor: cursors?.next };
}

export const langsmith: Adapter = {
  title: 'LangSmith',
  usualUrl: 'https://api.smith.langchain.com',
  groupedBy: 'project',
  needsGroup: true,
  reads: () => [
    'GET /api/v1/sessions',
    'POST /api/v2/traces/query',
    'GET /api/v2/runs/{id}',
    'GET /api/v2/traces/{id}/runs',
    'GET /api/v1/runs/{id}',
    'POST /api/v1/runs/query',
  ],
  keys: {
    names: 'LANGSMITH_API_KEY',
    headers: (environment) => ({
      'x-api-key': environment.LANGSMITH_API_KEY ?? environment.LANGCHAIN_API_KEY,
      'x-tenant-id': environment.LANGSMITH_WORKSPACE_ID,
    }),
    home: (environment) => environment.LANGSMITH_ENDPOINT ?? environment.LANGCHAIN_ENDPOINT ?? 'https://api.smith.langchain.com',
  },
  parseLink(link) {
    const [ui, project, run] = splitLink(link, /\/o\/[^/]+\/projects\/p\/([^/]+)(?:\/r\/([^/]+))?\/?$/) ?? [];
    const spanId = run || link.searchParams.get('peek');
    if (!ui || !spanId) return undefined;
    return { url: ui.replace(/^(https:\/\/(?:\w+\.)?)(smith\.langchain\.com)$/, '$1api.$2'), id: `${project}/${spanId}`, spanId };
  },
  services: async (client) => (await projects(client)).map(({ name }) => name),
  async list(client, query) {
    const project = chosenProject(client, await projects(client), query.service);
    if (!project) return { runs: [] };
    const { roots, cursor } =
      (await rootsV2(client, project.id, query).catch(ifAbsent)) ?? (await rootsV1(client, project.id, query));
    const runs = roots.map((root) => ({
      id: `${project.id}/${root.id}`,
      name: root.name,
      service: project.name,
      ...fromRoot(root.start_time, root.end_time, root.status?.toLowerCase() === 'error'),
    }));
    return { runs, cursor: cursor ?? undefined };
  },
  /** The id may be that of any run in the trace. */
  async *read(client, runId, note) {
    const { project: named, traceId } = splitRunId(runId);
    const id = /^(.{8})(.{4})(.{4})(.{4})(.{12})$/
      .exec(hexId(traceId) ?? '')
      ?.slice(1)
      .join('-');
    if (!id) return;
    for (const project_id of named ? [named] : searchOrder(client, await projects(client))) {
      const run = await client.json<Run>(`/api/v2/runs/${id}`, { query: { project_id, selects: 'TRACE_ID' } }).catch(ifAbsent);
      if (!run) continue;
      return yield* client.stream<{ items?: unknown[] }>(
        `/api/v2/traces/${encodeURIComponent(run.trace_id)}/runs`,
        { query: { project_id, selects: selects([...IN_BOTH, 'metadata', 'thread_id']) } },
        ({ items }) => !items?.length,
      );
    }
    const { trace_id: trace } = await client.json<Run>(`/api/v1/runs/${id}`);
    yield* everyDocument(note, async (cursor) => {
      const body = { trace, select: [...IN_BOTH, 'parent_run_id'], limit: MAX_PAGE, cursor };
      const { reply, text } = await client.page<RunsV1>('/api/v1/runs/query', { body });
      return { items: reply.runs.length > 0 ? [text] : [], next: reply.cursors?.next };
    });
  },
};
