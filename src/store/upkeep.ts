import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { patiently, type Database } from './database';
import type { Deletion } from './deletion';
import { StoreFault } from './faults';
import { PageGaps } from './page-gaps';
import type { Records } from './records';
import type { SearchIndex } from './search-index';
import type { StoreEvent, Summaries } from './summaries';
import { Upgrade } from './upgrade';

const DELAY_MS = 100;
const RETRY_MS = 1000;
/** While requests take most of the time, one step is made this often. */
const MAX_GIVING_WAY_MS = 2000;
/** A long backlog, as after an upgrade, must hold up neither a command nor the next expiry. */
const MAX_WAIT_MS = 10_000;
/** How long a request waits for the text that it removed to leave the index. A large run's goes on in the background. */
const MAX_OVERWRITING_MS = 2000;

/**
 * The work that follows ingest, in short steps between which requests are answered: rows, the search index and an upgrade. All
 * that is left to do is on disk. No fault in here reaches a request.
 */
export class Upkeep {
  private timer: NodeJS.Timeout | undefined;
  private work: Promise<unknown> = Promise.resolve();
  private isClosed = false;
  private requests = { since: 0, busyMs: 0 };
  private readonly upgrade: Upgrade;
  private readonly gaps: PageGaps;

  constructor(
    private readonly parts: { db: Database; records: Records; index: SearchIndex; summaries: Summaries; deletion: Deletion },
    private readonly emit: (event: StoreEvent) => void,
  ) {
    this.upgrade = new Upgrade(parts.db, parts.records, (progress) => emit({ progress }));
    this.gaps = new PageGaps(parts.db);
  }

  /** Rows that other rules made are marked as such before the list can pass them off as current. */
  start(): void {
    try {
      this.upgrade.beginIfDue();
    } catch (error) {
      if (!(error instanceof StoreFault)) throw error;
    }
    this.soon(0);
  }

  /** A request has been stored, which took this long. */
  follow(busyMs: number): void {
    this.requests.busyMs += busyMs;
    this.soon();
  }

  /** An exporter that is kept waiting drops spans, whereas this work can be caught up on. */
  private async giveWay(): Promise<void> {
    for (const deadline = performance.now() + MAX_GIVING_WAY_MS; performance.now() < deadline; await pause(DELAY_MS)) {
      const { since, busyMs } = this.requests;
      this.requests = { since: performance.now(), busyMs: 0 };
      if (busyMs < (performance.now() - since) / 2) return;
    }
  }

  soon(delayMs = DELAY_MS): void {
    if (this.isClosed) return;
    this.timer ??= setTimeout(async () => {
      const outcome = await this.catchUp(true).catch(() => 'failed');
      this.timer = undefined;
      // A fault of the store is told by the next request that meets it. Here it only means trying again.
      if (outcome !== 'done') this.soon(outcome === 'failed' ? RETRY_MS : DELAY_MS);
    }, delayMs).unref();
  }

  /** Does all that is due. With `allowsRests`, a growing run that has just been summarised is left for later. */
  catchUp(allowsRests = false): Promise<'done' | 'resting'> {
    const caughtUp = this.work.then(async () => {
      for (; ; await nextTurn()) {
        await this.giveWay();
        const outcome = this.isClosed ? 'done' : await this.step(allowsRests);
        if (outcome !== 'worked') return outcome;
      }
    });
    this.work = caughtUp.catch(() => {});
    return caughtUp;
  }

  /** The work goes on when this stops waiting for it. */
  async catchUpAWhile(allowsRests: boolean): Promise<void> {
    await Promise.race([this.catchUp(allowsRests), pause(MAX_WAIT_MS, undefined, { ref: false })]);
  }

  /** Says whether there was work to do. */
  private async write(isDue: () => unknown, work: () => void): Promise<boolean> {
    if (this.isClosed || !isDue()) return false;
    await patiently(() => this.isClosed || this.parts.db.transaction(work));
    await nextTurn();
    return true;
  }

  private indexStep(state: 'waiting' | 'removed'): Promise<boolean> {
    const { index } = this.parts;
    return this.write(
      () => index.has(state),
      () => index.step(state),
    );
  }

  private async step(allowsRests: boolean): Promise<'worked' | 'resting' | 'done'> {
    const { upgrade } = this;
    await patiently(() => upgrade.beginIfDue());
    if (upgrade.hasEnded(false)) await this.endUpgrade();
    const outcome = await this.parts.summaries.step(allowsRests);
    const steps = [
      await this.indexStep('removed'),
      await this.indexStep('waiting'),
      await this.write(
        () => upgrade.nextLoose(),
        () => upgrade.packSome(),
      ),
    ];
    if (steps.includes(true)) {
      this.emit({ changed: [] });
      return 'worked';
    }
    if (outcome !== 'worked' && !this.isClosed && upgrade.hasEnded(true)) await this.endUpgrade();
    // Rows and the index have lost the removed text by now, so no more copies of it can be made.
    if (outcome !== 'worked' && !this.isClosed && this.gaps.isDue) {
      if (await patiently(() => !this.isClosed && this.gaps.step())) this.emit({ changed: [] });
      return 'worked';
    }
    // What came in during a pause has found the timer still set, and counts on this pass.
    return outcome === 'done' && !this.isClosed && this.parts.summaries.hasMoreStaleThan(0) ? 'worked' : outcome;
  }

  private async endUpgrade(): Promise<void> {
    await this.parts.deletion.shrink();
    await this.write(
      () => true,
      () => this.upgrade.end(),
    );
  }

  /** Takes the words of removed text out of the index and the log. If the disk has no room for that, it is done once it has. */
  async overwriteRemoved(): Promise<void> {
    const deadline = performance.now() + MAX_OVERWRITING_MS;
    try {
      for (let isLeft = true; isLeft && performance.now() < deadline;) isLeft = await this.indexStep('removed');
    } catch (error) {
      if (!(error instanceof StoreFault)) throw error;
    }
    this.parts.db.tryCheckpoint();
    this.followRemoval();
  }

  /** Text has been removed, of which copies may be left in the file. */
  followRemoval(): void {
    this.gaps.ask();
    this.soon();
  }

  close(): void {
    this.isClosed = true;
    this.parts.summaries.close();
    clearTimeout(this.timer);
  }
}
