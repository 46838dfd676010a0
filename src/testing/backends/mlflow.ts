import { http, HttpResponse } from 'msw';
import { base64 } from '../otlp-builder.mjs';
import { BACKEND, iso, nanos, pageOf, queryOf, runWithId, search, SERVICES } from './runs';

const failure = (status, error_code, message) => HttpResponse.json({ error_code, message }, { status });
const notFound = () => failure(404, 'RESOURCE_DOES_NOT_EXIST', 'Trace not found');
const prefixed = (id) => (id.startsWith('tr-') ? runWithId(id.slice(3)) : undefined);
/** MLflow writes nanoseconds as bare numbers. */
const withBareTimes = (reply) => HttpResponse.text(JSON.stringify(reply).replace(/(_unix_nano":)"(\d+)"/g, '$1$2'));

const infoOf = (run) => ({
  trace_id: `tr-${run.traceId}`,
  trace_location: { type: 'MLFLOW_EXPERIMENT', mlflow_experiment: { experiment_id: String(SERVICES.indexOf(run.service)) } },
  request_time: iso(run.start),
  execution_duration: '0.900s',
  state: run.hasFailed ? 'ERROR' : 'OK',
  tags: { 'mlflow.traceName': run.name },
});

const spanOf = (span, attributes) => ({
  trace_id: base64(span.traceId),
  span_id: base64(span.id),
  parent_span_id: base64(span.parent),
  name: span.name,
  start_time_unix_nano: nanos(span.start),
  end_time_unix_nano: nanos(span.end),
  attributes: attributes(Object.entries({ ...span.attributes, 'mlflow.traceRequestId': `tr-${span.traceId}` })),
  status: span.hasFailed ? { code: 'STATUS_CODE_ERROR' } : {},
});

const shared = [
  http.post(`${BACKEND}/api/2.0/mlflow/experiments/search`, () =>
    HttpResponse.json({ experiments: SERVICES.map((name, index) => ({ experiment_id: String(index), name })) }),
  ),
  http.post(`${BACKEND}/api/3.0/mlflow/traces/search`, async ({ request }) => {
    const { locations, filter, page_token } = await request.json();
    const [from, to] = filter.match(/\d+/g).map(Number);
    const service = locations.length === 1 ? SERVICES[locations[0].mlflow_experiment.experiment_id] : undefined;
    const [page, next_page_token] = pageOf(search({ service, from, to, onlyFailed: filter.includes('ERROR') }), page_token);
    return HttpResponse.json(page.length > 0 ? { traces: page.map(infoOf), next_page_token } : {});
  }),
  http.get(`${BACKEND}/ajax-api/3.0/mlflow/get-trace-artifact`, ({ request }) => {
    const run = prefixed(queryOf(request).request_id);
    const encoded = (entries) => Object.fromEntries(entries.map(([key, value]) => [key, JSON.stringify(value)]));
    return run ? withBareTimes({ spans: run.spans.map((span) => spanOf(span, encoded)) }) : notFound();
  }),
];

const getting = (reply) =>
  http.get(`${BACKEND}/api/3.0/mlflow/traces/get`, ({ request }) => {
    const run = prefixed(queryOf(request).trace_id);
    return run ? reply(run) : notFound();
  });

const typed = (entries) => entries.map(([key, value]) => ({ key, value: { string_value: value } }));

export const mlflowDatabase = [
  ...shared,
  getting((run) => withBareTimes({ trace: { trace_info: infoOf(run), spans: run.spans.map((span) => spanOf(span, typed)) } })),
];

export const mlflowArtifacts = [
  ...shared,
  getting(() => failure(500, 'INTERNAL_ERROR', 'Trace data not stored in tracking store')),
];
