import type { Analysis } from '../analysis/analyse';
import { matchCounts } from '../api/search';
import type { PairAnswer, PairArguments, PairQuestion } from '../compare/questions';
import type { Progress } from '../formats/read-spans';
import type { SourceQuery, Survey, SurveyListener } from '../insights/survey';
import { RefreshedSession } from '../session/refreshed-session';
import type { OpenRun, ReadOptions } from '../session/run-builder';
import { Session, type Overview } from '../session/session';
import type { Connection, Target } from '../sources/connection';
import { foundDownloads, servedDownloads } from '../sources/served-files';
import type { Download } from '../sources/source';
import { addressDownload } from '../sources/url';
import { failureOf, type Failure } from '../trace/input-error';
import type { ReadRow } from './backend-rows';
import type { ListAnswer, ListArguments, ListQuestion, SpanQuery } from './listing';
import { Publisher } from './publisher';
import { QUESTIONS, type Answer, type Arguments, type Question } from './questions';

async function* downloadsOf(target: Target, signal: AbortSignal): AsyncIterable<Download> {
  if (target.type === 'urls') for (const address of target.addresses) yield addressDownload(address, target.base);
  else if (target.type === 'served') yield* servedDownloads(target.base, target.id, signal);
  else if (target.type === 'backend')
    yield (await import('../sources/backends/backend-source')).backendSource(target.connection).download(target.id);
  else if (target.type === 'stream') yield { name: target.name, open: async () => ({ body: target.stream }) };
  else for (const { name, blob } of target.blobs) yield { name, open: async () => ({ body: blob.stream(), size: blob.size }) };
}

/** The files that our server finds beside those of the target. */
const foundWith = (target: Target, signal: AbortSignal) =>
  target.type === 'served' || target.type === 'urls'
    ? foundDownloads(target.base, target.type === 'served' ? [target.id] : target.addresses, signal)
    : [];

/** A host that takes longer than this to answer is named on the page. */
const SILENT_MS = 500;

/** Calls `silent` for each download that is slow to begin. */
async function* watched(downloads: AsyncIterable<Download>, silent: (name: string) => void): AsyncIterable<Download> {
  for await (const download of downloads) {
    const open = (signal: AbortSignal) => {
      const timer = setTimeout(silent, SILENT_MS, download.name);
      return download.open(signal).finally(() => clearTimeout(timer));
    };
    yield { ...download, open };
  }
}

export type SessionEvent =
  { type: 'progress'; progress: Progress } | { type: 'overview'; overview: Overview } | { type: 'failure'; failure: Failure };

/** One snapshot of one run in one session. */
export interface RunRef {
  session: string;
  run: string;
  revision: number;
}

/** One side of a comparison: a run, or the span of it with this key. */
export interface SideRef extends RunRef {
  span?: string;
}

/** The runs to sum up: those of an open session, or those that a source lists. */
export type SurveyInput = { session: string } | SourceQuery;

const PROGRESS_EVERY_MS = 100;

/** Holds open sessions and answers questions about their runs. In a browser it lives in the worker. */
export class Engine {
  private readonly sessions = new Map<string, { abort: AbortController; publisher: Publisher }>();

  /** Reads `target`, and reports until the input can grow no more or the session is closed. */
  async open(id: string, target: Target, options: ReadOptions, report: (event: SessionEvent) => void): Promise<void> {
    this.close(id);
    const abort = new AbortController();
    const { signal } = abort;
    const session = target.type === 'backend' ? new RefreshedSession(options) : new Session(options);
    const publisher = new Publisher(session, signal, (overview) => report({ type: 'overview', overview }));
    this.sessions.set(id, { abort, publisher });

    let progressDue = performance.now() + PROGRESS_EVERY_MS;
    const silent = (name: string) => report({ type: 'progress', progress: { name, bytes: 0, spans: 0 } });
    try {
      await session.read(watched(downloadsOf(target, signal), silent), signal, {
        progress(progress) {
          if (performance.now() < progressDue) return;
          progressDue = performance.now() + PROGRESS_EVERY_MS;
          report({ type: 'progress', progress });
        },
        paused() {
          session.liveness.stillReading();
          publisher.soon();
        },
      });
      publisher.now();
      await session.follow(signal, () => publisher.soon(), foundWith(target, signal));
      publisher.now();
    } catch (error) {
      if (!signal.aborted) report({ type: 'failure', failure: failureOf(error) });
      abort.abort();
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

  /** By run: how many of its spans hold the text. Runs without any are left out, and so is the run `except`. */
  async searchRuns(session: string, query: string, except?: string): Promise<Map<string, number>> {
    const analyses = this.analysesOf(session).filter(({ run }) => run.traceIds[0] !== except);
    const counts = await matchCounts(analyses, query);
    return new Map(analyses.flatMap(({ run }, at) => (counts[at] ? [[run.traceIds[0]!, counts[at]]] : [])));
  }

  async askAll<Name extends ListQuestion>(
    session: string,
    question: Name,
    ...args: ListArguments<Name>
  ): Promise<ListAnswer<Name>> {
    const answer = (await import('./listing')).LIST_QUESTIONS[question] as (...all: unknown[]) => ListAnswer<Name>;
    return answer(this.runsOf(session), ...args);
  }

  async readRow(connection: Connection, id: string, query: SpanQuery, prices?: string): Promise<ReadRow> {
    return (await import('./backend-rows')).readRow(connection, id, query, prices);
  }

  async askBoth<Name extends PairQuestion>(
    a: SideRef,
    b: SideRef,
    question: Name,
    ...args: PairArguments<Name>
  ): Promise<PairAnswer<Name>> {
    const { answerPair } = await import('../compare/questions');
    return answerPair({ ...this.find(a), span: a.span }, { ...this.find(b), span: b.span }, question, args);
  }

  async survey(input: SurveyInput, listener: SurveyListener, prices?: string): Promise<Survey> {
    const { survey } = await import('../insights/survey');
    if (!('session' in input)) return survey(input, listener, prices);
    return survey(this.analysesOf(input.session), listener, prices);
  }

  private runsOf(session: string): OpenRun[] {
    return this.sessions.get(session)?.publisher.published[0] ?? [];
  }

  private analysesOf(session: string): Analysis[] {
    return this.runsOf(session).map(({ analysis }) => analysis);
  }

  private find({ session, run, revision }: RunRef): OpenRun {
    const snapshots = this.sessions
      .get(session)
      ?.publisher.published.flatMap((runs) => runs.find(({ analysis }) => analysis.run.traceIds.includes(run)) ?? []);
    const found = snapshots?.find((snapshot) => snapshot.revision === revision) ?? snapshots?.[0];
    if (!found) throw new Error('This run is no longer open.');
    return found;
  }
}
