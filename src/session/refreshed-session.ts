import { pause } from '../sources/pause';
import type { Download } from '../sources/source';
import { InputError } from '../trace/input-error';
import type { OpenRun, ReadOptions } from './run-builder';
import { Session, type SessionListener } from './session';

const MIN_WAIT_MS = 2000;
const MAX_WAIT_MS = 20_000;
/** A backend gets this many times as long to rest as it took to answer. */
const REST_PER_READ = 4;
/** Exporters and backends both batch, so spans still arrive after a run has ended. */
const LATE_SPANS_MS = 30_000;

/**
 * A run from a backend, which can give it only as a whole. While it is in progress it is read again, and each
 * reading takes the place of the last, so that memory holds one copy.
 */
export class RefreshedSession extends Session {
  private latest: Session;
  private download: Download | undefined;
  private size = 0;

  constructor(private readonly readOptions: ReadOptions = {}) {
    super(readOptions);
    this.latest = new Session(readOptions);
  }

  override async read(
    downloads: AsyncIterable<Download> | Iterable<Download>,
    signal: AbortSignal,
    listener: SessionListener = {},
  ): Promise<void> {
    for await (this.download of downloads) this.size = await this.readInto(this.latest, signal, listener);
    this.notices.push(...this.latest.notices);
    this.carriedNotes.push(...this.latest.carriedNotes);
    this.liveness.expectMore(this.idleMs());
  }

  override async follow(signal: AbortSignal, changed: () => void): Promise<void> {
    for (let wait = MIN_WAIT_MS; this.idleMs() < LATE_SPANS_MS || this.isGrowing();) {
      await pause(wait, signal);
      const began = performance.now();
      const hasChanged = await this.refresh(signal);
      wait = Math.max(hasChanged ? MIN_WAIT_MS : Math.min(MAX_WAIT_MS, wait * 1.5), (performance.now() - began) * REST_PER_READ);
      changed();
    }
    this.liveness.expectMore(undefined);
  }

  override runs(): OpenRun[] {
    return this.liveness.apply(this.latest.runs());
  }

  private isGrowing(): boolean {
    return this.runs().some(({ analysis }) => analysis.run.isGrowing);
  }

  /** How long ago the last span began or ended. A clock far ahead of ours says nothing about progress. */
  private idleMs(): number {
    const last = Math.max(...this.latest.runs().map(({ analysis }) => analysis.run.end || 0));
    return Math.abs(Date.now() - last / 1000);
  }

  private async readInto(session: Session, signal: AbortSignal, listener: SessionListener = {}): Promise<number> {
    let size = 0;
    await session.read([this.download!], signal, {
      ...listener,
      progress(progress) {
        size = progress.bytes;
        listener.progress?.(progress);
      },
    });
    return size;
  }

  /** A reading that fails, or has fewer spans, leaves the last one on show. */
  private async refresh(signal: AbortSignal): Promise<boolean> {
    const session = new Session(this.readOptions);
    try {
      const size = await this.readInto(session, signal);
      const isNewer = size !== this.size && session.log.recordCount >= this.latest.log.recordCount;
      if (isNewer) [this.latest, this.size] = [session, size];
      this.notices.splice(0, Infinity, ...this.latest.notices);
      return isNewer;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const message = `Newer spans may be missing, since the run could not be refreshed. ${error.failure.cause}`;
      this.notices.splice(0, Infinity, ...this.latest.notices, { type: 'partial-trace', spanIds: [], message });
      return false;
    }
  }
}
