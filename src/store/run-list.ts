import { sortValue } from '../sources/run-selection';
import { SORT_KEYS } from '../sources/source';
import type { Database } from './database';
import { blobText } from './packs';
import { lastChangeOf, type StoredTrace } from './records';
import { CHANGING_SORTS } from './run-order';
import type { RunRow } from './run-rows';
import { PACKED_SINCE } from './schema';
import type { SearchIndex } from './search-index';

/** Goals and answers are put in order by this much of their start. */
const SORTED_LENGTH = 60;

/** A text as SQLite can hold it and give it back: with no NUL, and no half of a surrogate pair. */
export const storableText = (text: string): string => text.replace(/[\0\p{Cs}]/gu, '\ufffd');

type Value = [name: string, value: string | number | undefined];

/** The run's rows in `run_values`. Those that are named after a sort hold what it compares. */
function valuesOf({ listed, soFar, traceIds = [], isOpen, words }: RunRow, updatedAt: number): Value[] {
  const { status, errorCount, scores = [] } = listed;
  const each = (name: string, values: readonly string[] = []) => values.map((value): Value => [name, value]);
  const awaitsEnd = isOpen && (status ?? 'running') === 'running';
  const sorts = [
    ...SORT_KEYS.filter((by) => by !== 'start' && !CHANGING_SORTS.includes(by)),
    ...scores.map(({ name }) => `score:${name}` as const),
  ];
  return [
    ['run', ''],
    awaitsEnd ? ['open', updatedAt] : ['status', status],
    ['unfinished', isOpen ? '' : undefined],
    ['failed', errorCount || status === 'error' ? '' : undefined],
    ['plain', listed.isPlain ? '' : undefined],
    ['service', listed.service],
    ['conversation', listed.conversation],
    ['words', words?.toLowerCase()],
    ...each('trace', traceIds.slice(1)),
    ...each('agent', listed.agents),
    ...each('tool', listed.tools),
    ...each('model', listed.models),
    ...each('detection', listed.detections),
    ...each('detection so far', soFar?.detections),
    ['detections so far', soFar?.detections?.length],
    ...scores.flatMap(({ name, value }): Value[] => [
      ['scored', name],
      [`scored:${name}`, value],
    ]),
    ...sorts.map((by): Value => {
      const value = sortValue(listed, by);
      return [by, typeof value === 'string' ? value.slice(0, SORTED_LENGTH) : value];
    }),
  ];
}

/** The rows that the Runs page lists. `RunFinder` answers its queries. Writes must run in a transaction. */
export class RunList {
  constructor(
    private readonly db: Database,
    private readonly index: SearchIndex,
  ) {}

  private idOf(traceId: string): number | undefined {
    return this.db.value<number>('SELECT id FROM listed_runs WHERE trace_id = ?', traceId);
  }

  remove(traces: readonly Pick<StoredTrace, 'traceId'>[]): void {
    for (const id of traces.flatMap(({ traceId }) => this.idOf(traceId) ?? [])) {
      this.db.run('DELETE FROM run_values WHERE run = ?', id);
      this.db.run('DELETE FROM listed_runs WHERE id = ?', id);
      this.index.remove(id);
    }
  }

  /** Takes some pieces of a run's text out of search, or all, ahead of its row. Says whether there were any. */
  removePieces(traceId: string, limit?: number): boolean {
    const id = this.idOf(traceId);
    return id !== undefined && this.index.remove(id, limit);
  }

  /** Replaces the rows of these traces with those of the runs that they make. A run keeps its id, and so its pieces. */
  replace(traces: readonly StoredTrace[], rows: readonly RunRow[]): void {
    const { db } = this;
    const updatedAt = lastChangeOf(traces);
    const kept = new Set(rows.map(({ listed }) => listed.id));
    this.remove(traces.filter(({ traceId }) => !kept.has(traceId)));
    for (const row of rows) {
      const { listed, soFar, digest, pieces } = row;
      const known = this.idOf(listed.id);
      db.run(
        'REPLACE INTO listed_runs VALUES (?, ?, ?, ?)',
        known ?? null,
        listed.id,
        JSON.stringify({ ...listed, soFar }),
        digest ? Buffer.from(digest) : null,
      );
      const id = known ?? db.value<number>('SELECT last_insert_rowid()')!;
      if (known) db.run('DELETE FROM run_values WHERE run = ?', id);
      const values = valuesOf(row, updatedAt).filter(([, value]) => value !== undefined);
      db.run(
        'INSERT OR IGNORE INTO run_values SELECT ?, value ->> 0, value ->> 1, ? FROM json_each(?)',
        id,
        listed.start ?? updatedAt * 1000,
        JSON.stringify(values, (_, value: unknown) => (typeof value === 'string' ? storableText(value) : value)),
      );
      if (known || pieces) this.index.replace(id, pieces ?? []);
    }
  }

  /** The digests of those of these runs whose rows are up to date, as JSON. */
  digestsOf(traceIds: readonly string[]): string[] {
    if (this.db.version < PACKED_SINCE) return [];
    return this.db
      .rows<[ArrayBuffer]>(
        `SELECT digest FROM json_each(?) CROSS JOIN listed_runs ON listed_runs.trace_id = value CROSS JOIN traces USING (trace_id)
         WHERE digest IS NOT NULL AND NOT is_stale`,
        JSON.stringify(traceIds),
      )
      .map(([digest]) => blobText(digest));
  }
}

/** The ids of a conversation's runs. */
export function runsInConversation(db: Database, id: string): string[] {
  db.needList();
  const sql = `SELECT trace_id FROM run_values CROSS JOIN listed_runs ON id = run WHERE name = 'conversation' AND value = ? ORDER BY start`;
  return db.rows<[string]>(sql, storableText(id)).flat();
}
