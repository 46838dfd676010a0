import { grouped, plural } from '../trace/wording';
import type { Database } from './database';
import type { Records } from './records';

/** Changes with the code that makes a run's row. The build works it out from the source. */
const RULES: string = import.meta.env.HOPSCOPE_RULES ?? 'unbuilt';
const STEP_MS = 50;
const TELL_EVERY_MS = 10_000;

/**
 * The part of an upgrade that goes on in the background: batches of older versions are packed, and rows that other rules made are
 * made again. What is left to do is marked on each trace, so it can be broken off anywhere.
 */
export class Upgrade {
  private hasLooked = false;
  private tellAt = 0;

  constructor(
    private readonly db: Database,
    private readonly records: Records,
    private readonly tell: (progress: string) => void,
  ) {}

  /** It looks only once, so that two servers of different versions on one folder do not undo each other's work for ever. */
  beginIfDue(): void {
    const { db } = this;
    if (!this.hasLooked && db.value('SELECT rules FROM upgrade') !== RULES)
      db.transaction(() => {
        const total = db.run('UPDATE traces SET is_stale = is_stale + 1');
        db.run('UPDATE upgrade SET rules = ?, total = ?, until = (SELECT max(updated_at) FROM traces)', RULES, total);
      });
    this.hasLooked = true;
  }

  /** The newest trace that has batches to pack. */
  nextLoose(): number | undefined {
    return this.db.value<number>('SELECT id FROM traces WHERE is_loose ORDER BY id DESC LIMIT 1');
  }

  /** Must run in a transaction. */
  packSome(): void {
    const deadline = performance.now() + STEP_MS;
    for (let trace; performance.now() < deadline && (trace = this.nextLoose());) this.records.packLoose(trace);
  }

  /** Tells now and then how far it is, and says whether it has come to its end. */
  hasEnded(isIdle: boolean): boolean {
    const { db } = this;
    const total = db.value<number>('SELECT total FROM upgrade')!;
    if (total === 0 || (!isIdle && performance.now() < this.tellAt)) return false;
    const left = db.value<number>(
      `SELECT max((SELECT count(*) FROM traces WHERE is_loose), (SELECT count(*) FROM traces WHERE is_stale AND updated_at <= until)) FROM upgrade`,
    )!;
    if (left > 0 && performance.now() >= this.tellAt) {
      this.tellAt = performance.now() + TELL_EVERY_MS;
      this.tell(
        `Upgrading the store: ${grouped(total - left)} of ${plural(total, 'trace')}. It can be used or stopped meanwhile.`,
      );
    }
    return left === 0;
  }

  /** Must run in a transaction. */
  end(): void {
    this.db.run('UPDATE upgrade SET total = 0');
    this.tell('The store is up to date.');
  }
}
