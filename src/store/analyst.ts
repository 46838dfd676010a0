import { replayOrigin } from '../replay/origin';
import { runsOf, type OpenRun } from '../session/run-builder';
import { failureOf } from '../trace/input-error';
import type { Records } from './records';
import { startingRow, wholeRow, type RunRow } from './run-rows';
import { recordsIn } from './stored-batches';

/** Whether nothing at all speaks against these runs: no error, early stop, fault of the data, conflict or detection. */
async function isHealthy(runs: readonly OpenRun[]): Promise<boolean> {
  const { diagnose } = await import('../analysis/diagnosis/diagnose');
  for (const { analysis } of runs) {
    const { run, task, recordedMerges } = analysis;
    const isFlagged =
      // Someone asked for a replay to be saved.
      replayOrigin(analysis) !== null ||
      run.notices.length > 0 ||
      run.facts.some(({ error }) => error) ||
      recordedMerges.some(({ conflicts, humanReview }) => conflicts.length > 0 || humanReview === 'rejected');
    if (task.status !== 'completed' || isFlagged || (await diagnose(analysis)).detections.length > 0) return false;
  }
  return true;
}

/** What is known of a run is still listed when its payloads cannot be analysed. */
const rowOf = ({ analysis }: OpenRun): Promise<RunRow> =>
  wholeRow(analysis).catch((error: unknown) => {
    const row = startingRow(analysis);
    return { ...row, listed: { ...row.listed, problem: failureOf(error).cause } };
  });

/**
 * The work that needs a whole run in memory. The server gives it a process of its own, where a run that takes too long or too
 * much memory harms nothing else. Runs are named by the row ids of their traces.
 */
export interface Analyst {
  summarise(traces: number[]): Promise<RunRow[]>;
  isHealthy(traces: number[]): Promise<boolean>;
}

export function analystOf(records: Records): Analyst {
  function* spansOf(traces: number[]) {
    for (const trace of traces) for (const { text } of records.batches(trace)) yield* recordsIn(text);
  }
  return {
    summarise: async (traces) => Promise.all(runsOf(spansOf(traces)).map(rowOf)),
    async isHealthy(traces) {
      const runs = runsOf(spansOf(traces));
      return runs.length > 0 && isHealthy(runs);
    },
  };
}
