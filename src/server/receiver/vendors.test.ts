import { gzipSync } from 'node:zlib';
import { beforeEach, expect, test } from 'vitest';
import { idOf, records, request, span, traceIdOf } from '../../testing/otlp-builder.mjs';
import { toProtobuf } from '../../testing/otlp-protobuf';
import { PROTOBUF, startReceiver } from '../../testing/receiver';

let origin, post, told, read;
beforeEach(async () => void ({ origin, post, told, read } = await startReceiver()));

test.each(['/api/public/otel/v1/traces', '/otel/v1/traces'])('spans sent to %s are stored', async (path) => {
  const body = gzipSync(toProtobuf(request(records(span('a', 'a', [0, 1])))));
  expect((await post(body, { ...PROTOBUF, 'content-encoding': 'gzip' }, path)).status).toBe(200);
  expect(await read(traceIdOf('trace'))).toContain(idOf('a'));
  expect(told).toEqual([]);
});

test('Langfuse’s check of its keys passes, and the link that it makes leads to the run', async () => {
  const [project] = (await (await fetch(`${origin}/api/public/projects`)).json()).data;
  const link = `${origin}/project/${project.id}/traces/${traceIdOf('trace')}`;
  const { headers } = await fetch(link, { redirect: 'manual' });
  expect(new URL(headers.get('location'), link).href).toBe(`${origin}/?source=local&id=${traceIdOf('trace')}`);
  expect(told).toEqual([]);
});

test.each([
  ['POST', '/api/public/media', 'LANGFUSE_MEDIA_UPLOAD_ENABLED=false'],
  ['POST', '/api/public/scores', 'scores'],
  ['POST', '/api/public/ingestion', 'version 3'],
  ['GET', '/api/public/v2/prompts/greeting', 'prompts'],
  ['POST', '/runs/multipart', 'LANGSMITH_TRACING_MODE=otel'],
  ['POST', '/runs/batch', 'LANGSMITH_TRACING_MODE=otel'],
  ['POST', '/feedback', 'feedback'],
])('%s %s is refused, and the terminal says why once', async (method, path, words) => {
  for (const _ of [1, 2]) {
    const reply = await fetch(origin + path, { method });
    expect([reply.status, (await reply.json()).message]).toEqual([404, expect.stringContaining(words)]);
  }
  expect(told).toEqual([expect.stringContaining(words)]);
});
