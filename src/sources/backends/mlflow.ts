import type { ListedRun } from '../source';
import { basic, bearer, hexId, type Adapter } from './adapter';
import type { Client } from './client';
import { Refusal } from './failures';
import { microsOf } from './listing';
import { everyItem } from './paging';
import { chosenProject, type Project } from './projects';

interface TraceInfo {
  trace_id: string;
  trace_location?: { mlflow_experiment?: { experiment_id: string } };
  request_time?: string;
  /** Such as `1.500s`. */
  execution_duration?: string;
  state?: string;
  request_preview?: string;
  tags?: Record<string, string>;
}

const EXPERIMENTS = '/api/2.0/mlflow/experiments/search';
const SEARCH = '/api/3.0/mlflow/traces/search';
const TRACE = '/api/3.0/mlflow/traces/get';
const ARTIFACT = '/ajax-api/3.0/mlflow/get-trace-artifact';
const MAX_PAGE = 500;
const STATUSES: Record<string, ListedRun['status']> = { OK: 'ok', ERROR: 'error', IN_PROGRESS: 'running' };

const experiments = (client: Client): Promise<Project[]> =>
  everyItem(async (page_token) => {
    const reply = await client.json<{ experiments?: { experiment_id: string; name: string }[]; next_page_token?: string }>(
      EXPERIMENTS,
      { body: { max_results: MAX_PAGE, page_token } },
    );
    return { items: (reply.experiments ?? []).map(({ experiment_id: id, name }) => ({ id, name })), next: reply.next_page_token };
  });

const listed = (info: TraceInfo, among: Project[]): ListedRun => ({
  id: info.trace_id,
  // A trace that came by OTLP has no name.
  name: info.tags?.['mlflow.traceName'] || info.request_preview || info.trace_id,
  service: among.find(({ id }) => id === info.trace_location?.mlflow_experiment?.experiment_id)?.name,
  start: microsOf(info.request_time),
  duration: info.execution_duration ? Math.round(Number.parseFloat(info.execution_duration) * 1e6) : undefined,
  status: STATUSES[info.state ?? ''],
});

export const mlflow: Adapter = {
  title: 'MLflow',
  usualUrl: 'http://localhost:5000',
  groupedBy: 'experiment',
  reads: () => [`POST ${EXPERIMENTS}`, `POST ${SEARCH}`, `GET ${TRACE}`, `GET ${ARTIFACT}?request_id={id}`],
  keys: {
    names: 'MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD,',
    headers: (environment) => ({
      authorization:
        basic(environment.MLFLOW_TRACKING_USERNAME, environment.MLFLOW_TRACKING_PASSWORD) ??
        bearer(environment.MLFLOW_TRACKING_TOKEN),
    }),
    home: (environment) => environment.MLFLOW_TRACKING_URI,
  },
  parseLink({ origin, pathname, hash }) {
    const id = /^#\/experiments\/.*(?:selectedEvaluationId=|\/traces\/)([\w-]+)/.exec(hash)?.[1];
    return id ? { url: origin + pathname.replace(/\/+$/, ''), id } : undefined;
  },
  services: async (client) => (await experiments(client)).map(({ name }) => name),
  async list(client, { service, from, to, status, limit, cursor }) {
    const all = await experiments(client);
    const searched = service ? [chosenProject(client, all, service, 'experiment')!] : all;
    if (searched.length === 0) return { runs: [] };
    const filters = [`trace.timestamp_ms >= ${Math.floor(from / 1000)}`, `trace.timestamp_ms <= ${Math.ceil(to / 1000)}`];
    if (status) filters.push(`trace.status = '${status === 'error' ? 'ERROR' : 'OK'}'`);
    const { traces = [], next_page_token } = await client.json<{ traces?: TraceInfo[]; next_page_token?: string }>(SEARCH, {
      body: {
        locations: searched.map(({ id }) => ({ type: 'MLFLOW_EXPERIMENT', mlflow_experiment: { experiment_id: id } })),
        filter: filters.join(' AND '),
        order_by: ['timestamp_ms DESC'],
        max_results: Math.min(limit, MAX_PAGE),
        page_token: cursor,
      },
    });
    return { runs: traces.map((info) => listed(info, all)), cursor: next_page_token };
  },
  async *read(client, runId) {
    const hex = hexId(runId);
    const id = hex ? `tr-${hex.padStart(32, '0')}` : runId;
    try {
      const query = { trace_id: id, allow_partial: true };
      yield* client.stream<{ trace?: { spans?: unknown[] } }>(TRACE, { query }, ({ trace }) => !trace?.spans?.length);
    } catch (error) {
      // The spans are kept as an artifact, or the server is older than this route.
      const isElsewhere = error instanceof Refusal && (/not stored in tracking store/i.test(error.said) || error.status === 404);
      if (!isElsewhere) throw error;
      yield* client.stream<{ spans?: unknown[] }>(ARTIFACT, { query: { request_id: id } }, ({ spans }) => !spans?.length);
    }
  },
};
