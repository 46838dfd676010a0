import type { OpenRun } from '../session/run-builder';
import { overviewOf, type Overview, type Session } from '../session/session';

/** A growing run is built again only after this many times as long as its last build took, and never sooner than the minimum. */
const REST_PER_BUILD = 4;
const MIN_REST_MS = 100;

/** Publishes numbered snapshots of a session's runs as they change. */
export class Publisher {
  /** The latest snapshots and the ones before, which the page may still be showing. */
  published: [latest: OpenRun[], previous: OpenRun[]] = [[], []];
  private besideRuns = '';
  private restUntil = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly session: Session,
    private readonly signal: AbortSignal,
    private readonly report: (overview: Overview) => void,
  ) {
    signal.addEventListener('abort', () => clearTimeout(this.timer));
  }

  soon(): void {
    this.at(this.restUntil);
  }

  now(): void {
    if (this.signal.aborted) return;
    const { session } = this;
    const began = performance.now();
    const [runs, [latest]] = [session.runs(), this.published];
    const besideRuns = [session.carriedNotes.length, ...session.notices.map(({ message }) => message)].join();
    const hasChanged =
      runs.length !== latest.length || runs.some((run, index) => run !== latest[index]) || besideRuns !== this.besideRuns;
    if (hasChanged && runs.length > 0) {
      this.published = [runs, latest];
      this.besideRuns = besideRuns;
      this.report(overviewOf(runs, session));
      this.restUntil = performance.now() + Math.max(MIN_REST_MS, (performance.now() - began) * REST_PER_BUILD);
    }
    this.at(session.liveness.nextChange);
  }

  private at(time: number): void {
    clearTimeout(this.timer);
    if (time !== Infinity && !this.signal.aborted)
      this.timer = setTimeout(() => this.now(), Math.max(0, time - performance.now()) + 1);
  }
}
