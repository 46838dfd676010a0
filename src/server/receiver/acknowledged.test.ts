import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_VALUE_DEPTH } from '../../json/value';
import { nested } from '../../testing/otlp-protobuf';
import { ROUTES, startReceiver } from '../../testing/receiver';

// These keys wake the conventions, so that summaries meet values of every shape where they expect their own.
const KEYS = `gen_ai.operation.name gen_ai.agent.name gen_ai.input.messages gen_ai.output.messages gen_ai.usage.input_tokens
  gen_ai.conversation.id openinference.span.kind input.value output.value metadata llm.input_messages.0.message.role task.goal
  handoff.payload merge.conflicts merge.selected_ids stop.reason service.name langfuse.observation.type ai.operationId
  mlflow.spanInputs traceloop.entity.input gcp.vertex.agent.llm_request error.type __proto__ constructor`.split(/\s+/);
const TEXTS = [
  'invoke_agent',
  'chat',
  'AGENT',
  '\0',
  '\ufdd00:x',
  '{"traceId":"a","spanId":"b","name"',
  '[{"role":"user","parts":[null]}',
  '['.repeat(5000) + ']'.repeat(5000),
];

const text = fc.oneof(fc.constantFrom(...TEXTS), fc.string({ unit: 'binary', maxLength: 90 }), fc.json({ maxDepth: 3 }));
const pairsOf = (value) =>
  fc.uniqueArray(fc.record({ key: fc.constantFrom(...KEYS), value }), { selector: ({ key }) => key, minLength: 1, maxLength: 6 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: fc.record({ stringValue: text }) },
    fc.record({ intValue: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String) }),
    fc.constantFrom({}, { boolValue: false }, { doubleValue: 0.5 }, { doubleValue: 'NaN' }, { doubleValue: '-Infinity' }),
    fc.record({ arrayValue: fc.record({ values: fc.array(tie('value'), { maxLength: 3 }) }) }),
    fc.record({ kvlistValue: fc.record({ values: pairsOf(tie('value')) }) }),
  ),
}));
const deep = fc.tuple(
  fc.integer({ min: MAX_VALUE_DEPTH - 3, max: MAX_VALUE_DEPTH + 1 }),
  fc.constantFrom('kvlistValue', 'arrayValue'),
);
const attributes = pairsOf(
  fc.oneof(
    { weight: 60, arbitrary: value },
    deep.map(([depth, kind]) => nested(depth, kind)),
  ),
);
const idOf = (digits, count) => fc.integer({ min: 1, max: count }).map((number) => String(number).padStart(digits, '0'));
const time = fc.oneof(fc.bigInt(1000n, 2n ** 62n), fc.bigInt(10n ** 18n, 10n ** 18n + 10n ** 9n)).map(String);
const spanRecord = fc.record(
  {
    traceId: idOf(32, 3),
    parentSpanId: idOf(16, 14),
    name: text,
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    attributes,
    events: fc.array(fc.record({ name: text, attributes }), { minLength: 1, maxLength: 2 }),
    links: fc.array(fc.record({ traceId: idOf(32, 4), spanId: idOf(16, 9) }), { minLength: 1, maxLength: 1 }),
    status: fc.record({ code: fc.constantFrom(0, 1, 2) }),
  },
  { requiredKeys: ['traceId', 'name'] },
);
const sending = fc.record({
  route: fc.constantFrom(...ROUTES),
  isPacked: fc.boolean(),
  resource: fc.record({ attributes }),
  spans: fc.array(spanRecord, { minLength: 1, maxLength: 4 }),
});

test('whatever is acknowledged, on any route, reads back, is summarised and can be deleted', async () => {
  const { routes, origin, store, settled, ids } = await startReceiver();
  const outcomes = new Set();
  let round = 0;

  async function holds(sendings) {
    // Each round has traces of its own, or they would come back from the last one's deletion.
    const prefix = String(++round).padStart(8, '0');
    const own = (traceId) => prefix + traceId.slice(8);
    const acknowledged = [];
    let count = 0;
    for (const { route, isPacked, resource, spans: drafts } of sendings) {
      const spans = drafts.map(({ links, ...draft }) => ({
        ...draft,
        traceId: own(draft.traceId),
        spanId: String(++count).padStart(16, '0'),
        ...(links && { links: links.map((link) => ({ ...link, traceId: own(link.traceId) })) }),
      }));
      const body = routes[route].encode({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
      const { outcome, message } = await routes[route].send(isPacked ? gzipSync(body) : body);
      outcomes.add(`${route} ${outcome}`);
      if (outcome === 'stored') acknowledged.push(...spans.map((span) => ({ ...span, resource })));
      else expect(message).toContain('240 levels');
    }

    const readBack = [];
    for (const traceId of new Set(acknowledged.map((span) => span.traceId))) {
      const { resourceSpans } = await (await fetch(`${origin}/v1/traces/${traceId}`)).json();
      readBack.push(
        ...resourceSpans.flatMap(({ resource, scopeSpans }) => scopeSpans[0].spans.map((span) => ({ ...span, resource }))),
      );
    }
    const comparable = (spans) => JSON.parse(JSON.stringify(spans.toSorted((a, b) => a.spanId - b.spanId)));
    expect(comparable(readBack)).toMatchObject(comparable(acknowledged));

    await settled();
    const { runs } = store.list({ showsPlain: true });
    expect([runs.filter(({ problem }) => problem), runs.reduce((sum, run) => sum + run.spanCount, 0)]).toEqual([
      [],
      acknowledged.length,
    ]);
    for (const { id } of runs) expect((await fetch(`${origin}/api/store/runs/${id}`, { method: 'DELETE' })).status).toBe(204);
    expect([ids({ showsPlain: true }), acknowledged.filter(({ traceId }) => store.locate(traceId))]).toEqual([[], []]);
  }

  await fc.assert(fc.asyncProperty(fc.array(sending, { minLength: 1, maxLength: 3 }), holds), {
    seed: 12,
    numRuns: 120,
    endOnFailure: true,
  });
  expect([...outcomes].sort()).toEqual(ROUTES.flatMap((route) => [`${route} refused`, `${route} stored`]).sort());
}, 120_000);
