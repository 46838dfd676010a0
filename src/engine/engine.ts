import { downloadsOf, type Target } from '../sources/target';
import { failureOf, type Failure } from '../trace/input-error';
import { overviewOf, type Overview } from './overview';
import { QUESTIONS, type Answer, type Arguments, type Question } from './questions/questions';
import { Session, type OpenRun, type Progress } from './session';

export type SessionEvent =
  { type: 'progress'; progress: Progress } | { type: 'overview'; overview: Overview } | { type: 'failure'; failure: Failure };

/** One snapshot of one run in one session. */
export interface RunRef {
  session: string;
  run: string;
  revision: number;
}

const PROGRESS_EVERY_MS = 100;
/** A growing run is built again only after this many times as long as its last build took. */
const REST_PER_BUILD = 4;

interface OpenSession {
  abort: AbortController;
  /** The latest snapshots and the ones before, which the page may still be showing. */
  published: [latest: OpenRun[], previous: OpenRun[]];
}

/** Holds open sessions and answers questions about their runs. In a browser it lives in the worker. */
export class Engine {
  private readonly sessions = new Map<string, OpenSession>();

  /** Reads `target`, and reports until the input ends or the session is closed. */
  async open(id: string, target: Target, report: (event: SessionEvent) => void): Promise<void> {
    this.close(id);
    const open: OpenSession = { abort: new AbortController(), published: [[], []] };
    const { signal } = open.abort;
    const session = new Session();
    this.sessions.set(id, open);

    let progressDue = performance.now() + PROGRESS_EVERY_MS;
    let buildDue = 0;
    let publishedCount = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const publish = (isGrowing: boolean) => {
      if (signal.aborted || (isGrowing && session.log.recordCount === publishedCount)) return;
      const began = performance.now();
      publishedCount = session.log.recordCount;
      open.published = [session.runs(), open.published[0]];
      report({ type: 'overview', overview: overviewOf(session, isGrowing) });
      buildDue = performance.now() + (performance.now() - began) * REST_PER_BUILD;
    };
    try {
      await session.read(downloadsOf(target, signal), signal, {
        progress(progress) {
          if (performance.now() < progressDue) return;
          progressDue = performance.now() + PROGRESS_EVERY_MS;
          report({ type: 'progress', progress });
        },
        paused() {
          clearTimeout(timer);
          timer = setTimeout(publish, buildDue - performance.now(), true);
        },
      });
      publish(false);
    } catch (error) {
      if (!signal.aborted) report({ type: 'failure', failure: failureOf(error) });
    } finally {
      clearTimeout(timer);
    }
  }

  close(id: string): void {
    this.sessions.get(id)?.abort.abort();
    this.sessions.delete(id);
  }

  async ask<Name extends Question>(ref: RunRef, question: Name, ...args: Arguments<Name>): Promise<Answer<Name>> {
    const answer = QUESTIONS[question] as (...all: unknown[]) => Answer<Name>;
    return answer(this.find(ref).analysis, ...args);
  }

  private find({ session, run, revision }: RunRef): OpenRun {
    const snapshots = this.sessions
      .get(session)
      ?.published.flatMap((runs) => runs.find(({ analysis }) => analysis.run.traceIds.includes(run)) ?? []);
    const found = snapshots?.find((snapshot) => snapshot.revision === revision) ?? snapshots?.[0];
    if (!found) throw new Error('This run is no longer open.');
    return found;
  }
}
