// Each format's reader and the adapters, on one run written in every dialect.
import { statSync } from 'node:fs';
import { importSource, makeTrace, startApp, timeCommand, writeScratch } from './app.mjs';
import { rowsOf, serveFiles, timePaint } from './browser.mjs';

const SIZES = [100, 20_000];

function stepsOf(count, seed) {
  const input = (index) => `Question ${seed + index}: "why" was order ${index} charged twice?\n`.repeat(12);
  return Array.from({ length: count }, (_, index) => {
    if (index === 0) return { id: 's0', kind: 'agent', name: 'lead', start: 0, end: count * 10 };
    const turn = index - ((index - 1) % 10);
    if (index === turn)
      return {
        id: `s${index}`,
        parent: 's0',
        kind: 'agent',
        name: `worker ${index % 7}`,
        start: index * 10,
        end: index * 10 + 99,
      };
    return {
      id: `s${index}`,
      parent: `s${turn}`,
      start: index * 10,
      end: index * 10 + 9,
      ...(index % 2 ? { kind: 'tool', name: 'search' } : { kind: 'model', name: 'chat', input: input(index) }),
    };
  });
}

const fileOf = ({ records, wrap }, steps) => {
  const document = wrap(records(steps));
  return writeScratch(typeof document === 'string' ? document : JSON.stringify(document));
};

export async function readers(seed) {
  const { DIALECTS } = await importSource('src/testing/dialects.ts');
  const results = [];
  for (const count of SIZES) {
    const steps = stepsOf(count, seed);
    for (const [name, dialect] of Object.entries(DIALECTS)) {
      const file = fileOf(dialect, steps);
      results.push({
        name: `inspect, ${name}, ${count} spans`,
        value: await timeCommand('inspect', file, '--json'),
        note: `${(statSync(file).size / 1e6).toFixed(1)} MB`,
      });
    }
  }
  return results;
}

/** The adapters that fetch a run in one reply, through the proxy, beside the same bytes by `?url=`. */
export async function adapters(seed) {
  const { DIALECTS, TRACE_ID } = await importSource('src/testing/dialects.ts');
  const results = [];
  for (const count of SIZES) {
    const steps = stepsOf(count, seed);
    const files = {
      jaeger: makeTrace({ spans: count, seed, format: 'jaeger' }),
      tempo: fileOf(DIALECTS['Tempo v2'], steps),
      zipkin: fileOf(DIALECTS.Zipkin, steps),
    };
    const host = await serveFiles(({ pathname }) => files[pathname.split('/')[1]]);
    const app = await startApp(Object.keys(files).flatMap((type) => ['--source', `${type}=${host}/${type}`]));
    for (const type of Object.keys(files)) {
      const [[proxied], [direct]] = [
        await timePaint(`${app.origin}/?source=${type}&id=${TRACE_ID}`, rowsOf(count)),
        await timePaint(`${app.origin}/?url=${host}/${type}`, rowsOf(count)),
      ];
      results.push({
        name: `first rows from ${type}, ${count} spans`,
        value: proxied,
        note: `${Math.round(direct)} ms by ?url=`,
      });
    }
    await app.stop();
  }
  return results;
}
