import { summaryOf, type RunSummary } from '../analysis/summary';
import { isOpen, type Task } from '../analysis/task';
import { AgentLogs } from '../formats/agent-logs/agent-logs';
import type { LogInput } from '../formats/agent-logs/log-input';
import { readSpans, type Progress } from '../formats/read-spans';
import { MAX_INPUT_BYTES, onlyLogs, silentLog } from '../formats/unreadable';
import type { Continuation, Download, Opened } from '../sources/source';
import { memoized } from '../json/collections';
import type { Note } from '../notes/note';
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

const unreadable = ({ failure }: InputError, more = ''): Notice => ({
  type: 'unreadable-file',
  spanIds: [],
  message: failure.cause + more,
});

const giving = (status: Task['status']) =>
  memoized((run: OpenRun): OpenRun => ({ ...run, analysis: withStatus(run.analysis, status), revision: run.revision + 1 }));
const AS = { running: giving('running'), incomplete: giving('incomplete') };

const damaged = (run: OpenRun) => (run.analysis.task.status === 'completed' ? AS.incomplete(run) : run);

export interface SessionListener {
  progress?(progress: Progress): void;
  /** The input has paused, so this is a good moment to show what has come. */
  paused?(): void;
}

/** One input, over all the parts in which it comes. */
interface Reading {
  logInput: LogInput;
  continuation?: Continuation;
  /** What is said of it only because it was caught while it was being written. Its next part withdraws that. */
  provisional: Notice[];
}

/** Everything that has been opened together: the log of its spans, and the runs built from it. */
export class Session {
  readonly log = new SpanLog();
  /** Faults of the inputs, as opposed to one run's. */
  readonly notices: Notice[] = [];
  /** The notes and verdicts that came in shared files. */
  readonly carriedNotes: Note[] = [];
  readonly liveness = new Liveness();
  private readonly builder: RunBuilder;
  private readonly readings: Reading[] = [];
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
    const failures: { error: InputError; reading: Reading }[] = [];
    let count = 0;
    let name = '';
    for await (const download of downloads) {
      name = ++count === 1 ? download.name : 'The set of files';
      const reading = this.begin(download.name);
      try {
        const opened = await download.open(signal);
        if (opened.idleMs !== undefined) this.idleTimes.set(download.name, opened.idleMs);
        await this.readBody(download.name, opened, reading, signal, listener);
      } catch (error) {
        if (!(error instanceof InputError) || this.bytes > MAX_INPUT_BYTES) throw error;
        failures.push({ error, reading });
      }
    }
    const first = failures[0]?.error;
    if (count === 0) throw new InputError('There are no files to open.', 'Choose a trace file, or a folder that holds some.');
    if (first && failures.length === count) {
      throw count === 1
        ? first
        : new InputError(`None of the ${plural(count, 'file')} could be read. ${first.failure.cause}`, first.failure.nextStep);
    }
    this.addAgentLogs();
    if (!this.agentLogs.isEmpty && this.log.traces.size === 0) throw silentLog(name);
    if (this.log.hasOnlyFragments) throw onlyLogs(name);
    for (const { error, reading } of failures) this.note(unreadable(error), reading);
    const idle = this.readings.flatMap(({ continuation }) => continuation?.idleMs ?? []);
    this.liveness.expectMore(idle.length > 0 ? Math.min(...idle) : undefined);
  }

  /**
   * Reads what the inputs add after `read`, for as long as any of them can. A failed attempt keeps what has been read.
   * `found` gives the files that belong with them, such as a new sub-agent's. Those that are open are passed over.
   */
  async follow(signal: AbortSignal, changed: () => void, found: AsyncIterable<Download> | Download[] = []): Promise<void> {
    const readPart = async (download: Download, name: string, reading: Reading) => {
      const opened = await download.open(signal).catch(() => undefined);
      if (!opened) return;
      const { logInput, provisional } = reading;
      logInput.resume();
      reading.provisional = [];
      try {
        await this.readBody(name, opened, reading, signal, {});
        this.withdraw(provisional);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // Nothing new, or a file caught while it is being rewritten: the next change brings the rest.
        reading.provisional.push(...provisional);
        if (this.bytes > MAX_INPUT_BYTES) this.note(unreadable(error, ' It is no longer followed.'));
      }
      changed();
    };
    const followOne = async (reading: Reading) => {
      while (reading.continuation && this.bytes <= MAX_INPUT_BYTES) {
        const download = await reading.continuation.next(signal);
        await readPart(download, `the newer part of ${download.name}`, reading);
      }
    };
    const followed = this.readings.filter(({ continuation }) => continuation);
    const names = new Set(this.readings.map(({ logInput }) => logInput.name));
    await new Promise((resolve, reject) => {
      const addFound = async () => {
        for await (const download of followed.length > 0 ? found : []) {
          if (names.has(download.name)) continue;
          const reading = this.begin(download.name);
          await readPart(download, download.name, reading);
          followOne(reading).catch(reject);
        }
      };
      Promise.all([...followed.map(followOne), addFound()]).then(resolve, reject);
    });
    this.liveness.expectMore(undefined);
  }

  private begin(name: string): Reading {
    const reading = { logInput: this.agentLogs.input(name), provisional: [] };
    this.readings.push(reading);
    return reading;
  }

  private addAgentLogs(): void {
    const { changed, gone } = this.agentLogs.changes();
    for (const traceId of gone) this.log.remove(traceId);
    for (const { spans, fileName } of changed) this.log.replace(spans, fileName);
  }

  /** With `until`, the notice stands only until more of that input has been read. */
  private note(notice: Notice, until?: Reading): void {
    if (this.notices.some(({ message }) => message === notice.message)) return;
    this.notices.push(notice);
    until?.provisional.push(notice);
  }

  private withdraw(notices: readonly Notice[]): void {
    const outdated = new Set(notices);
    this.notices.splice(0, Infinity, ...this.notices.filter((notice) => !outdated.has(notice)));
  }

  private async readBody(
    name: string,
    { body, size, notices, continuation }: Opened,
    reading: Reading,
    signal: AbortSignal,
    { progress, paused }: SessionListener,
  ): Promise<void> {
    reading.continuation = continuation;
    if (size !== undefined && size > MAX_INPUT_BYTES) {
      void body.cancel();
      throw tooLarge(name);
    }
    const before = this.bytes;
    await readSpans(name, body, signal, {
      span: (span) => this.log.append(span, name),
      notice: (notice, isAboutEnd) => this.note(notice, isAboutEnd ? reading : undefined),
      carried: (note) => this.carriedNotes.push(note),
      logInput: reading.logInput,
      paused: paused && (() => this.agentLogs.load().then(paused)),
      progress: (bytes) => {
        if ((this.bytes = before + bytes) > MAX_INPUT_BYTES) throw tooLarge(before === 0 ? name : 'The set of files');
        progress?.({ name, bytes, size: size !== undefined && bytes <= size ? size : undefined, spans: this.log.recordCount });
      },
    });
    await this.agentLogs.load();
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
  /** Those that came in shared files. */
  notes: Note[];
}

export const overviewOf = (runs: OpenRun[], { notices, carriedNotes }: Session): Overview => ({
  runs: runs.map(({ analysis, ...origin }) => ({ ...summaryOf(analysis), ...origin })),
  notices,
  notes: [...carriedNotes],
});
