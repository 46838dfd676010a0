import { describe, expect, test } from 'vitest';
import { edgesOf, reportOf, runOf } from '../../testing/open-trace';
import { asLines, spansOf } from '../../testing/spans-of';

const NOON = Date.UTC(2026, 4, 1, 12) * 1000;
const at = '2026-05-01T12:00:00Z';

test.each([
  '2026-05-01T12:00:00.250Z',
  '2026-05-01 12:00:00.250000',
  '2026-05-01T14:00:00.25+02:00',
  '2026-05-01 07:00:00.250 -0500 CDT',
  NOON / 1e6 + 0.25,
  NOON / 1e3 + 250,
  NOON + 250_000,
  `${NOON + 250_000}000`,
  [NOON / 1e6, 250e6],
])('the time %j is read', async (start_time) => {
  expect((await spansOf({ span_id: 's', start_time })).s.start).toBe(NOON + 250_000);
});

test.each([{ start_time: at, duration: 12 }, { start_time: '01/05/2026 12:00' }])(
  'the meaning of %j is not guessed',
  async (times) => {
    const { notices } = await runOf(asLines({ span_id: 's', ...times }));
    expect(notices).toMatchObject([{ type: 'unreadable-time' }]);
  },
);

test("Python's integer ids become hex, whether written as numbers or as text", async () => {
  const record =
    '{"name":"n","context":{"trace_id":340282366920938463463374607431768211455,"span_id":18446744073709551614},"parent":{"span_id":255}}';
  for (const text of [record, record.replace(/\d{20,}/g, '"$&"')])
    expect((await spansOf(text)).fffffffffffffffe).toMatchObject({ traceId: 'f'.repeat(32), parentId: '00000000000000ff' });
});

test('span kinds count from 0 in an SDK and from 1 in OTLP', async () => {
  const spans = await spansOf({ span_id: 's', name: 'n', kind: 2 }, { span_id: 'o', start_time_unix_nano: 1, kind: 2 });
  expect([spans.s.otelKind, spans.o.otelKind]).toEqual(['client', 'server']);
});

test("ClickHouse's parallel arrays give events and links, and its columns win over added ones", async () => {
  const { s } = await spansOf({
    startTime: 5,
    duration: 9,
    Timestamp: at,
    Duration: 2_000_000,
    TraceId: 't',
    SpanId: 's',
    ServiceName: 'shop',
    'Events.Name': ['retry'],
    'Events.Timestamp': [at],
    'Events.Attributes': [{ attempt: '2' }],
    LinksTraceId: ['u'],
    LinksSpanId: ['p'],
  });
  expect(s).toMatchObject({
    start: NOON,
    end: NOON + 2000,
    resource: { 'service.name': 'shop' },
    events: [{ name: 'retry', time: NOON, attributes: { attempt: '2' } }],
    links: [{ traceId: 'u', spanId: 'p' }],
  });
});

test("a Phoenix dataframe's columns get their OpenInference names back", async () => {
  const { s } = await spansOf({
    'context.span_id': 's',
    name: 'llm',
    span_kind: 'LLM',
    'attributes.tool': null,
    'attributes.metadata': { langgraph_node: 'plan' },
    'attributes.llm': { token_count: { prompt: 3 } },
    'attributes.llm.output_messages': [{ 'message.role': 'assistant', 'message.tool_calls': [{ 'tool_call.id': 'c' }] }],
  });
  expect(s.attributes).toEqual({
    'openinference.span.kind': 'LLM',
    metadata: { langgraph_node: 'plan' },
    'llm.token_count.prompt': 3,
    'llm.output_messages.0.message.role': 'assistant',
    'llm.output_messages.0.message.tool_calls.0.tool_call.id': 'c',
  });
});

describe('home-made records', () => {
  test("with the run record's field names give agents, hand-offs and merges", async () => {
    const turn = (span_id, agent_id, start_ms, more) => ({ span_id, agent_id, start_ms, end_ms: start_ms + 5, ...more });
    const run = await runOf(
      asLines(
        turn('s1', 'lead', 0, { end_ms: 50, task: { goal: 'Refund' } }),
        turn('s2', 'billing', 10, {
          parent_agent_id: 'lead',
          delegation_reason: 'Money',
          handoff_payload: { order: 7 },
          tokens_in: '12',
        }),
        turn('s3', 'lead', 30, { selected_output_refs: ['s2'], excluded_output_refs: [] }),
      ),
    );
    expect(edgesOf(run)).toEqual(['lead>billing']);
    expect(run).toMatchObject({ durationMs: 50, usage: { inputTokens: 12 }, merges: [{ selected: ['s2'] }] });
    expect(run.handoffs[0]).toMatchObject({ reason: 'Money', payload: '{\n  "order": 7\n}', evidence: 'recorded' });
  });

  test('take parents from their nesting, and the trace id from the object around them', async () => {
    const spans = await spansOf({
      spans: [{ children: [{ children: [{ id: 'z', start: at }], id: 'y', start: at }], id: 'x', start: at }],
      trace_id: 'run',
    });
    expect(Object.values(spans).map(({ traceId, spanId, parentId }) => [traceId, spanId, parentId])).toEqual([
      ['run', 'x', undefined],
      ['run', 'y', 'x'],
      ['run', 'z', 'y'],
    ]);
  });

  test("keep a tool's result, and their own use of a field's name", async () => {
    const result = { id: 'row', parent_id: 'table', timestamp: at };
    const spans = await spansOf({
      result,
      span_id: 's',
      name: 'n',
      status: 'throttled',
      context: 'billing',
      error: { code: 'E1', message: 'No' },
    });
    expect(Object.keys(spans)).toEqual(['s']);
    expect(spans.s).toMatchObject({
      status: 'error',
      statusMessage: 'No',
      attributes: { result, status: 'throttled', context: 'billing', 'error.code': 'E1' },
    });
  });
});

describe('records under keys of the exporter’s own choosing', () => {
  const record = (spanId) => ({ traceId: 't', spanId, name: spanId, attributes: {}, startTimeUnixNano: `${NOON}000` });

  test.each([
    ['lists by session', { 'session-1': [record('a')], 'session-2': [record('b')] }],
    ['a column of a log store', ['a', 'b'].map((id) => ({ '@timestamp': at, '@message': record(id) }))],
  ])('are found in %s', async (_, document) => {
    expect((await runOf(JSON.stringify(document))).spanCount).toBe(2);
  });

  test('must look fully like spans', async () => {
    await expect(runOf(JSON.stringify({ properties: { traceId: {}, spanId: {}, name: {}, attributes: {} } }))).rejects.toThrow(
      /not a trace/,
    );
  });
});

test('a span that has no kind but the route of a request was called from another process', async () => {
  const statusWith = async (attributes) => {
    const record = { trace_id: 'ab'.repeat(16), span_id: 'cd'.repeat(8), parent_span_id: 'ef'.repeat(8), name: 'POST /ask' };
    return (await runOf(JSON.stringify([{ ...record, start_time: 1790000000, end_time: 1790000002, attributes }]))).status;
  };
  expect(await statusWith({ 'http.route': '/ask' })).toBe('completed');
  expect(await statusWith({ 'http.url': '/ask' })).toBe('incomplete');
});

test('each object with an id and a list of spans is a run, and its keys may be in camel case', async () => {
  const trace = (id, costUsd) => ({
    spans: [{ id: 'call', type: 'llm', startTime: at, latencyMs: 5, promptTokens: 9, costUsd }],
    id,
  });
  const { runs } = await reportOf(JSON.stringify({ traces: [trace('first', 0.25), trace('second', 0.5)] }));
  expect(runs).toMatchObject([
    { traceIds: ['first'], usage: { inputTokens: 9, costUsd: 0.25 } },
    { traceIds: ['second'], usage: { inputTokens: 9, costUsd: 0.5 } },
  ]);
});
