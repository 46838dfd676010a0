import { analyse, type Analysis } from '../analysis/analyse';
import { describeTree } from '../conventions/describe';
import { readSpans } from '../formats/read-spans';
import type { Download } from '../sources/source';
import { InputError } from '../trace/input-error';
import type { Notice } from '../trace/notice';
import { createRun } from '../trace/run';
import { SpanLog, type TraceLog } from '../trace/span-log';
import { buildTree } from '../trace/tree';
import { treeNotices } from '../trace/tree-notices';
import { plural } from '../trace/wording';
import { joinTraces } from './join-traces';

const MAX_INPUT_BYTES = 1e9;

const tooLarge = (name: string) =>
  new InputError(
    `${name} is larger than 1 GB unpacked, which is the limit.`,
    'Export a single run or a shorter period, or split the file between runs.',
  );

export interface Progress {
  name: string;
  bytes: number;
  /** Of the download, where it is known and not packed. */
  size?: number;
  spans: number;
}

export interface SessionListener {
  progress?(progress: Progress): void;
  /** The input has paused, so this is a good moment to show what has come. */
  paused?(): void;
}

export interface OpenRun {
  analysis: Analysis;
  inputName: string;
  /** Grows whenever the run's spans change. */
  revision: number;
}

/** Everything that has been opened together: the log of its spans, and the runs built from it. */
export class Session {
  readonly log = new SpanLog();
  /** Faults of the inputs, as opposed to one run's. */
  readonly notices: Notice[] = [];
  private built = new Map<string, OpenRun>();
  private current: OpenRun[] = [];
  private builtAt = 0;
  private bytes = 0;

  /** Adds inputs. Among several, one that cannot be read becomes a notice; if none can, the first failure is thrown. */
  async read(
    downloads: AsyncIterable<Download> | Iterable<Download>,
    signal: AbortSignal,
    listener: SessionListener = {},
  ): Promise<void> {
    const failures: InputError[] = [];
    let count = 0;
    for await (const download of downloads) {
      count++;
      try {
        await this.readOne(download, signal, listener);
      } catch (error) {
        if (!(error instanceof InputError) || this.bytes > MAX_INPUT_BYTES) throw error;
        failures.push(error);
      }
    }
    const [first] = failures;
    if (count === 0) throw new InputError('There are no files to open.', 'Choose a trace file, or a folder that holds some.');
    if (first && failures.length === count)
      throw count === 1
        ? first
        : new InputError(`None of the ${plural(count, 'file')} could be read. ${first.failure.cause}`, first.failure.nextStep);
    for (const { failure } of failures) this.notices.push({ type: 'unreadable-file', spanIds: [], message: failure.cause });
  }

  private async readOne({ name, open }: Download, signal: AbortSignal, { progress, paused }: SessionListener): Promise<void> {
    const { body, size } = await open(signal);
    if (size !== undefined && size > MAX_INPUT_BYTES) {
      void body.cancel();
      throw tooLarge(name);
    }
    const before = this.bytes;
    await readSpans(name, body, signal, {
      span: (span) => this.log.append(span, name),
      notice: (notice) => this.notices.push(notice),
      paused,
      progress: (bytes) => {
        if ((this.bytes = before + bytes) > MAX_INPUT_BYTES) throw tooLarge(before === 0 ? name : 'The set of files');
        progress?.({ name, bytes, size: size !== undefined && bytes <= size ? size : undefined, spans: this.log.recordCount });
      },
    });
  }

  /** The runs as they stand, in order of start. Only those that have changed are built again. */
  runs(): OpenRun[] {
    if (this.builtAt === this.log.recordCount) return this.current;
    const earlier = this.built;
    this.built = new Map();
    for (const traces of joinTraces(this.log)) {
      const key = traces.map(({ traceId }) => traceId).join(' ');
      const revision = traces.reduce((sum, trace) => sum + trace.revision, 0);
      this.built.set(key, earlier.get(key)?.revision === revision ? earlier.get(key)! : buildRun(traces, revision));
    }
    this.builtAt = this.log.recordCount;
    return (this.current = [...this.built.values()].sort(byRunStart));
  }
}

function buildRun(traces: TraceLog[], revision: number): OpenRun {
  const tree = buildTree(traces);
  return { analysis: analyse(createRun(describeTree(tree), treeNotices(tree))), inputName: traces[0]!.inputName, revision };
}

function byRunStart({ analysis: { run: a } }: OpenRun, { analysis: { run: b } }: OpenRun): number {
  return (a.start || 0) - (b.start || 0) || (a.traceIds[0]! < b.traceIds[0]! ? -1 : 1);
}
