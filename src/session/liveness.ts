import type { Analysis } from '../analysis/analyse';
import { isOpen, type Task } from '../analysis/task';
import type { OpenRun } from './run-builder';

/** A run whose root has ended is complete after this much silence, */
const QUIET_AFTER_END_MS = 2000;
/** and one whose root has not is given up as crashed. A single model call can take minutes. */
export const QUIET_WITHOUT_END_MS = 5 * 60_000;

interface Watched {
  built: OpenRun;
  shown: OpenRun;
  /** Equal when a refresh only repeated what was known. */
  extent: string;
  changedAt: number;
}

export const withStatus = (analysis: Analysis, status: Task['status']): Analysis => ({
  ...analysis,
  task: { ...analysis.task, status },
});

/** The status of a run whose root has yet to arrive or to end. One that went silent has crashed, or was sent in part. */
export const openStatus = (idleMs: number): 'running' | 'incomplete' =>
  idleMs < QUIET_WITHOUT_END_MS ? 'running' : 'incomplete';

/** Children end, and so arrive, before their parents. While a run grows that is no fault of the data. */
export function growing(analysis: Analysis): Analysis {
  const { run } = analysis;
  const notices = run.notices.filter(({ type }) => type !== 'missing-parent');
  return { ...(isOpen(analysis) ? withStatus(analysis, 'running') : analysis), run: { ...run, isGrowing: true, notices } };
}

/** A run that went silent without ending has crashed, or was sent in part. */
const silent = (analysis: Analysis) => (analysis.task.status === 'running' ? withStatus(analysis, 'incomplete') : analysis);

/** Decides which runs of a live input are still growing. A late span reopens a complete one. */
export class Liveness {
  /** When, by `performance.now()`, the next growing run will count as complete if nothing arrives. */
  nextChange = Infinity;
  private state: 'ended' | 'reading' | 'live' = 'ended';
  /** Set until the runs that were there from the start have been seen. */
  private initialIdleMs = 0;
  private watched = new Map<string, Watched>();

  /** The input is in mid-flow, so any run may lack spans. */
  stillReading(): void {
    this.state = 'reading';
  }

  /** All there is has been read. With `idleMs`, the time since the input last changed, more may follow. */
  expectMore(idleMs: number | undefined): void {
    this.state = idleMs === undefined ? 'ended' : 'live';
    this.initialIdleMs = idleMs ?? 0;
    if (idleMs !== undefined) for (const watched of this.watched.values()) watched.extent = '';
  }

  /** The same runs, each marked as growing or not, under a revision that counts a change of that mark too. */
  apply(runs: OpenRun[]): OpenRun[] {
    if (this.state === 'ended' && this.watched.size === 0) return runs;
    const now = performance.now();
    const earlier = this.watched;
    this.watched = new Map();
    this.nextChange = Infinity;
    const shown = runs.map((built) => {
      const { run, task } = built.analysis;
      const before = run.traceIds.map((traceId) => earlier.get(traceId)).find(Boolean);
      const extent = `${run.spanCount} ${run.end} ${task.status}`;
      const changedAt = before?.extent === extent ? before.changedAt : now - this.initialIdleMs;
      const completeAt = changedAt + (isOpen(built.analysis) ? QUIET_WITHOUT_END_MS : QUIET_AFTER_END_MS);
      const isGrowing = this.state === 'reading' || (this.state === 'live' && now < completeAt);
      if (isGrowing && this.state === 'live') this.nextChange = Math.min(this.nextChange, completeAt);

      const isSame = before?.built === built && before.shown.analysis.run.isGrowing === isGrowing;
      const revision = Math.max(built.revision, (before?.shown.revision ?? 0) + 1);
      const analysis = isGrowing ? growing(built.analysis) : silent(built.analysis);
      const watched = { built, shown: isSame ? before.shown : { ...built, analysis, revision }, extent, changedAt };
      for (const traceId of run.traceIds) this.watched.set(traceId, watched);
      return watched.shown;
    });
    this.initialIdleMs = 0;
    return shown;
  }
}
