import { STORE_DIGESTS_PATH, STORE_SPANS_PATH, type AnyConnection } from '../sources/connection';
import { get } from '../sources/http';
import { runSource } from '../sources/run-source';
import type { Download, RunQuery } from '../sources/source';
import { listUnfolding } from '../sources/store';
import { revived, type Digest } from './digest';

/** The store gives many runs in one reply. Each reply's spans are let go before long, so memory stays flat. */
const STORED_RUNS_PER_REPLY = 100;
const STORED_SPANS_PER_REPLY = 20_000;

/** Some runs of a source, which are read together. */
export interface Batch {
  ids: string[];
  download: Download;
}

const askFor = (path: string, base: string, ids: string[], signal: AbortSignal) =>
  get(new URL(path, base), signal, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ids }),
  });

function storedBatches(base: string, spanCounts: ReadonlyMap<string, number>): Batch[] {
  const batches: Batch[] = [];
  const all = [...spanCounts.keys()];
  for (let from = 0, to = 0, spans = 0; to < all.length;) {
    spans += spanCounts.get(all[to++]!)!;
    if (to < all.length && to - from < STORED_RUNS_PER_REPLY && spans < STORED_SPANS_PER_REPLY) continue;
    const ids = all.slice(from, to);
    const open = async (signal: AbortSignal) => ({ body: (await askFor(STORE_SPANS_PATH, base, ids, signal)).body! });
    batches.push({ ids, download: { name: 'The stored runs', open } });
    [from, spans] = [to, 0];
  }
  return batches;
}

/** The newest `limit` runs that match the query: the digests that the source has kept, and batches in which to read the rest. */
export async function listRuns(
  connection: AnyConnection,
  query: RunQuery,
  limit: number,
  signal: AbortSignal,
): Promise<{ kept: Digest[]; batches: Batch[]; hasMore: boolean; pendingCount?: number }> {
  const source = runSource(connection);
  const spanCounts = new Map<string, number>();
  let [cursor, pendingCount]: [string?, number?] = [];
  let asked: RunQuery = { ...query, sort: undefined };
  do {
    const size = connection.type === 'store' ? limit - spanCounts.size : undefined;
    const page = await listUnfolding(source, { ...asked, cursor, limit: size }, signal);
    for (const { id, spanCount = 0 } of page.runs) spanCounts.set(id, spanCount);
    ({ cursor, pendingCount, query: asked } = page);
  } while (cursor && spanCounts.size < limit);
  const ids = [...spanCounts.keys()].slice(0, limit);
  const hasMore = cursor !== undefined || spanCounts.size > limit;
  if (connection.type !== 'store')
    return { kept: [], batches: ids.map((id) => ({ ids: [id], download: source.download(id) })), hasMore };

  const kept = ((await (await askFor(STORE_DIGESTS_PATH, connection.url, ids, signal)).json()) as Digest[]).map(revived);
  for (const { line } of kept) spanCounts.delete(line.id);
  return { kept, batches: storedBatches(connection.url, spanCounts), hasMore, pendingCount };
}
