import { http, HttpResponse } from 'msw';
import { BACKEND, iso, pageOf, queryOf, runWithId, search } from './runs';

const observation = (span, isWhole = true) => ({
  id: span.id,
  traceId: span.traceId,
  parentObservationId: span.parent ?? null,
  type: 'AGENT',
  name: span.name,
  startTime: iso(span.start),
  endTime: iso(span.end),
  level: span.hasFailed ? 'ERROR' : 'DEFAULT',
  metadata: isWhole ? { attributes: span.attributes } : undefined,
});

export const langfuseV2 = [
  http.get(`${BACKEND}/api/public/v2/observations`, ({ request }) => {
    const { traceId, fromStartTime, toStartTime, level, fields = '', cursor } = queryOf(request);
    const spans = traceId
      ? (runWithId(traceId)?.spans ?? [])
      : search({ from: fromStartTime, to: toStartTime, onlyFailed: level }).map((run) => run.spans[0]);
    const [page, next] = pageOf(spans, cursor);
    return HttpResponse.json({
      data: page.map((span) => observation(span, fields.includes('metadata'))),
      meta: { cursor: next },
    });
  }),
  http.get(`${BACKEND}/api/public/v3/scores`, ({ request }) => {
    const { traceId, fields = '' } = queryOf(request);
    const subject = fields.includes('subject') ? { kind: 'trace', id: traceId } : undefined;
    const score = { id: 's', name: 'trace quality', source: 'EVAL', dataType: 'NUMERIC', value: 1, subject };
    return HttpResponse.json({ data: [score], meta: { limit: 100 } });
  }),
];

const traceOf = (run) => ({ id: run.traceId, name: run.name, timestamp: iso(run.start), latency: 0.9, tags: [] });

export const langfuseV1 = [
  http.get(`${BACKEND}/api/public/traces`, ({ request }) => {
    const { fromTimestamp, toTimestamp, filter = '[]', page = 1 } = queryOf(request);
    const { operator } = JSON.parse(filter).find(({ column }) => column === 'errorCount') ?? {};
    const found = search({ from: fromTimestamp, to: toTimestamp, onlyFailed: operator === '>' }).filter(
      (run) => !(run.hasFailed && operator === '='),
    );
    const data = pageOf(found, (page - 1) * 2)[0].map((run) => ({
      ...traceOf(run),
      observations: run.spans.map(({ id }) => id),
    }));
    return HttpResponse.json({ data, meta: { page: Number(page), totalPages: Math.ceil(found.length / 2) } });
  }),
  http.get(`${BACKEND}/api/public/traces/:id`, ({ params }) => {
    const run = runWithId(params.id);
    return run
      ? HttpResponse.json({ ...traceOf(run), observations: run.spans.map((span) => observation(span)), scores: [] })
      : HttpResponse.json({ message: 'Trace not found', error: 'LangfuseNotFoundError' }, { status: 404 });
  }),
];
