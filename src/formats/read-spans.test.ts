import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { analysisOf, reportOf, runOf } from '../testing/open-trace';
import { agent, chat, otlp, records, request } from '../testing/otlp-builder.mjs';

const tree = agent(
  'a',
  'lead',
  [0, 100],
  [agent('b', 'wörker', [10, 90], [chat('c', [20, 80], { input: 'Go', output: 'Done' })])],
);
const clean = otlp(tree);
const lines = records(tree).map((span) => JSON.stringify(request([span])));
const keysReversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).toReversed()) : value;
const protobuf = readFileSync(new URL('fixtures/vercel-ai-parallel.pb', import.meta.url));

test.each(
  Object.entries({
    indented: JSON.stringify(JSON.parse(clean), null, 4).replaceAll('\n', '\r\n'),
    'with a byte-order mark': `\ufeff${clean}`,
    'with a leading blank line': `\n${JSON.stringify(JSON.parse(clean), null, 2)}`,
    'with its keys reversed': JSON.stringify(JSON.parse(clean), keysReversed),
    'as JSON Lines with blank lines': lines.join('\r\n\r\n'),
    'as concatenated documents': lines.join(''),
    'as a list of documents': `[${lines}]`,
    'with times as bare numbers': clean.replace(/"(\d{19})"/g, '$1'),
    gzipped: gzipSync(clean),
    'as UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le'),
  }),
)('a file saved %s gives the same report', async (_, variant) => {
  expect(await reportOf(variant, { chunkSize: 7 })).toEqual(await reportOf(clean));
});

test('a resource that comes after its spans still reaches them', async () => {
  const { task } = await analysisOf(JSON.stringify(JSON.parse(clean), keysReversed));
  expect(task.service).toBe('test');
});

test('protobuf gives the same report as the JSON of the same spans', async () => {
  expect(await reportOf(protobuf)).toEqual(await reportOf(readFileSync('public/samples/vercel-ai-parallel.json')));
});

test("the Collector's protobuf file, with a length before each request, is read", async () => {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(protobuf.length);
  expect(await reportOf(Buffer.concat([length, protobuf, length, protobuf]))).toEqual(await reportOf(protobuf));
});

test('Jaeger JSON gives parents, status, events and the process that follows the spans', async () => {
  const tag = (key, value) => ({ key, type: typeof value === 'boolean' ? 'bool' : 'string', value });
  const common = { traceID: 'ABC1', startTime: 1_700_000_000_000_000, duration: 5000, processID: 'p1' };
  const child = {
    ...common,
    spanID: 'b2',
    operationName: 'child',
    references: [{ refType: 'CHILD_OF', traceID: 'abc1', spanID: 'a1' }],
    tags: [tag('error', true), tag('otel.status_description', 'boom')],
    logs: [{ timestamp: common.startTime, fields: [tag('event', 'retry')] }],
  };
  const trace = {
    spans: [child, { ...common, spanID: 'a1', operationName: 'root' }],
    processes: { p1: { serviceName: 'shop' } },
  };
  const { run, task } = await analysisOf(JSON.stringify({ data: [trace] }));
  expect(run.spans.map(({ name }) => name)).toEqual(['root', 'child']);
  expect([...run.parent]).toEqual([-1, 0]);
  expect(run.facts[1].error.message).toBe('boom');
  expect(run.spans[1].events[0].name).toBe('retry');
  expect(task.service).toBe('shop');
});

describe('in JSON Lines', () => {
  test('a line cut at any byte costs only that line, and is named', async () => {
    for (const broken of [0, 1, 2]) {
      for (let length = 1; length < lines[broken].length; length += 11) {
        const run = await runOf(lines.with(broken, lines[broken].slice(0, length)).join('\n'));
        expect(run.spanCount).toBeGreaterThanOrEqual(2);
        expect(run.notices.find(({ type }) => type === 'unreadable-line').message).toContain(`line ${broken + 1} `);
      }
    }
  });
});

test.each([
  ['', /is empty/],
  [' \n', /is empty/],
  [clean.slice(0, -40), /is cut off/],
  [gzipSync(clean).subarray(0, 200), /cut off or damaged/],
  [protobuf.subarray(0, 5000), /is cut off/],
  ['{"name":"app","version":"1"}', /not a trace: its keys are name, version/],
  ['{"resourceSpans":[]}', /holds no spans/],
  ['{"data":null,"errors":[{"code":404,"msg":"trace not found"}]}', /error reply.*trace not found/],
  ['{\n  "resourceSpans": [oops]\n}', /not valid JSON at line 2, column 21/],
  ['<!DOCTYPE html><title>Sign in</title>', /login page/],
  ['<html><body>Hello</body></html>', /web page/],
  ['name,value\na,1', /not a trace: it starts with "name,value/],
  ['['.repeat(1001), /more than 1,000 levels/],
])('unreadable input %#: the message names the cause', async (input, cause) => {
  await expect(reportOf(input)).rejects.toThrow(cause);
});

test('a large gzip file is read whole, unless its last bytes state a size over the limit', async () => {
  const packed = gzipSync(Buffer.concat([Buffer.from(lines[0]), Buffer.alloc(65e6, ' '), Buffer.from(lines[1] + lines[2])]), {
    level: 1,
  });
  expect(await reportOf(packed)).toEqual(await reportOf(clean));
  const bomb = gzipSync(Buffer.alloc(80e6, ' '), { level: 1 });
  bomb.writeUInt32LE(1.1e9, bomb.length - 4);
  await expect(reportOf(bomb, { chunkSize: 65_536 })).rejects.toThrow(/larger than 1 GB/);
}, 60_000);

test('among several files, an unreadable one becomes a notice', async () => {
  const run = await runOf([clean, '# Notes']);
  expect(run.spanCount).toBe(3);
  expect(run.notices.map(({ type }) => type)).toEqual(['unreadable-file']);
});

test.each([1000, 5000, 70_000, Infinity])('tokens that cross chunks of %d bytes are read whole', async (chunkSize) => {
  const texts = [10, 3000, 9000, 700_000, 20].map((length) => 'say "é" '.repeat(length / 8));
  const turns = texts.map((text, at) => agent(`w${at}`, 'worker', [at, at + 1], [], { 'handoff.payload': text }));
  const run = await runOf(otlp(agent('a', 'lead', [0, 100], turns)), { chunkSize });
  expect(run.handoffs.map(({ payload }) => payload)).toEqual(texts);
});
