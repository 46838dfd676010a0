import { http, HttpResponse } from 'msw';
import { BACKEND, nanos, queryOf, resourceSpans, runWithId, search, SERVICES } from './runs';

const internalTrace = ({ traceId, service, spans }) => ({
  traceID: traceId.replace(/^0+/, ''),
  processes: { p1: { serviceName: service, tags: [] } },
  spans: spans.map((span) => ({
    traceID: traceId.replace(/^0+/, ''),
    spanID: span.id,
    operationName: span.name,
    references: span.parent ? [{ refType: 'CHILD_OF', traceID: traceId, spanID: span.parent }] : [],
    startTime: span.start * 1000,
    duration: (span.end - span.start) * 1000,
    tags: [
      ...Object.entries(span.attributes).map(([key, value]) => ({ key, type: 'string', value })),
      ...(span.hasFailed ? [{ key: 'error', type: 'bool', value: true }] : []),
    ],
    processID: 'p1',
    warnings: null,
  })),
});

const envelope = (data) => HttpResponse.json({ data, total: 0, limit: 0, offset: 0, errors: null });
const v3Error = (httpCode, message) => HttpResponse.json({ error: { httpCode, message } }, { status: httpCode });

const internalTraceById = http.get(`${BACKEND}/api/traces/:id`, ({ params }) =>
  runWithId(params.id)
    ? envelope([internalTrace(runWithId(params.id))])
    : HttpResponse.text('{"data":null,"errors":[{"code":404,"msg":"trace not found"}]}', { status: 404 }),
);

/** The order of a search is not defined, so this one gives the oldest first. */
function v3Search(request) {
  const query = queryOf(request);
  const found = search({
    service: query['query.service_name'],
    from: query['query.start_time_min'],
    to: query['query.start_time_max'],
  });
  return found.reverse().slice(0, Number(query['query.num_traces']));
}

const v3Services = http.get(`${BACKEND}/api/v3/services`, () => HttpResponse.json({ services: [...SERVICES, 'jaeger'] }));

/** An old server, which answers an unknown path with its UI. */
export const jaegerInternal = [
  internalTraceById,
  http.get(`${BACKEND}/api/services`, () => envelope([...SERVICES, 'jaeger-query'])),
  http.get(`${BACKEND}/api/traces`, ({ request }) => {
    const { service, start, end, limit, tags } = queryOf(request);
    if (!service) return HttpResponse.text('{"errors":[{"code":400,"msg":"parameter service is required"}]}', { status: 400 });
    return envelope(
      search({ service, from: start / 1000, to: end / 1000, onlyFailed: tags })
        .slice(0, limit)
        .map(internalTrace),
    );
  }),
  http.get(`${BACKEND}/*`, () => HttpResponse.html('<!doctype html><title>Jaeger UI</title>')),
];

export const jaegerSummaries = [
  internalTraceById,
  v3Services,
  http.get(`${BACKEND}/api/v3/trace-summaries`, ({ request }) => {
    const summaries = v3Search(request).map((run) => ({
      traceId: run.traceId,
      rootServiceName: run.service,
      rootOperationName: run.name,
      minStartTimeUnixNano: nanos(run.start),
      maxEndTimeUnixNano: nanos(run.spans[0].end),
      spanCount: run.spans.length,
      errorSpanCount: run.hasFailed ? 1 : undefined,
    }));
    return summaries.length > 0 ? HttpResponse.json({ summaries }) : v3Error(404, 'No traces found');
  }),
];

export const jaegerV3 = [
  v3Services,
  http.get(`${BACKEND}/api/v3/traces/:id`, ({ params }) =>
    runWithId(params.id)
      ? HttpResponse.json({ result: { resourceSpans: resourceSpans([runWithId(params.id)]) } })
      : v3Error(500, 'trace not found'),
  ),
  http.get(`${BACKEND}/api/v3/traces`, ({ request }) =>
    v3Search(request).length > 0
      ? HttpResponse.json({ result: { resourceSpans: resourceSpans(v3Search(request)) } })
      : v3Error(404, 'No traces found'),
  ),
];
