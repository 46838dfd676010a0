import { http, HttpResponse } from 'msw';
import { expect, test, vi } from 'vitest';
import { langfuseV2 } from '../../testing/backends/langfuse';
import { mockNetwork, reportedRun } from '../../testing/backends/network';
import { phoenix, phoenixWithoutFilters } from '../../testing/backends/phoenix';
import { proxiedBy } from '../../testing/backends/proxied';
import { BACKEND, RUNS } from '../../testing/backends/runs';
import { backendSource } from './backend-source';

vi.mock('../pause', () => ({ pause: async () => {} }));

const network = mockNetwork();
const [RUN] = RUNS;
const open = async (type: string) =>
  reportedRun(backendSource(await proxiedBy(network, { id: 'it', type, url: BACKEND })).download(RUN.traceId));

test('Phoenix is asked for the annotations of the trace and of every span', async () => {
  network.use(...phoenix);
  const { scores, spanCount } = await open('phoenix');
  expect(spanCount).toBe(RUN.spans.length);
  expect(scores.map(({ spanId }) => spanId).sort()).toEqual([null, ...RUN.spans.map(({ id }) => id)].sort());
});

test('Langfuse is asked for the trace’s scores', async () => {
  network.use(...langfuseV2);
  expect((await open('langfuse')).scores).toMatchObject([{ name: 'trace quality', value: 1, spanId: null }]);
});

test('a server without the route has no scores, and no notice', async () => {
  network.use(...phoenixWithoutFilters);
  expect(await open('phoenix')).toMatchObject({ scores: [], notices: [] });
});

test('a run whose scores cannot be had opens whole, and says so', async () => {
  network.use(
    http.get(`${BACKEND}/api/public/v3/scores`, () => new HttpResponse(null, { status: 500 })),
    ...langfuseV2,
  );
  expect(await open('langfuse')).toMatchObject({ status: 'completed', scores: [], notices: [{ type: 'missing-scores' }] });
});
