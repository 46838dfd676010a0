import { http, HttpResponse } from 'msw';
import { expect, test, vi } from 'vitest';
import { langfuseV2 } from '../../testing/backends/langfuse';
import { langsmithV1 } from '../../testing/backends/langsmith';
import { mockNetwork, reportedRun } from '../../testing/backends/network';
import { phoenix } from '../../testing/backends/phoenix';
import { BACKEND, resourceSpans, RUNS } from '../../testing/backends/runs';
import { pause } from '../pause';
import { backendSource } from './backend-source';

vi.mock('../pause', () => ({ pause: vi.fn(async () => {}) }));

const network = mockNetwork();
const [RUN] = RUNS;
const open = (type) => reportedRun(backendSource({ id: type, type, url: BACKEND }).download(RUN.traceId));
const answerAll = (resolver) => network.use(http.all(`${BACKEND}/*`, resolver));

test.each([
  ['phoenix', phoenix],
  ['langfuse', langfuseV2],
  ['langsmith', langsmithV1],
])('when a later page from %s fails, what came is shown as partial', async (type, handlers) => {
  network.use(...handlers);
  answerAll(async ({ request }) =>
    /cursor\W+2/.test(request.url + (await request.clone().text())) ? new HttpResponse(null, { status: 500 }) : undefined,
  );
  expect(await open(type)).toMatchObject({
    spanCount: 2,
    notices: [{ type: 'partial-trace', message: expect.stringMatching(/only part of the run.*failed \(500\)/) }],
  });
});

test('a cursor that repeats ends the reading', async () => {
  const data = [
    { id: 'a', traceId: RUN.traceId, parentObservationId: null, type: 'SPAN', name: 'a', startTime: '2027-01-02T08:00:00Z' },
  ];
  answerAll(() => HttpResponse.json({ data, meta: { cursor: 'same' } }));
  expect((await open('langfuse')).notices[0].message).toMatch(/same page twice/);
});

test('a reply that breaks off is a failure, not a shorter run', async () => {
  const chunks = [new TextEncoder().encode(`${JSON.stringify({ batches: resourceSpans([RUN]) })}\n`.repeat(3))];
  const pull = (controller) => (chunks.length > 0 ? controller.enqueue(chunks.pop()) : controller.error(new Error('reset')));
  answerAll(() => new HttpResponse(new ReadableStream({ pull })));
  await expect(open('tempo')).rejects.toThrow(/broke off/);
});

test('a trace that Tempo calls partial says so', async () => {
  answerAll(() =>
    HttpResponse.json({
      trace: { resourceSpans: resourceSpans([RUN]) },
      status: 'PARTIAL',
      message: 'Trace exceeds maximum size',
    }),
  );
  expect((await open('tempo')).notices).toMatchObject([
    { type: 'partial-trace', message: expect.stringContaining('exceeds maximum size') },
  ]);
});

test.each([
  ['x'.repeat(2048), true],
  [`${'é'.repeat(1023)}x\uFFFD`, true],
  ['x'.repeat(2047), false],
  ['x'.repeat(2049), false],
])('an attribute that ends where Tempo cuts is pointed out (%#)', async (prompt, isCut) => {
  const spans = RUN.spans.with(1, { ...RUN.spans[1], attributes: { 'input.value': prompt } });
  answerAll(() => HttpResponse.json({ trace: { resourceSpans: resourceSpans([{ ...RUN, spans }]) } }));
  const notice = { spanIds: [spans[1].id], message: expect.stringContaining('max_attribute_bytes') };
  expect((await open('tempo')).notices).toMatchObject(isCut ? [notice] : []);
});

test('retries wait ever longer, or as long as the backend asks', async () => {
  const waits = async (reply) => {
    vi.mocked(pause).mockClear();
    answerAll(reply);
    await expect(open('zipkin')).rejects.toThrow(/Zipkin at/);
    return vi.mocked(pause).mock.calls.map(([ms]) => ms);
  };
  const [first, second, ...more] = await waits(() => HttpResponse.error());
  expect([second > first, more]).toEqual([true, []]);
  expect(await waits(() => new HttpResponse(null, { status: 429, headers: { 'retry-after': '3' } }))).toEqual([3000, 3000]);
  expect(await waits(() => new HttpResponse(null, { status: 401 }))).toEqual([]);
});
