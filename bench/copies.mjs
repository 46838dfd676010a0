// Varied copies of the project's recordings of real frameworks, as OTLP/JSON requests.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const FOLDER = new URL('../src/conventions/fixtures/', import.meta.url);
const SPANS_PER_REQUEST = 512;
const FIRST_START_NANOS = BigInt(Date.UTC(2026, 0)) * 1_000_000n;
const NANOS_BETWEEN_RUNS = 20_000_000_000n;
/** A time, a hexadecimal id, a UUID, an order's id, or a place for the attributes that each copy gains. */
const VARIED =
  /((?<=UnixNano":")\d{19}|\b[\da-f]{32}\b|\b[\da-f]{16}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[A-Z]{1,4}-\d{3,}\b|@(?:user|commit|order)@)/;

export const orderOf = (run) => `ORD-${1_000_000 + run}`;
export const userOf = (run) => `user${run % 5000}@example.com`;

function templateOf(name) {
  const { resourceSpans } = JSON.parse(gunzipSync(readFileSync(new URL(name, FOLDER))));
  const spans = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const pair = (key, stringValue) => ({ key, value: { stringValue } });
  (spans[0].attributes ??= []).push(pair('user.id', '@user@'), pair('app.request', '{"order": "@order@"}'));
  ((resourceSpans[0].resource ??= {}).attributes ??= []).push(pair('vcs.ref.head.revision', '@commit@'));
  const parts = JSON.stringify(resourceSpans).slice(1, -1).split(VARIED);
  const start = spans.map(({ startTimeUnixNano }) => BigInt(startTimeUnixNano)).reduce((a, b) => (a < b ? a : b));
  return { parts, start, spans: spans.length };
}

/** Equal values stay equal within a copy, so that it is the same run under other ids, at another time and speed. */
function copyOf({ parts, start }, run, seed) {
  const fresh = new Map([
    ['@user@', userOf(run)],
    ['@order@', orderOf(run)],
    ['@commit@', hash('sha1', String(run >> 10))],
  ]);
  function varied(value) {
    if (/^\d{19}$/.test(value))
      return String(
        FIRST_START_NANOS + BigInt(run) * NANOS_BETWEEN_RUNS + ((BigInt(value) - start) * BigInt(100 + (run % 997))) / 100n,
      );
    const digits = hash('sha256', `${seed} ${run} ${value}`);
    if (/^[A-Z]/.test(value)) return value.replace(/\d+/, String(10_000 + (parseInt(digits.slice(0, 8), 16) % 90_000)));
    return value.includes('-')
      ? digits.replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5')
      : digits.slice(0, value.length);
  }
  return parts.map((part, at) => (at % 2 === 0 ? part : (fresh.get(part) ?? fresh.set(part, varied(part)).get(part)))).join('');
}

/** Requests of whole runs, each with about as many spans as an exporter's batch. */
export function* requestsOf(runs, seed) {
  const templates = readdirSync(FOLDER).map(templateOf);
  for (let run = 0; run < runs;) {
    const copies = [];
    let spans = 0;
    for (; run < runs && spans < SPANS_PER_REQUEST; run++) {
      const template = templates[run % templates.length];
      copies.push(copyOf(template, run, seed));
      spans += template.spans;
    }
    yield { body: Buffer.from(`{"resourceSpans":[${copies.join()}]}`), spans };
  }
}
