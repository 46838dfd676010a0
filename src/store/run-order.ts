import { groupBy } from '../json/collections';
import type { RunSort } from '../sources/source';
import type { Database } from './database';
import type { RunSet } from './run-set';

/** A run's place in an order: the value that is sorted by, if it has one, its start, and its id. */
export type Place = [value: string | number | null, start: number, run: number];

/** These values change with the time or with the reader's notes, so the index cannot hold them. Their runs are given as classes. */
export const CHANGING_SORTS: readonly RunSort['by'][] = ['status', 'verdict', 'notes'];

/** One value of such a sort, and the runs that have it. Classes come in ascending order. */
export type RunClass = [value: string | number, runs: RunSet];

const IN_SET = `substr(?1, run + 1, 1) = x'01'`;
const ROWS_AT_ONCE = 100;

/** Walks the index of `run_values` in the order of a sort, and gives the runs that are in the set, from just after `after`. */
export function* inOrder(
  db: Database,
  runs: RunSet,
  sort: RunSort,
  classes: RunClass[] | undefined,
  after?: Place,
): Generator<Place> {
  const { by, isAscending = false } = sort;
  const [beyond, direction] = isAscending ? ['>', 'ASC'] : ['<', 'DESC'];

  /** Those of `set` that have one value, newest first unless the start is what is sorted by. They are given under `label`. */
  function* equal(set: RunSet, name: string, value: string | number, label: Place[0]): Generator<Place> {
    const isOldestFirst = by === 'start' && isAscending;
    const [next, order] = isOldestFirst ? ['>', 'ASC'] : ['<', 'DESC'];
    const sql = `SELECT start, run FROM run_values WHERE name = ?2 AND value = ?3 AND (start, run) ${next} (?4, ?5) AND ${IN_SET}
      ORDER BY start ${order}, run ${order} LIMIT ${ROWS_AT_ONCE}`;
    let last = after?.[0] === label ? after.slice(1) : [isOldestFirst ? -Number.MAX_VALUE : Number.MAX_VALUE, 0];
    for (let left = set.size; left > 0;) {
      const rows = db.rows<[number, number]>(sql, set.bytes, name, value, ...last);
      for (const row of rows) yield [label, ...(last = row)];
      left = rows.length < ROWS_AT_ONCE ? 0 : left - rows.length;
    }
  }

  function* byClass(all: RunClass[]): Generator<Place> {
    const label = after?.[0] ?? undefined;
    for (const [value, set] of isAscending ? all : all.toReversed())
      if (label === undefined || (isAscending ? value >= label : value <= label)) yield* equal(set, 'run', '', value);
  }

  function* byValue(): Generator<Place> {
    for (let last = after?.[0] ?? undefined; ;) {
      if (last !== undefined) yield* equal(runs, by, last, last);
      const rows: Place[] = db.rows<Place>(
        `SELECT value, start, run FROM run_values WHERE name = ?2 AND ${last === undefined ? '?3 IS NULL' : `value ${beyond} ?3`} AND ${IN_SET}
         ORDER BY value ${direction} LIMIT ${ROWS_AT_ONCE}`,
        runs.bytes,
        by,
        last ?? null,
      );
      if (rows.length === 0) return;
      // The last value may have more runs than these, and gets its turn above.
      last = rows.at(-1)![0]!;
      for (const [value, equals] of groupBy(rows, ([each]) => each))
        if (value !== last) yield* equals.sort((a, b) => b[1] - a[1] || b[2] - a[2]);
    }
  }

  if (by === 'start') return yield* equal(runs, 'run', '', null);
  if (after?.[0] !== null) yield* classes ? byClass(classes) : byValue();
  const valued = classes?.map(([, set]) => set) ?? [runs.having(by)];
  const rest = valued.reduce((left, set) => set.complement().keep(left), runs);
  yield* equal(rest, 'run', '', null);
}
