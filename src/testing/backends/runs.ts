// The runs that every stand-in backend holds, in no backend's shape.
import { idOf, pairs, traceIdOf } from '../otlp-builder.mjs';

export const BACKEND = 'https://backend.test/base';
export const FIRST_START_MS = Date.UTC(2027, 0, 2, 8);
export const MINUTE_MS = 60_000;

function run(name, index) {
  const traceId = index === 0 ? `0${traceIdOf(name).slice(1)}` : traceIdOf(name);
  const start = FIRST_START_MS + index * MINUTE_MS;
  const hasFailed = name.includes('failed');
  const span = (agent, parent, from, to) => ({
    traceId,
    id: idOf(`${name} ${agent}`),
    parent: parent && idOf(`${name} ${parent}`),
    name: parent ? agent : name,
    start: start + from,
    end: start + to,
    hasFailed: hasFailed && !parent,
    attributes: { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': agent },
  });
  const spans = [span('lead', undefined, 0, 900), span('finder', 'lead', 100, 300), span('writer', 'lead', 400, 800)];
  return { traceId, name, start, hasFailed, service: name.includes('billing') ? 'billing' : 'crew', spans };
}

export const SERVICES = ['billing', 'crew'];
/** Newest first. */
export const RUNS = ['oldest', 'failed one', 'third', 'fourth', 'billing one', 'newest'].map(run).reverse();

export const runWithId = (id) => RUNS.find(({ traceId }) => traceId === id?.replaceAll('-', '').padStart(32, '0'));

/** Times are in milliseconds, or ISO text. */
export const search = ({ service, from, to, onlyFailed }) =>
  RUNS.filter(
    (each) =>
      (!service || each.service === service) &&
      each.start >= new Date(from) &&
      each.start <= new Date(to) &&
      (!onlyFailed || each.hasFailed),
  );

/** Pages of two whatever the limit, so that everything takes several. */
export function pageOf(items, cursor) {
  const at = Number(cursor ?? 0);
  return [items.slice(at, at + 2), at + 2 < items.length ? String(at + 2) : undefined];
}

export const queryOf = (request) => Object.fromEntries(new URL(request.url).searchParams);
export const iso = (ms) => new Date(ms).toISOString();
export const nanos = (ms) => `${ms}000000`;

export const resourceSpans = (runs, spell = (id) => id) =>
  runs.map(({ service, spans }) => ({
    resource: { attributes: pairs({ 'service.name': service }) },
    scopeSpans: [
      {
        spans: spans.map((span) => ({
          traceId: spell(span.traceId),
          spanId: spell(span.id),
          parentSpanId: spell(span.parent),
          name: span.name,
          startTimeUnixNano: nanos(span.start),
          endTimeUnixNano: nanos(span.end),
          attributes: pairs(span.attributes),
          status: span.hasFailed ? { code: 'STATUS_CODE_ERROR' } : {},
        })),
      },
    ],
  }));
