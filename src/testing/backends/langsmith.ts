import { http, HttpResponse } from 'msw';
import { BACKEND, iso, pageOf, queryOf, runWithId, search, SERVICES } from './runs';

const uuid = (hex) => hex.padEnd(32, '0').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const notFound = () => HttpResponse.json({ detail: 'Run not found' }, { status: 404 });
const only = (fields, run) => Object.fromEntries(Object.entries(run).filter(([key]) => key === 'id' || fields.includes(key)));

/** A trace's id is its root run's. */
const shared = (span) => ({
  id: uuid(span.parent ? span.id : span.traceId),
  trace_id: uuid(span.traceId),
  name: span.name,
  inputs: {},
  error: span.hasFailed ? 'It failed.' : null,
});

const runV2 = (span, selects) =>
  only(
    selects.filter((field) => field === field.toUpperCase()).map((field) => field.toLowerCase()),
    {
      ...shared(span),
      run_type: 'CHAIN',
      status: span.hasFailed ? 'ERROR' : 'SUCCESS',
      start_time: iso(span.start),
      end_time: iso(span.end),
      parent_run_ids: span.parent ? [uuid(span.traceId)] : [],
      metadata: span.attributes,
    },
  );

const runV1 = (span, select) =>
  only(select, {
    ...shared(span),
    run_type: 'chain',
    status: span.hasFailed ? 'error' : 'success',
    start_time: iso(span.start).slice(0, -1),
    end_time: iso(span.end).slice(0, -1),
    parent_run_id: span.parent ? uuid(span.traceId) : null,
    extra: { metadata: span.attributes },
  });

const sessions = http.get(`${BACKEND}/api/v1/sessions`, () =>
  HttpResponse.json(SERVICES.map((name) => ({ id: `id-${name}`, name }))),
);
const inProject = (id, request) => [runWithId(id)].find((run) => `id-${run?.service}` === queryOf(request).project_id);

export const langsmithV2 = [
  sessions,
  http.post(`${BACKEND}/api/v2/traces/query`, async ({ request }) => {
    const { project_id, selects, min_start_time, max_start_time, trace_filter, cursor } = await request.json();
    const found = search({ service: project_id.slice(3), from: min_start_time, to: max_start_time, onlyFailed: trace_filter });
    const [page, next_cursor] = pageOf(found, cursor);
    return HttpResponse.json({ items: page.map((run) => ({ root_run: runV2(run.spans[0], selects) })), next_cursor });
  }),
  http.get(`${BACKEND}/api/v2/runs/:id`, ({ params, request }) =>
    inProject(params.id, request) ? HttpResponse.json({ id: params.id, trace_id: params.id }) : notFound(),
  ),
  http.get(`${BACKEND}/api/v2/traces/:id/runs`, ({ params, request }) => {
    const selects = new URL(request.url).searchParams.getAll('selects');
    return HttpResponse.json({ items: inProject(params.id, request).spans.map((span) => runV2(span, selects)) });
  }),
];

export const langsmithV1 = [
  sessions,
  http.get(`${BACKEND}/api/v1/runs/:id`, ({ params }) =>
    runWithId(params.id) ? HttpResponse.json({ id: params.id, trace_id: params.id }) : notFound(),
  ),
  http.post(`${BACKEND}/api/v1/runs/query`, async ({ request }) => {
    const { trace, session, start_time, filter, select, cursor } = await request.json();
    const spans = trace
      ? runWithId(trace).spans
      : search({
          service: session[0].slice(3),
          from: start_time,
          to: /"(\d.+?)"/.exec(filter)[1],
          onlyFailed: filter.includes('error'),
        }).map((run) => run.spans[0]);
    const [page, next = null] = pageOf(spans, cursor);
    return HttpResponse.json({ runs: page.map((span) => runV1(span, select)), cursors: { next } });
  }),
];
