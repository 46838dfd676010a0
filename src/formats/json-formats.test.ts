import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analysisOf, edgesOf, reportOf, runOf } from '../testing/open-trace';
import { idOf } from '../testing/otlp-builder.mjs';
import { DIALECTS, STEPS, TRACE_ID } from '../testing/dialects';

const keysReversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).toReversed()) : value;
const numbersAsText = (_, value) => (typeof value === 'number' ? String(value) : value);

describe.each(Object.entries(DIALECTS))('%s', (name, { records, wrap }) => {
  const all = records(STEPS);
  const clean = JSON.stringify(wrap(all));

  test('gives the tree, the times, the failure and the tokens', async () => {
    const { run } = await analysisOf(clean);
    expect(run.spans.map(({ spanId }) => spanId)).toEqual(STEPS.map(({ id }) => idOf(id)));
    expect([...run.parent]).toEqual([-1, 0, 1, 1]);
    expect(run.spans.map(({ start, end }) => [start - run.start, end - run.start])).toEqual(
      STEPS.map(({ start, end }) => [start * 1000, end * 1000]),
    );
    expect(run.spans.map(({ status, statusMessage }) => status === 'error' && statusMessage)).toEqual([
      false,
      false,
      false,
      'timed out',
    ]);
    const report = await runOf(clean);
    expect(report).toMatchObject({ traceIds: [TRACE_ID], usage: { inputTokens: 30, outputTokens: 4 }, notices: [] });
    // A LangSmith chain says nothing of agents.
    if (!name.startsWith('LangSmith')) expect(edgesOf(report)).toEqual(['lead>wörker']);
  });

  test('is read alike when its documents are joined by an escaped line break', async () => {
    const joined = all.map((record) => `${JSON.stringify(wrap([record]))}\\r\\n`).join('');
    expect(await reportOf(joined, { chunkSize: 7 })).toEqual(await reportOf(clean));
  });

  test('order, repeats, batching, files, spelling and chunk boundaries never change the report', async () => {
    const expected = await reportOf(clean);
    const withRepeats = fc
      .subarray(all)
      .chain((again) => fc.shuffledSubarray([...all, ...again], { minLength: all.length + again.length }));
    const spelling = fc.record({
      replacer: fc.constantFrom(undefined, keysReversed, numbersAsText),
      indent: fc.constantFrom(0, 2),
      // A frame that ends a span does not name its trace, so a stream has to stay in one file.
      between: fc.constantFrom('', '\n', '\r\n\r\n', ...(name === 'Retrace frames' ? [] : ['files'])),
      batchSize: fc.integer({ min: 1, max: 5 }),
      chunkSize: fc.integer({ min: 1, max: 300 }),
    });
    await fc.assert(
      fc.asyncProperty(withRepeats, spelling, async (list, { replacer, indent, between, batchSize, chunkSize }) => {
        const documents = [];
        for (let at = 0; at < list.length; at += batchSize)
          documents.push(JSON.stringify(wrap(list.slice(at, at + batchSize)), replacer, indent));
        expect(await reportOf(between === 'files' ? documents : documents.join(between), { chunkSize })).toEqual(expected);
      }),
      { seed: 3, numRuns: 15 },
    );
  });
});

test('files of different formats make one run where their ids say so', async () => {
  const files = ['Zipkin', 'Langfuse API v2', 'ClickHouse', 'Tempo v1'].map((name, at) =>
    JSON.stringify(DIALECTS[name].wrap(DIALECTS[name].records([STEPS[at]]))),
  );
  const { runs } = await reportOf(files);
  expect(runs).toMatchObject([{ spanCount: 4, notices: [] }]);
});

test.each([
  ['Tempo', (document) => ({ ...document, status: 'PARTIAL', message: 'trace exceeds maximum size' }), 'Tempo v2'],
  [
    'Jaeger',
    (document) => ({
      data: [{ spans: document.data[0].spans.map((span) => ({ ...span, warnings: ['trace has more than 4 spans'] })) }],
    }),
    'Jaeger',
  ],
])('a trace that %s gave only in part has a notice', async (source, change, name) => {
  const { notices } = await runOf(JSON.stringify(change(DIALECTS[name].wrap(DIALECTS[name].records(STEPS)))));
  expect(notices).toMatchObject([{ type: 'partial-trace', message: expect.stringContaining(source) }]);
});

test.each([
  '{"data":[],"meta":{}}',
  '{"data":[],"next_cursor":null}',
  '{"trace":{},"metrics":{}}',
  '{"runs":[],"cursors":{}}',
  '[]',
])('the empty reply %s is said to hold no spans', async (reply) => {
  await expect(reportOf(reply)).rejects.toThrow(/holds no spans/);
});

test.each([
  '{"traces":[{"traceID":"ab","rootTraceName":"x","startTimeUnixNano":"1"}]}',
  '{"data":[{"id":"s1","traceId":"t","name":"toxicity","value":0,"timestamp":"2026-01-01T00:00:00Z"}]}',
  '[{"id":1,"name":"Ada","start":"2026-01-01T00:00:00Z"}]',
])('%s is not taken for a trace', async (text) => {
  await expect(reportOf(text)).rejects.toThrow(/holds no spans|not a trace/);
});

test.each(['Langfuse API v2', 'LangSmith v1', 'OpenAI Agents', 'Retrace body', 'Phoenix API'])(
  'in %s, an ambiguous date gets a notice',
  async (name) => {
    const text = JSON.stringify(DIALECTS[name].wrap(DIALECTS[name].records(STEPS))).replaceAll('2027-01-02T', '01/02/2027 ');
    expect((await runOf(text)).notices).toMatchObject([{ type: 'unreadable-time' }]);
  },
);

test.each(['OTLP', 'Jaeger', 'Zipkin', 'Langfuse API v2', 'Mastra', 'ClickHouse'])(
  '%s is found inside a report of one’s own, with its raw records',
  async (name) => {
    const trace = DIALECTS[name].wrap(DIALECTS[name].records(STEPS));
    const report = JSON.stringify({ passed: 1, cases: [{ title: 'refund', recorded: trace }] });
    expect(await reportOf(report)).toEqual(await reportOf(JSON.stringify(trace)));
    expect((await analysisOf(report)).run.spans[3].raw.text()).toContain('timed out');
  },
);
