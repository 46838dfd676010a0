import { hash } from 'node:crypto';
import { runsOfText } from '../../engine/bodies';
import { isHealthy } from '../../engine/health';
import { QUIET_WITHOUT_END_MS } from '../../engine/liveness';
import type { Records } from './records';
import { inTransaction, type Statements } from './schema';

/** Deletes all but `share` of the healthy runs that arrived while sampling was on. Returns how many it deleted. */
export async function sampleRuns(sql: Statements, records: Records, share: number, now: number): Promise<number> {
  // A run is judged only once nothing more can be expected, so that a late failure still saves it.
  const quietSince = now - QUIET_WITHOUT_END_MS;
  let deleted = 0;
  for (const [traceId] of sql.rows<[string]>(
    'SELECT trace_id FROM traces WHERE awaits_sampling AND updated_at < ?',
    quietSince,
  )) {
    const run = records.runOf(traceId);
    const isQuiet = () => records.runOf(traceId).every(({ updatedAt }) => updatedAt < quietSince);
    if (run.length === 0 || !isQuiet()) continue;
    const isChosen = parseInt(hash('sha256', run[0]!.traceId).slice(0, 8), 16) < share * 2 ** 32;
    // Without its payloads a run cannot be shown to be healthy.
    const mayGo = !isChosen && run.every(({ awaitsSampling, expiredAt }) => awaitsSampling && !expiredAt);
    const goes = mayGo && (await isHealthy(runsOfText(records.pages(run))));
    inTransaction(sql.db, () => {
      // Spans may have arrived while it was being judged.
      if (!isQuiet()) return;
      for (const trace of run) {
        if (goes) records.delete(trace);
        else sql.run('UPDATE traces SET awaits_sampling = 0 WHERE id = ?', trace.id);
      }
      deleted += Number(goes);
    });
  }
  return deleted;
}

/** Removes the payloads of traces that have not changed since `before`. Returns how many traces that was. */
export function expirePayloads(sql: Statements, before: number, now: number): number {
  return inTransaction(sql.db, () => {
    // The run's summary quotes its goal, which is a payload too.
    const count = sql.run(
      'UPDATE traces SET expired_at = ?, is_stale = 1 WHERE updated_at < ? AND EXISTS (SELECT 1 FROM payloads WHERE trace = traces.id)',
      now,
      before,
    );
    if (count > 0)
      sql.run('DELETE FROM payloads WHERE trace IN (SELECT id FROM traces WHERE expired_at = ? AND updated_at < ?)', now, before);
    return count;
  });
}
