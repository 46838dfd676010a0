import { QUIET_WITHOUT_END_MS } from '../session/liveness';
import type { RunStatus } from '../sources/source';
import type { Database } from './database';

/**
 * Some of the listed runs, as one byte for each id. Each condition of a query is one range of an index, read into a set, so no
 * combination of conditions and sort can make SQLite read the runs themselves.
 */
export class RunSet {
  private constructor(
    private readonly db: Database,
    readonly bytes: Buffer,
  ) {}

  /** It has the ids of deleted runs too, which no index leads to. */
  static all(db: Database): RunSet {
    return new RunSet(db, Buffer.alloc((db.value<number>('SELECT max(id) FROM listed_runs') ?? 0) + 1, 1));
  }

  /** Another set, of these runs. */
  of(ids: readonly number[]): RunSet {
    return new RunSet(this.db, Buffer.alloc(this.bytes.length)).add(ids);
  }

  /** Another set, of the runs that have a value of this name which meets the condition. */
  having(name: string, condition = 'TRUE', ...parameters: unknown[]): RunSet {
    const sql = `SELECT json_group_array(run) FROM run_values WHERE name = ? AND ${condition}`;
    return this.of(JSON.parse(this.db.value<string>(sql, name, ...parameters)!) as number[]);
  }

  private add(ids: readonly number[]): this {
    for (const id of ids) this.bytes[id] = 1;
    return this;
  }

  has(id: number): boolean {
    return this.bytes[id] === 1;
  }

  get ids(): number[] {
    const ids = [];
    for (let id = 0; id < this.bytes.length; id++) if (this.bytes[id]) ids.push(id);
    return ids;
  }

  get size(): number {
    let size = 0;
    for (let id = 0; id < this.bytes.length; id++) size += this.bytes[id]!;
    return size;
  }

  // These three change the set.

  keep({ bytes }: RunSet): this {
    for (let id = 0; id < bytes.length; id++) this.bytes[id]! &= bytes[id]!;
    return this;
  }

  join({ bytes }: RunSet): this {
    for (let id = 0; id < bytes.length; id++) this.bytes[id]! |= bytes[id]!;
    return this;
  }

  complement(): this {
    for (let id = 0; id < this.bytes.length; id++) this.bytes[id]! ^= 1;
    return this;
  }
}

/** The runs that are listed with this status. One whose root has not ended is running until it has been silent for too long. */
export function statusSet(runs: RunSet, status: RunStatus, now: number): RunSet {
  const set = runs.having('status', 'value = ?', status);
  if (status !== 'running' && status !== 'incomplete') return set;
  return set.join(runs.having('open', `value ${status === 'running' ? '>' : '<='} ?`, now - QUIET_WITHOUT_END_MS));
}
