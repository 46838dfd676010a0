import { http, HttpResponse } from 'msw';
import { BACKEND, iso, pageOf, queryOf, RUNS, search, SERVICES } from './runs';

const PROJECTS = SERVICES.map((name) => ({ id: btoa(`Project:${name}`), name }));

const spanOf = (span) => ({
  id: btoa(`Span:${span.id}`),
  context: { trace_id: span.traceId, span_id: span.id },
  parent_id: span.parent ?? null,
  name: span.name,
  span_kind: 'AGENT',
  start_time: iso(span.start),
  end_time: iso(span.end),
  status_code: span.hasFailed ? 'ERROR' : 'OK',
  status_message: '',
  attributes: span.attributes,
  events: [],
});

const server = (hasFilters) => [
  http.get(`${BACKEND}/v1/projects`, ({ request }) =>
    HttpResponse.json(
      queryOf(request).cursor ? { data: [PROJECTS[1]], next_cursor: null } : { data: [PROJECTS[0]], next_cursor: 'next' },
    ),
  ),
  http.get(`${BACKEND}/v1/projects/:project/spans`, ({ request, params }) => {
    const service = PROJECTS.find(({ id }) => id === params.project)?.name;
    if (!service) return HttpResponse.text('Project not found', { status: 404 });
    const { trace_id, parent_id, start_time, end_time, cursor } = queryOf(request);
    const spans = (
      start_time ? search({ service, from: start_time, to: end_time }) : RUNS.filter((run) => run.service === service)
    )
      .flatMap((run) => run.spans)
      .filter((span) => !hasFilters || ((!trace_id || span.traceId === trace_id) && (!parent_id || !span.parent)));
    const [page, next_cursor = null] = pageOf(spans, cursor);
    return HttpResponse.json({ data: page.map(spanOf), next_cursor });
  }),
  ...['span', 'trace'].map((of) =>
    http.get(`${BACKEND}/v1/projects/:project/${of}_annotations`, ({ request }) => {
      if (!hasFilters) return HttpResponse.text('Not Found', { status: 404 });
      const ids = new URL(request.url).searchParams.getAll(`${of}_ids`);
      const [page, next_cursor = null] = pageOf(ids, queryOf(request).cursor);
      const data = page.map((id) => ({
        id,
        name: `${of} quality`,
        annotator_kind: 'LLM',
        result: { score: 1 },
        [`${of}_id`]: id,
      }));
      return HttpResponse.json({ data, next_cursor });
    }),
  ),
];

export const phoenix = server(true);
export const phoenixWithoutFilters = server(false);
