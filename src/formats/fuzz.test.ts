import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runsOf } from '../session/run-builder';
import { readRequest } from '../store/requests';
import { recordsIn } from '../store/stored-batches';
import { asLines, ATIF, CLAUDE_CHILD, CLAUDE_MAIN, CODEX_MAIN } from '../testing/agent-logs';
import { agent, chat, idOf, records, request, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { nested, toProtobuf } from '../testing/otlp-protobuf';
import { InputError } from '../trace/input-error';
import { writeOtlpJson } from './otlp/writer';
import fc from 'fast-check';

const extras = {
  events: [{ name: 'note', timeUnixNano: '1000', attributes: [{ key: 'deep', value: nested(3) }] }],
  links: [{ traceId: traceIdOf('other'), spanId: idOf('x') }],
};
const RUN = request(
  records(
    agent(
      'a',
      'lead',
      [0, 9],
      [chat('m', [1, 2], { input: 'Hi', output: 'Yes' }), tool('t', 'look', [3, 4], { error: 'no' })],
      {},
      extras,
    ),
  ),
);
const FLAT = [
  {
    trace_id: 't',
    span_id: 'a',
    name: 'a',
    start_time: '2027-01-02T09:00:00Z',
    duration_ms: 4,
    attributes: { input: { q: [1] } },
  },
];
const CHAT = [
  { role: 'user', content: 'Hi' },
  { role: 'assistant', name: 'solver', tool_calls: [{ function: { name: 'look', arguments: '{}' } }] },
];
const json = (value) => Buffer.from(JSON.stringify(value));
const PROTOBUFS = [toProtobuf(RUN), readFileSync(new URL('fixtures/vercel-ai-parallel.pb', import.meta.url))];

const LOGS = [[...CLAUDE_MAIN, ...CLAUDE_CHILD], CODEX_MAIN, [ATIF]];
const listAsLines = (body) => Buffer.from(asLines([JSON.parse(body)].flat()));

const PIECES = [
  '{',
  '}',
  '[',
  ']',
  '"',
  '\\',
  ',',
  ':',
  '\n',
  'null',
  '-1e999',
  '\\ud800',
  '\0',
  '\xff\xff\xff\xff\x0f',
  '\x0a',
  '\x0b',
  '\x80',
];
const edit = fc.record({
  at: fc.nat(1e6),
  removed: fc.constantFrom(0, 1, 1, 1, 7, 60, 1e6),
  inserted: fc.oneof(
    fc.constantFrom(...PIECES).map((piece) => Buffer.from(piece, 'latin1')),
    fc.uint8Array({ maxLength: 2 }),
  ),
});
const edited = (bytes, { at, removed, inserted }) =>
  Buffer.concat([bytes.subarray(0, at % (bytes.length + 1)), inserted, bytes.subarray((at % (bytes.length + 1)) + removed)]);
const damaged = (seeds) =>
  fc
    .tuple(fc.constantFrom(...seeds), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([seed, edits]) => edits.reduce(edited, seed));

/** Valid JSON, in which one value has given way to another of any type. */
const retyped = (documents) =>
  fc.tuple(fc.constantFrom(...documents), fc.nat(1e6), fc.jsonValue({ maxDepth: 2 })).map(([document, place, other]) => {
    let count = 0;
    JSON.stringify(document, (_, value) => (count++, value));
    let left = place % count;
    return Buffer.from(JSON.stringify(document, (_, value) => (left-- === 0 ? other : value)));
  });

test.each([
  ['json', fc.oneof(damaged([json(RUN)]), retyped([RUN]))],
  ['protobuf-traces', damaged(PROTOBUFS)],
  ['protobuf-logs', damaged(PROTOBUFS)],
  ['any', fc.oneof(damaged([...[RUN, FLAT, CHAT].map(json), PROTOBUFS[0]]), retyped([RUN, FLAT, CHAT]))],
  ['any', fc.oneof(damaged(LOGS.map(json).map(listAsLines)), retyped(LOGS).map(listAsLines))],
])(
  'a damaged %s body is refused with its cause, or can be stored, read again and analysed',
  async (kind, bodies) => {
    async function holds(body) {
      const read = await readRequest(kind, body, () => 'stand-in').catch((error) => error);
      if (read instanceof Error) return void expect(read).toBeInstanceOf(InputError);
      const again = recordsIn(writeOtlpJson(read.spans));
      const idsOf = (spans) => new Set(spans.map(({ traceId, spanId }) => `${traceId} ${spanId}`));
      expect(idsOf(again)).toEqual(idsOf(read.spans));
      runsOf(again);
    }
    await fc.assert(fc.asyncProperty(bodies, holds), { seed: 12, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) });
  },
  600_000,
);
