// Small runs as each producer would export them. A step is `{id, parent, kind, name, start, end}`, with times in milliseconds.
import { base64, idOf, nanos, pairs, request, traceIdOf } from './otlp-builder.mjs';

export const TRACE_ID = traceIdOf('trace');

export const STEPS = [
  { id: 'a', kind: 'agent', name: 'lead', start: 0, end: 900 },
  { id: 'b', parent: 'a', kind: 'agent', name: 'wörker', start: 100, end: 800 },
  { id: 'c', parent: 'b', kind: 'model', name: 'chat', start: 200, end: 400, input: 'Find "order" 7 ☃' },
  { id: 'd', parent: 'b', kind: 'tool', name: 'search', start: 450, end: 700, error: 'timed out' },
];

const micros = (ms) => Number(BigInt(nanos(ms)) / 1000n);
const iso = (ms) => new Date(micros(ms) / 1000).toISOString();
const hrTime = (ms) => [Math.floor(micros(ms) / 1e6), (micros(ms) % 1e6) * 1000];
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const snakeCased = (value) =>
  JSON.parse(
    JSON.stringify(value).replace(/"[a-z]+(?:[A-Z][a-z]+)+":/g, (key) =>
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    ),
  );
const ids = (step) => [idOf(step.id), step.parent && idOf(step.parent)];

function attributes({ kind, name, input }) {
  if (kind === 'agent') return { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name };
  if (kind === 'tool') return { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name };
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.usage.input_tokens': 30,
    'gen_ai.usage.output_tokens': 4,
    'gen_ai.input.messages': JSON.stringify([{ role: 'user', content: input }]),
  };
}

const otlpSpan = (step, [spanId, parentSpanId] = ids(step), traceId = TRACE_ID) => ({
  traceId,
  spanId,
  parentSpanId,
  name: step.name,
  startTimeUnixNano: nanos(step.start),
  endTimeUnixNano: nanos(step.end),
  attributes: pairs(attributes(step)),
  status: step.error ? { code: 'STATUS_CODE_ERROR', message: step.error } : {},
});
const base64Span = (step) => otlpSpan(step, ids(step).map(base64), base64(TRACE_ID));

const observation = (step) => ({
  id: ids(step)[0],
  traceId: TRACE_ID,
  parentObservationId: ids(step)[1] ?? null,
  type: { agent: 'AGENT', model: 'GENERATION', tool: 'TOOL' }[step.kind],
  name: step.name,
  startTime: iso(step.start),
  endTime: iso(step.end),
  level: step.error ? 'ERROR' : 'DEFAULT',
  statusMessage: step.error ?? null,
  usageDetails: step.kind === 'model' ? { input: 30, output: 4, total: 34 } : {},
  metadata: { attributes: attributes(step), scope: { name: 'app' } },
});

const run = (step) => ({
  id: ids(step)[0],
  trace_id: TRACE_ID,
  name: step.name,
  run_type: { agent: 'chain', model: 'llm', tool: 'tool' }[step.kind],
  start_time: iso(step.start).replace('Z', ''),
  end_time: iso(step.end).replace('Z', ''),
  error: step.error ?? null,
  // The server sums tokens up the tree.
  ...(step.kind !== 'tool' && { prompt_tokens: 30, completion_tokens: 4 }),
});

const mlflowAttributes = (step) => ({ 'mlflow.traceRequestId': `tr-${TRACE_ID}`, ...attributes(step) });
const mlflowSpan = (step) => ({ ...snakeCased(base64Span(step)), attributes: mapValues(mlflowAttributes(step), JSON.stringify) });

const retraceSpan = (step) => ({
  id: ids(step)[0],
  trace_id: TRACE_ID,
  parent_id: ids(step)[1] ?? null,
  span_type: { agent: 'action', model: 'llm_call', tool: 'tool_call' }[step.kind],
  name: step.name,
  started_at: iso(step.start),
  ...(step.kind === 'agent' && { agent_id: step.name }),
  ...(step.input && { input: { messages: [{ role: 'user', content: step.input }] } }),
});
const retraceEnd = (step) => ({
  id: ids(step)[0],
  ended_at: iso(step.end),
  error: step.error,
  ...(step.kind === 'model' && { input_tokens: 30, output_tokens: 4 }),
});

const dialect = (record, wrap = (list) => list) => ({ records: (steps) => steps.flatMap((step) => record(step)), wrap });

/** By name: the records of some steps, and the document that holds a batch of records. */
export const DIALECTS = {
  OTLP: dialect(otlpSpan, request),
  'OTLP in snake_case': dialect(otlpSpan, (spans) => snakeCased(request(spans))),
  'OTLP in a log line': dialect(otlpSpan, (spans) => ({ level: 'info', payload: request(spans) })),
  'Tempo v1': dialect(base64Span, (spans) => ({ batches: [{ instrumentationLibrarySpans: [{ spans }] }] })),
  'Tempo v2': dialect(base64Span, (spans) => ({ trace: request(spans), metrics: {} })),
  'Jaeger v3': dialect(otlpSpan, (spans) => ({ result: request(spans) })),
  Jaeger: dialect(
    (step) => ({
      traceID: TRACE_ID,
      spanID: ids(step)[0],
      operationName: step.name,
      references: step.parent ? [{ refType: 'CHILD_OF', traceID: TRACE_ID, spanID: ids(step)[1] }] : [],
      startTime: micros(step.start),
      duration: (step.end - step.start) * 1000,
      tags: Object.entries({ ...attributes(step), ...(step.error && { error: true, 'error.message': step.error }) }).map(
        ([key, value]) => ({ key, value }),
      ),
    }),
    (spans) => ({ data: [{ spans }] }),
  ),
  Zipkin: dialect((step) => ({
    traceId: TRACE_ID,
    id: ids(step)[0],
    parentId: ids(step)[1],
    name: step.name,
    timestamp: micros(step.start),
    duration: (step.end - step.start) * 1000,
    tags: { ...mapValues(attributes(step), String), error: step.error },
  })),
  'Langfuse download': dialect(
    (step) => ({ ...observation(step), metadata: JSON.stringify(observation(step).metadata) }),
    (observations) => ({
      trace: { id: TRACE_ID, timestamp: iso(0), observations: observations.map((whole) => ({ ...whole, metadata: '{}' })) },
      observations,
    }),
  ),
  'Langfuse API v2': dialect(observation, (data) => ({ data, meta: {} })),
  'Langfuse SDK dump': dialect(observation, (observations) => snakeCased({ id: TRACE_ID, timestamp: iso(0), observations })),
  'LangSmith v1': dialect(
    (step) => ({ ...run(step), parent_run_id: ids(step)[1] }),
    (runs) => ({ runs, cursors: {} }),
  ),
  'LangSmith v2': dialect(
    (step) => ({
      ...run(step),
      run_type: run(step).run_type.toUpperCase(),
      parent_run_ids: step.parent ? [idOf('a'), ids(step)[1]] : [],
    }),
    (items) => ({ items }),
  ),
  'LangSmith operations': dialect((step) => {
    const { end_time, error, ...started } = run(step);
    return [
      { operation: 'post', ...started, parent_run_id: ids(step)[1] },
      { operation: 'patch', id: started.id, trace_id: TRACE_ID, end_time, error },
    ];
  }),
  'MLflow schema 3': dialect(mlflowSpan, (spans) => ({ info: { trace_id: `tr-${TRACE_ID}` }, data: { spans } })),
  'MLflow schema 2': dialect(
    (step) => ({
      name: step.name,
      context: { span_id: `0x${ids(step)[0]}`, trace_id: `0x${TRACE_ID}` },
      parent_id: step.parent ? `0x${ids(step)[1]}` : null,
      start_time: nanos(step.start),
      end_time: nanos(step.end),
      status_code: step.error ? 'ERROR' : 'OK',
      status_message: step.error ?? '',
      attributes: mlflowSpan(step).attributes,
    }),
    (spans) => ({ info: { request_id: 'r1' }, data: { spans } }),
  ),
  'MLflow API': dialect(
    (step) => snakeCased({ ...base64Span(step), attributes: pairs(mlflowAttributes(step)) }),
    (spans) => ({ trace: { trace_info: { trace_id: `tr-${TRACE_ID}` }, spans } }),
  ),
  'Phoenix API': dialect(
    (step) => ({
      id: `U3Bhbjox${step.id}`,
      context: { trace_id: TRACE_ID, span_id: ids(step)[0] },
      parent_id: ids(step)[1] ?? null,
      name: step.name,
      span_kind: 'UNKNOWN',
      start_time: iso(step.start).replace('Z', '+00:00'),
      end_time: iso(step.end).replace('Z', '+00:00'),
      status_code: step.error ? 'ERROR' : 'UNSET',
      status_message: step.error ?? '',
      attributes: attributes(step),
    }),
    (data) => ({ data, next_cursor: null }),
  ),
  'Phoenix otlpv1': dialect(otlpSpan, (data) => snakeCased({ data })),
  'OpenAI Agents': dialect(
    (step) => ({
      object: 'trace.span',
      id: ids(step)[0],
      trace_id: TRACE_ID,
      parent_id: ids(step)[1] ?? null,
      started_at: iso(step.start),
      ended_at: iso(step.end),
      span_data:
        step.kind === 'model'
          ? { type: 'generation', input: [{ role: 'user', content: step.input }], usage: { input_tokens: 30, output_tokens: 4 } }
          : { type: step.kind === 'tool' ? 'function' : 'agent', name: step.name },
      error: step.error ? { message: step.error } : null,
    }),
    (data) => ({ data }),
  ),
  'Retrace body': dialect(
    (step) => ({ ...retraceSpan(step), ...retraceEnd(step) }),
    (spans) => ({ id: TRACE_ID, status: 'completed', started_at: iso(0), spans }),
  ),
  'Retrace frames': dialect((step) => [
    { type: 'span_started', data: retraceSpan(step) },
    { type: 'span_ended', data: retraceEnd(step) },
  ]),
  'JavaScript SDK dump': dialect((step) => ({
    name: step.name,
    kind: 0,
    _spanContext: { traceId: TRACE_ID, spanId: ids(step)[0] },
    parentSpanContext: step.parent && { traceId: TRACE_ID, spanId: ids(step)[1] },
    startTime: hrTime(step.start),
    endTime: hrTime(step.end),
    status: { code: step.error ? 2 : 0, message: step.error },
    attributes: attributes(step),
  })),
  'JavaScript console exporter': dialect((step) => ({
    traceId: TRACE_ID,
    id: ids(step)[0],
    parentId: ids(step)[1],
    name: step.name,
    timestamp: micros(step.start),
    duration: (step.end - step.start) * 1000,
    status: { code: step.error ? 2 : 0, message: step.error },
    attributes: attributes(step),
  })),
  'Go stdout exporter': dialect((step) => ({
    Name: step.name,
    SpanContext: { TraceID: TRACE_ID, SpanID: ids(step)[0] },
    Parent: { SpanID: ids(step)[1] ?? '0000000000000000' },
    StartTime: iso(step.start),
    EndTime: iso(step.end),
    Status: { Code: step.error ? 'Error' : 'Unset', Description: step.error ?? '' },
    Attributes: Object.entries(attributes(step)).map(([Key, Value]) => ({ Key, Value: { Value } })),
  })),
  ClickHouse: dialect(
    (step) => ({
      Timestamp: iso(step.start).replace('T', ' ').replace('Z', '000000'),
      TraceId: TRACE_ID,
      SpanId: ids(step)[0],
      ParentSpanId: ids(step)[1] ?? '',
      SpanName: step.name,
      Duration: String((step.end - step.start) * 1e6),
      StatusCode: step.error ? 'Error' : 'Unset',
      StatusMessage: step.error ?? '',
      SpanAttributes: mapValues(attributes(step), String),
    }),
    (data) => ({ meta: [{ name: 'Timestamp', type: 'DateTime64(9)' }], data, rows: data.length }),
  ),
  'Splunk APM': dialect((step) => ({
    traceId: TRACE_ID,
    spanId: ids(step)[0],
    parentId: ids(step)[1],
    operationName: step.name,
    startTime: iso(step.start),
    durationMicros: (step.end - step.start) * 1000,
    tags: { ...attributes(step), ...(step.error && { error: 'true', 'otel.status_description': step.error }) },
  })),
  Mastra: dialect(
    (step) => ({
      traceId: TRACE_ID,
      spanId: ids(step)[0],
      parentSpanId: ids(step)[1] ?? null,
      name: step.name,
      entityName: step.name,
      spanType: { agent: 'agent_run', model: 'model_generation', tool: 'tool_call' }[step.kind],
      attributes: step.kind === 'model' ? { usage: { inputTokens: 30, outputTokens: 4 } } : {},
      isEvent: false,
      startedAt: iso(step.start),
      endedAt: iso(step.end),
      error: step.error ? { message: step.error } : null,
    }),
    (spans) => ({ traceId: TRACE_ID, spans }),
  ),
  'home-made records': dialect((step) => ({
    trace_id: TRACE_ID,
    span_id: ids(step)[0],
    parent_span_id: ids(step)[1] ?? null,
    name: step.name,
    type: step.kind,
    start: micros(step.start) / 1e6,
    duration_ms: step.end - step.start,
    error: step.error ?? null,
    ...(step.kind === 'model' && { tokens_in: 30, tokens_out: 4, input: step.input }),
  })),
};
