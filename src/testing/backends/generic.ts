import { http, HttpResponse } from 'msw';
import { BACKEND, pageOf, queryOf, resourceSpans, runWithId, search } from './runs';

export const GENERIC_SETTINGS = {
  trace: '/runs/{id}?format=otlp&page={cursor}',
  list: '/runs?since={from}&until={to}&app={service}&page={cursor}',
  fields: { runs: 'result.items', cursor: 'next', id: 'key', start: 'began', status: 'outcome' },
};

export const generic = [
  http.get(`${BACKEND}/runs`, ({ request }) => {
    const { since, until, app, page } = queryOf(request);
    const [runs, next] = pageOf(search({ service: app, from: since, to: until }), page);
    const items = runs.map(({ traceId, name, start, hasFailed }) => ({
      key: traceId,
      name,
      began: start / 1000,
      durationMs: 900,
      outcome: hasFailed ? 'failed' : 'done',
    }));
    return HttpResponse.json({ result: { items }, next });
  }),
  http.get(`${BACKEND}/runs/:id`, ({ params, request }) => {
    const run = runWithId(params.id);
    if (!run) return HttpResponse.json({ resourceSpans: [] });
    const [spans, next] = pageOf(run.spans, queryOf(request).page);
    return HttpResponse.json({ resourceSpans: resourceSpans([{ ...run, spans }]), next });
  }),
];
