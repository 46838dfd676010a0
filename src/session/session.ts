import { summaryOf, type RunSummary } from '../analysis/summary';
import { isOpen, type Task } from '../analysis/task';
import { AgentLogs, type LogInput } from '../formats/agent-logs/agent-logs';
import { readSpans, type Progress } from '../formats/read-spans';
import { MAX_INPUT_BYTES, onlyLogs, silentLog } from '../formats/unreadable';
import type { Continuation, Download, Opened } from '../sources/source';
import { memoized } from '../json/collections';
import { InputError } from '../trace/input-error';
import { losesSpans, type Notice } from '../trace/notice';
import { SpanLog } from '../trace/span-log';
import { plural } from '../trace/wording';
import { Liveness, openStatus, withStatus } from './liveness';
import { RunBuilder, type OpenRun, type ReadOptions } from './run-builder';

const tooLarge = (name: string) =>
  new InputError(
    `${name} is larger than 1 GB unpacked, which is the limit.`,
    'Export a single run or a shorter period, or split the file between runs.',
  );

const giving = (status: Task['status']) =>
  memoized((run: OpenRun): OpenRun => ({ ...run, analysis: withStatus(run.analysis, status), revision: run.revision + 1 }));
const AS = { running: giving('running'), incomplete: giving('incomplete') };

const damaged = (run: OpenRun) => (run.analysis.task.status === 'completed' ? AS.incomplete(run) : run);

export interface SessionListener {
  progress?(progress: Progress): void;
  /** The input has paused, so this is a good moment to show what has come. */
  paused?(): void;
}

/** Everything that has been opened together: the log of its spans, and the runs built from it. */
export class Session {
  readonly log = new SpanLog();
  /** Faults of the inputs, as opposed to one run's. */
  readonly notices: Notice[] = [];
  readonly liveness = new Liveness();
  private readonly builder: RunBuilder;
  private readonly continuations: { first: Continuation; logInput: LogInput }[] = [];
  private readonly agentLogs = new AgentLogs();
  /** By the name of an input that is read only once. */
  private readonly idleTimes = new Map<string, number>();
  private bytes = 0;

  constructor(options: ReadOptions = {}) {
    this.builder = new RunBuilder(this.log, options);
  }

  /** Adds inputs. Among several, one that cannot be read becomes a notice; if none can, the first failure is thrown. */
  async read(
    downloads: AsyncIterable<Download> | Iterable<Download>,
    signal: AbortSignal,
    listener: SessionListener = {},
  ): Promise<void> {
    const failures: InputError[] = [];
    let count = 0;
    let name = '';
    for await (const download of downloads) {
      name = ++count === 1 ? download.name : 'The set of files';
      try {
        const opened = await download.open(signal);
        const logInput = this.agentLogs.input(download.name);
        if (opened.continuation) this.continuations.push({ first: opened.continuation, logInput });
        if (opened.idleMs !== undefined) this.idleTimes.set(download.name, opened.idleMs);
        await this.readBody(download.name, opened, logInput, signal, listener);
      } catch (error) {
        if (!(error instanceof InputError) || this.bytes > MAX_INPUT_BYTES) throw error;
        failures.push(error);
      }
    }
    const [first] = failures;
    if (count === 0) throw new InputError('There are no files to open.', 'Choose a trace file, or a folder that holds some.');
    if (first && failures.length === count) {
      throw count === 1
        ? first
        : new InputError(`None of the ${plural(count, 'file')} could be read. ${first.failure.cause}`, first.failure.nextStep);
    }
    this.addAgentLogs();
    if (!this.agentLogs.isEmpty && this.log.traces.size === 0) throw silentLog(name);
    if (this.log.hasOnlyFragments) throw onlyLogs(name);
    for (const { failure } of failures) this.note({ type: 'unreadable-file', spanIds: [], message: failure.cause });
    this.liveness.expectMore(
      this.continuations.length > 0 ? Math.min(...this.continuations.map(({ first }) => first.idleMs)) : undefined,
    );
  }

  /** Reads what the inputs add after `read`, for as long as any of them can. A failed attempt keeps what has been read. */
  async follow(signal: AbortSignal, changed: () => void): Promise<void> {
    const followOne = async ({ first, logInput }: (typeof this.continuations)[number]) => {
      for (let continuation: Continuation | undefined = first; continuation && this.bytes <= MAX_INPUT_BYTES;) {
        const download: Download = await continuation.next(signal);
        const opened: Opened | undefined = await download.open(signal).catch(() => undefined);
        if (!opened) continue;
        continuation = opened.continuation;
        logInput.resume();
        await this.readBody(`the newer part of ${download.name}`, opened, logInput, signal, {}).catch((error: unknown) => {
          // Nothing new, or a file caught while it is being rewritten: the next change brings the rest.
          if (!(error instanceof InputError)) throw error;
          if (this.bytes > MAX_INPUT_BYTES)
            this.note({ type: 'unreadable-file', spanIds: [], message: `${error.failure.cause} It is no longer followed.` });
        });
        changed();
      }
    };
    await Promise.all(this.continuations.splice(0).map(followOne));
    this.liveness.expectMore(undefined);
  }

  /** What a log lacks may arrive later, so its notices are replaced along with its spans. */
  private addAgentLogs(): void {
    if (this.agentLogs.isEmpty) return;
    const outdated = new Set(this.agentLogs.notices);
    for (const { spans, fileName } of this.agentLogs.changedTraces()) this.log.replace(spans, fileName);
    this.notices.splice(0, Infinity, ...this.notices.filter((notice) => !outdated.has(notice)), ...this.agentLogs.notices);
  }

  private note(notice: Notice): void {
    if (!this.notices.some(({ message }) => message === notice.message)) this.notices.push(notice);
  }

  private async readBody(
    name: string,
    { body, size, notices }: Opened,
    logInput: LogInput,
    signal: AbortSignal,
    { progress, paused }: SessionListener,
  ): Promise<void> {
    if (size !== undefined && size > MAX_INPUT_BYTES) {
      void body.cancel();
      throw tooLarge(name);
    }
    const before = this.bytes;
    await readSpans(name, body, signal, {
      span: (span) => this.log.append(span, name),
      notice: (notice) => this.note(notice),
      logInput,
      paused,
      progress: (bytes) => {
        if ((this.bytes = before + bytes) > MAX_INPUT_BYTES) throw tooLarge(before === 0 ? name : 'The set of files');
        progress?.({ name, bytes, size: size !== undefined && bytes <= size ? size : undefined, spans: this.log.recordCount });
      },
    });
    // A source may add to these while it streams.
    for (const notice of notices ?? []) this.note(notice);
  }

  /** The runs as they stand, in order of start. A run that has not changed is the same object as before. */
  runs(): OpenRun[] {
    this.addAgentLogs();
    return this.withStatuses(this.builder.runs());
  }

  /** Gives runs the status that their spans alone cannot tell. Among several runs, it is not known whose spans an input lost. */
  withStatuses(runs: OpenRun[]): OpenRun[] {
    const aged = runs.map((run) => {
      const idleMs = this.idleTimes.get(run.inputName);
      return idleMs !== undefined && isOpen(run.analysis) ? AS[openStatus(idleMs)](run) : run;
    });
    return this.liveness.apply(aged.length === 1 && this.notices.some(losesSpans) ? [damaged(aged[0]!)] : aged);
  }
}

/** A run's summary, with the input that it came from and the revision for which it is true. */
export type OpenSummary = RunSummary & Omit<OpenRun, 'analysis'>;

/** The runs that an input holds. */
export interface Overview {
  runs: OpenSummary[];
  notices: Notice[];
}

export const overviewOf = (runs: OpenRun[], { notices }: Session): Overview => ({
  runs: runs.map(({ analysis, ...origin }) => ({ ...summaryOf(analysis), ...origin })),
  notices,
});
