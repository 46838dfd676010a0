import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import type { Analysis } from '../analysis/analyse';
import { writeOtlpJson } from '../formats/otlp/writer';
import { runsOf } from '../session/run-builder';
import type { Session } from '../session/session';
import type { Micros } from '../trace/time';
import { sessionOf } from './open-trace';

const FOLDERS = ['public/samples', 'src/conventions/fixtures', 'src/formats/fixtures', 'e2e/recordings'];

/** The path of every recording in the project. */
export const RECORDINGS = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));

const spansIn = ({ log }: Session) => [...log.traces.values()].flatMap((trace) => trace.spans);

/** A recording as text that a test can edit. A binary one is given as OTLP/JSON. */
export async function textOfRecording(path: string): Promise<string> {
  const bytes = readFileSync(path);
  if (!path.includes('.json')) return writeOtlpJson(spansIn(await sessionOf(bytes)));
  return String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

/**
 * A session's runs, built again after each start and each end has moved by up to `limit`, early or late.
 * No span ends before it starts, and its events move with its start. The same seed gives the same times.
 */
export function jittered(session: Session, seed: number, limit: Micros = 2000): Analysis[] {
  const spans = spansIn(session);
  const errors = fc.sample(fc.noBias(fc.integer({ min: -limit, max: limit })), { seed, numRuns: 2 * spans.length });
  const moved = spans.map((span, at) => {
    const [early, late] = [errors[2 * at]!, errors[2 * at + 1]!];
    const start = span.start + early;
    const events = span.events.map((event) => ({ ...event, time: event.time + early }));
    return { ...span, start, end: Math.max(start, span.end + late), events };
  });
  return runsOf(moved).map(({ analysis }) => analysis);
}
