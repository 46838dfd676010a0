import { http, HttpResponse } from 'msw';
import { BACKEND, queryOf, runWithId, search, SERVICES } from './runs';

const spansOf = ({ service, spans }) =>
  spans.map((span) => ({
    traceId: span.traceId,
    id: span.id,
    parentId: span.parent,
    name: span.name,
    timestamp: span.start * 1000,
    duration: (span.end - span.start) * 1000,
    localEndpoint: { serviceName: service },
    tags: { ...span.attributes, error: span.hasFailed ? '' : undefined },
  }));

export const zipkin = [
  http.get(`${BACKEND}/api/v2/services`, () => HttpResponse.json(SERVICES)),
  http.get(`${BACKEND}/api/v2/trace/:id`, ({ params }) =>
    runWithId(params.id)
      ? HttpResponse.json(spansOf(runWithId(params.id)))
      : HttpResponse.text(`${params.id} not found`, { status: 404 }),
  ),
  http.get(`${BACKEND}/api/v2/traces`, ({ request }) => {
    const { serviceName, endTs, lookback, annotationQuery, limit } = queryOf(request);
    const found = search({
      service: serviceName,
      from: endTs - lookback,
      to: Number(endTs),
      onlyFailed: annotationQuery === 'error',
    });
    return HttpResponse.json(found.slice(0, limit).map(spansOf));
  }),
];
