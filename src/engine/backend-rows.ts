import type { OpenRun } from '../session/run-builder';
import { Session } from '../session/session';
import { backendSource } from '../sources/backends/backend-source';
import type { Connection } from '../sources/connection';
import type { ListedRun } from '../sources/source';
import { failureOf } from '../trace/input-error';
import { LIST_QUESTIONS, type SpanQuery } from './listing';

/** What reading a listed run adds to its row. */
export type ReadRow = Partial<ListedRun> & { id: string; hasAttributes?: boolean };

/** The runs that were read last are kept, up to this many spans, so that another search need not fetch them again. */
const MAX_KEPT_SPANS = 20_000;
const kept = new Map<string, OpenRun>();

async function read(connection: Connection, id: string): Promise<OpenRun> {
  const key = `${connection.id} ${connection.url} ${id}`;
  if (kept.has(key)) return kept.get(key)!;
  const session = new Session();
  await session.read([backendSource(connection).download(id)], new AbortController().signal);
  const run = session.runs()[0]!;
  if (run.analysis.task.status !== 'running' && run.analysis.task.status !== 'incomplete') kept.set(key, run);
  let room = MAX_KEPT_SPANS;
  for (const [each, { analysis }] of [...kept].toReversed()) if ((room -= analysis.run.spanCount) < 0) kept.delete(each);
  return run;
}

/** Fetches one of a backend's runs for what its list does not tell. */
export async function readRow(connection: Connection, id: string, query: SpanQuery, prices?: string): Promise<ReadRow> {
  try {
    const run = await read(connection, id);
    const traceId = run.analysis.run.traceIds[0]!;
    const [row] = await LIST_QUESTIONS.moreRows([run], prices, [traceId]);
    const found = await LIST_QUESTIONS.find([run], query);
    return { ...row, id, file: undefined, match: found.get(traceId), hasAttributes: found.has(traceId) };
  } catch (error) {
    return { id, problem: failureOf(error).cause };
  }
}
