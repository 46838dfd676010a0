import { http, HttpResponse } from 'msw';
import { base64 } from '../otlp-builder.mjs';
import { BACKEND, nanos, queryOf, resourceSpans, runWithId, search, SERVICES } from './runs';

const searching = (isCurrent) => [
  http.get(`${BACKEND}/api/search/tag/service.name/values`, () => HttpResponse.json({ tagValues: SERVICES })),
  http.get(`${BACKEND}/api/search`, ({ request }) => {
    const { q, start, end, limit } = queryOf(request);
    if (!isCurrent && q.includes('with')) return HttpResponse.text('invalid TraceQL query', { status: 400 });
    const service = /resource\.service\.name="(\w+)"/.exec(q)?.[1];
    const traces = search({ service, from: start * 1000, to: end * 1000, onlyFailed: q.includes('status=error') })
      .slice(0, limit)
      .map((run) => ({
        traceID: run.traceId.replace(/^0+/, ''),
        rootServiceName: run.service,
        rootTraceName: run.name,
        startTimeUnixNano: nanos(run.start),
        durationMs: 900,
        serviceStats: isCurrent ? { [run.service]: { spanCount: 3, errorCount: run.hasFailed ? 1 : undefined } } : undefined,
      }));
    return HttpResponse.json(traces.length > 0 ? { traces } : {});
  }),
];

export const tempoV2 = [
  ...searching(true),
  http.get(`${BACKEND}/api/v2/traces/:id`, ({ params }) =>
    HttpResponse.json({
      trace: runWithId(params.id) ? { resourceSpans: resourceSpans([runWithId(params.id)], base64) } : {},
      metrics: { inspectedBytes: '4096' },
    }),
  ),
];

export const tempoV1 = [
  ...searching(false),
  http.get(`${BACKEND}/api/traces/:id`, ({ params }) =>
    runWithId(params.id)
      ? HttpResponse.json({ batches: resourceSpans([runWithId(params.id)], base64) })
      : new HttpResponse(null, { status: 404 }),
  ),
];
