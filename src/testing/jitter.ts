import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import type { Analysis } from '../analysis/analyse';
import { runsOf } from '../session/run-builder';
import type { Session } from '../session/session';
import type { Micros } from '../trace/time';

const FOLDERS = ['public/samples', 'src/conventions/fixtures', 'src/formats/fixtures', 'e2e/recordings'];

/** The path of every recording in the project. */
export const RECORDINGS = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));

/**
 * A session's runs, built again after each start and each end has moved by up to `limit`, early or late.
 * No span ends before it starts, and its events move with its start. The same seed gives the same times.
 */
export function jittered({ log }: Session, seed: number, limit: Micros = 2000): Analysis[] {
  const spans = [...log.traces.values()].flatMap((trace) => trace.spans);
  const errors = fc.sample(fc.noBias(fc.integer({ min: -limit, max: limit })), { seed, numRuns: 2 * spans.length });
  const moved = spans.map((span, at) => {
    const [early, late] = [errors[2 * at]!, errors[2 * at + 1]!];
    const start = span.start + early;
    const events = span.events.map((event) => ({ ...event, time: event.time + early }));
    return { ...span, start, end: Math.max(start, span.end + late), events };
  });
  return runsOf(moved).map(({ analysis }) => analysis);
}
