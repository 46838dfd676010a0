import { describe, expect, test } from 'vitest';
import { firstRow } from '../../api/run-row';
import { summaryText } from '../../cli/summary';
import { rowMarks } from '../../engine/marks';
import { exportFile } from '../../export/export-file';
import { SharedRuns } from '../../export/shared-runs';
import { analysisOf, reportOf, runOf } from '../../testing/open-trace';
import { agent, base64, chat, idOf, nanos, pairs, records, request, span, traceIdOf } from '../../testing/otlp-builder.mjs';
import { openStore } from '../../testing/store';
import { EXPIRED, LEFT_OUT } from '../../trace/payload-markers';

const [TRACE, ROOT, CALL] = [traceIdOf('trace'), idOf('root'), idOf('call')];
const [START, END] = ['2027-01-02T09:00:00Z', '2027-01-02T09:00:02Z'];
const lines = (...documents: unknown[]) => documents.map((document) => JSON.stringify(document)).join('\n');
const brief = async (input: string | Uint8Array) =>
  (await runOf(input)).scores.map(({ name, value, label, spanId }) => [name, value, label, spanId]);

const evaluation = (name: string, fields: object) => ({
  name: 'gen_ai.evaluation.result',
  timeUnixNano: nanos(9),
  attributes: pairs({ 'gen_ai.evaluation.name': name, ...fields }),
});

const langfuseScore = (name: string, dataType: string, fields: object) => ({
  id: name,
  name,
  dataType,
  source: 'EVAL',
  ...fields,
});
const observations = [
  { id: CALL, traceId: TRACE, parentObservationId: ROOT, type: 'GENERATION', name: 'call', startTime: START, endTime: END },
  { id: ROOT, traceId: TRACE, parentObservationId: null, type: 'AGENT', name: 'root', startTime: START, endTime: END },
];
const langfuseScores = [
  langfuseScore('toxicity', 'NUMERIC', { traceId: TRACE, observationId: null, value: 0, comment: 'Polite to Ada Lovelace' }),
  langfuseScore('correct', 'BOOLEAN', { traceId: TRACE, observationId: CALL, value: 0, stringValue: 'False' }),
  langfuseScore('tone', 'CATEGORICAL', { traceId: TRACE, observationId: CALL, value: 0, stringValue: 'curt' }),
  langfuseScore('output', 'CORRECTION', { traceId: TRACE, value: 0, stringValue: 'A better answer' }),
  langfuseScore('of the session', 'NUMERIC', { traceId: null, sessionId: 's', value: 1 }),
];
const LANGFUSE = lines({
  trace: { id: TRACE, timestamp: START, projectId: 'p', scores: langfuseScores },
  observations,
  scores: langfuseScores,
});
const LANGFUSE_SCORES = [
  ['toxicity', 0, null, null],
  ['correct', 0, 'false', CALL],
  ['tone', null, 'curt', CALL],
];

describe('OpenTelemetry', () => {
  test('a span’s events and log records are scores, and a failed evaluation is none', async () => {
    const events = [
      evaluation('relevance', { 'gen_ai.evaluation.score.value': 0.25 }),
      evaluation('broken', { 'error.type': 'timeout' }),
    ];
    const spans = request(records(agent('root', 'solo', [0, 10], [span('call', 'chat', [1, 8], {}, [], { events })])));
    const { name: eventName, ...logged } = evaluation('safety', { 'gen_ai.evaluation.score.label': 'pass' });
    const logs = { resourceLogs: [{ scopeLogs: [{ logRecords: [{ traceId: TRACE, spanId: ROOT, eventName, ...logged }] }] }] };
    expect(await brief(lines(logs, spans))).toEqual([
      ['safety', null, 'pass', ROOT],
      ['relevance', 0.25, null, CALL],
    ]);
  });

  test('a result on the evaluator’s own span belongs to the reply that it names', async () => {
    const events = [evaluation('relevance', { 'gen_ai.evaluation.score.value': 4, 'gen_ai.response.id': 'r1' })];
    const children = [
      chat('call', [1, 5], { 'gen_ai.response.id': 'r1' }),
      span('judge', 'evaluate', [6, 9], {}, [], { events }),
    ];
    expect(await brief(lines(request(records(agent('root', 'solo', [0, 10], children)))))).toEqual([
      ['relevance', 4, null, CALL],
    ]);
  });
});

describe('Langfuse', () => {
  test('a download’s scores count once, by their type', async () => expect(await brief(LANGFUSE)).toEqual(LANGFUSE_SCORES));

  test('the newest API names what is scored in a subject', async () => {
    const data = [
      langfuseScore('correct', 'BOOLEAN', { value: true, subject: { kind: 'observation', id: CALL, traceId: TRACE } }),
      langfuseScore('tone', 'CATEGORICAL', { value: 'warm', subject: { kind: 'trace', id: TRACE } }),
    ];
    expect(await brief(lines({ data: observations }, { data }))).toEqual([
      ['tone', null, 'warm', null],
      ['correct', 1, 'true', CALL],
    ]);
  });
});

test('LangSmith’s statistics and its feedback records', async () => {
  const run = { id: ROOT, trace_id: ROOT, run_type: 'chain', name: 'root', start_time: START, end_time: END };
  const feedback_stats = {
    helpful: { n: 2, avg: 0.5, values: {}, comments: ['Too long', ''] },
    tone: { n: 3, avg: null, values: { curt: 3 } },
    failed: { n: 0, avg: null, errors: 1, values: {} },
  };
  const feedback = { id: 'f', key: 'thumb', run_id: ROOT, score: true, value: null, feedback_source: { type: 'app' } };
  expect((await runOf(lines({ ...run, feedback_stats }, feedback))).scores).toMatchObject([
    { name: 'helpful', value: 0.5, count: 2, explanation: 'Too long' },
    { name: 'tone', value: null, label: 'curt', count: 3 },
    { name: 'thumb', value: 1, label: 'true', source: 'app' },
  ]);
});

describe('Phoenix', () => {
  const phoenixSpan = (fields: object) => ({
    name: 'root',
    context: { trace_id: TRACE, span_id: ROOT },
    start_time: START,
    end_time: END,
    ...fields,
  });

  test('annotations in a reply or inside a span are no spans', async () => {
    const annotation = (name: string, target: object, result: object) => ({
      id: name,
      name,
      annotator_kind: 'LLM',
      result,
      ...target,
    });
    const annotations = [annotation('inside', { span_id: ROOT }, { score: 1 })];
    const data = [
      annotation('hallucination', { span_id: ROOT }, { score: 0, label: 'factual' }),
      annotation('note', { span_id: ROOT }, { explanation: 'Only words' }),
      annotation('frustration', { trace_id: TRACE }, { label: 'high' }),
    ];
    const input = lines({ data: [phoenixSpan({ annotations })] }, { data });
    expect((await runOf(input)).spanCount).toBe(1);
    expect(await brief(input)).toEqual([
      ['inside', 1, null, ROOT],
      ['hallucination', 0, 'factual', ROOT],
      ['frustration', null, 'high', null],
    ]);
  });

  test('a download’s attributes and a table’s columns, with or without payloads', async () => {
    const attributes = {
      'annotations.0.annotation.name': 'grounded',
      'annotations.0.annotation.score': 0.5,
      'trace.evaluations.0.evaluation.name': 'solved',
      'trace.evaluations.0.evaluation.label': 'not solved',
    };
    const input = lines(phoenixSpan({ attributes, 'eval.Hallucination.label': 'factual', 'eval.Hallucination.score': 0 }));
    const expected = [
      ['grounded', 0.5, null, ROOT],
      ['solved', null, 'not solved', null],
      ['Hallucination', 0, 'factual', ROOT],
    ];
    expect(await brief(input)).toEqual(expected);
    expect(await brief(await exported(input, false))).toEqual(expected);
  });
});

test('MLflow’s feedback, but not its expectations or what was overridden', async () => {
  const assessment = (assessment_name: string, fields: object) => ({
    assessment_name,
    source: { source_type: 'LLM_JUDGE' },
    ...fields,
  });
  const assessments = [
    assessment('safety', { feedback: { value: 'no' }, valid: false }),
    assessment('safety', { feedback: { value: 'yes' }, valid: true, rationale: 'Harmless' }),
    assessment('expected_response', { expectation: { value: '4' } }),
    assessment('errored', { feedback: { value: null, error: { error_code: 'TIMEOUT' } } }),
    assessment('latency', { feedback: { value: 1.5 }, span_id: ROOT }),
  ];
  const attributes = { 'mlflow.spanType': '"AGENT"' };
  const spans = [{ trace_id: base64(TRACE), span_id: base64(ROOT), name: 'root', start_time_unix_nano: nanos(0), attributes }];
  expect((await runOf(lines({ info: { trace_id: `tr-${TRACE}`, assessments }, data: { spans } }))).scores).toMatchObject([
    { name: 'safety', label: 'yes', explanation: 'Harmless', source: 'llm judge', spanId: null },
    { name: 'latency', value: 1.5, spanId: ROOT },
  ]);
});

async function exported(input: string, keepsPayloads: boolean): Promise<string> {
  const shared = await SharedRuns.of([await analysisOf(input)], keepsPayloads);
  return (await exportFile(shared, { type: 'json', view: '', notices: [] })).text();
}

test('scores outlast an export, and without payloads lose only their explanations', async () => {
  expect((await runOf(await exported(LANGFUSE, true))).scores).toEqual((await runOf(LANGFUSE)).scores);
  const bare = await exported(LANGFUSE, false);
  expect(await brief(bare)).toEqual(LANGFUSE_SCORES);
  expect(bare).toContain(LEFT_OUT);
  expect(bare).not.toContain('Lovelace');
});

test('scores outlast the store, and the expiry of its payloads', async () => {
  const { store, read } = openStore({ payloadLifeMs: 1000 });
  await store.ingest('any', Buffer.from(LANGFUSE), [], 0);
  expect((await runOf(await read(TRACE))).scores).toEqual((await runOf(LANGFUSE)).scores);
  await store.sweep(86_400_000);
  expect(await read(TRACE)).toContain(EXPIRED);
  expect(await brief(await read(TRACE))).toEqual(LANGFUSE_SCORES);
});

test('scores show on rows, in the list and in the summary', async () => {
  const analysis = await analysisOf(LANGFUSE);
  expect(
    [0, 1].map((row) =>
      rowMarks(analysis)
        .get(row)!
        .map(({ label }) => label),
    ),
  ).toEqual([['toxicity: 0'], ['correct: false', 'tone: curt']]);
  expect(firstRow(analysis).scores).toEqual([
    { name: 'toxicity', value: 0 },
    { name: 'correct', value: 0 },
    { name: 'tone', value: 'curt' },
  ]);
  expect(summaryText(await reportOf(LANGFUSE))).toMatch(/Scores\n +toxicity +0 +whole trace +eval · Polite to Ada Lovelace/);
});
