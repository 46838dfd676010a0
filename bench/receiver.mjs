// Spans stored per second over OTLP/HTTP.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { makeTrace, startApp, timed } from './app.mjs';

const BATCH = 512;
const IN_FLIGHT = 4;

const spansOf = (options) => JSON.parse(readFileSync(makeTrace(options), 'utf8')).resourceSpans[0].scopeSpans[0].spans;

/** Sends each body that the iterator gives, with several in flight. */
export function sendAll(origin, bodies) {
  async function sender() {
    for (const body of bodies) {
      const reply = await fetch(`${origin}/v1/traces`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
      if ((await reply.text()) !== '{}') throw new Error(`The receiver answered ${reply.status}.`);
    }
  }
  return Promise.all(Array.from({ length: IN_FLIGHT }, sender));
}

/** Sends the spans in batches, and returns how many were stored each second. */
export async function load(origin, spans) {
  const resource = { attributes: [{ key: 'service.name', value: { stringValue: 'agent-team' } }] };
  const bodies = [];
  for (let at = 0; at < spans.length; at += BATCH)
    bodies.push(
      Buffer.from(JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: spans.slice(at, at + BATCH) }] }] })),
    );
  return (1000 * spans.length) / (await timed(() => sendAll(origin, bodies.values())));
}

/** The spans of `count` small runs. */
export function manyRuns(count, seed) {
  const kinds = Array.from({ length: 10 }, (_, kind) => spansOf({ spans: 20, seed: seed + kind }));
  return Array.from({ length: count }, (_, run) => {
    const traceId = randomBytes(16).toString('hex');
    const later = (nanos) => String(BigInt(nanos) + BigInt(run) * 60_000_000_000n);
    return kinds[run % kinds.length].map((span) => ({
      ...span,
      traceId,
      startTimeUnixNano: later(span.startTimeUnixNano),
      endTimeUnixNano: later(span.endTimeUnixNano),
    }));
  }).flat();
}

export async function receiver(seed) {
  const results = [];
  const storing = (name, rate) =>
    results.push({ name, value: 1e3 * (15_000 / rate), target: 1000, note: `${Math.round(rate)} spans/s` });
  let app = await startApp();
  storing('receiver: 15,000 spans of one 100,000-span run', await load(app.origin, spansOf({ spans: 100_000, seed })));
  await app.stop();

  app = await startApp();
  storing('receiver: 15,000 spans of 10,000 small runs', await load(app.origin, manyRuns(10_000, seed)));
  await app.stop();
  return results;
}
