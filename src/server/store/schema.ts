import { closeSync, mkdirSync, openSync } from 'node:fs';
import Database from 'libsql';
import { InputError } from '../../trace/input-error';
import { storePath } from './store-path';

/** Step `i` takes a store from version `i` to `i + 1`. Released steps never change: add one. */
const MIGRATIONS = [
  `
  CREATE TABLE traces (
    id INTEGER PRIMARY KEY,
    trace_id TEXT NOT NULL UNIQUE,
    updated_at INTEGER NOT NULL,        -- epoch milliseconds of the last new record
    is_stale INTEGER NOT NULL,          -- its row in runs is missing or out of date
    awaits_sampling INTEGER NOT NULL,   -- it arrived while sampling was on, and has not been judged
    expired_at INTEGER                  -- when its payloads were last removed
  );
  CREATE INDEX stale_traces ON traces (updated_at) WHERE is_stale;

  -- Both directions of every span link or traceparent between two traces, stored or not.
  CREATE TABLE links (trace_id TEXT NOT NULL, other_id TEXT NOT NULL, PRIMARY KEY (trace_id, other_id)) WITHOUT ROWID;

  -- The records of one trace that arrived together. Append-only, so that an id is a cursor. A row per
  -- span would cost several times as much to write, and records of one span merge when they are read.
  CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    trace INTEGER NOT NULL,
    digest TEXT NOT NULL,               -- of the whole batch, so that a resent one is ignored
    payload_hash TEXT,
    json TEXT NOT NULL,
    UNIQUE (trace, digest)
  );
  CREATE INDEX batches_in_order ON batches (trace, id);

  -- Equal payloads are shared within a trace only, so deleting a trace never needs a search for other users.
  CREATE TABLE payloads (trace INTEGER NOT NULL, hash TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (trace, hash));

  -- One row per run, under its first trace. All of it can be worked out again from the records.
  CREATE TABLE runs (
    trace_id TEXT PRIMARY KEY,
    start REAL NOT NULL,
    service TEXT,
    is_open INTEGER NOT NULL,           -- its root has not ended
    has_failed INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    words TEXT NOT NULL,                -- what the text filter looks in, in lower case
    json TEXT NOT NULL
  );
  CREATE INDEX runs_by_start ON runs (start, trace_id);
  CREATE INDEX runs_by_service ON runs (service);
  `,
];

export type Connection = Database.Database;

/** Runs `work` in a transaction, which is on disk when this returns. */
export const inTransaction = <Result>(db: Connection, work: () => Result): Result => db.transaction(work).immediate();

export function openDatabase(folder: string): Connection {
  const path = storePath(folder);
  try {
    // Traces hold prompts, so only their owner may read them. SQLite gives its side files the same mode.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
    const db = new Database(path);
    db.exec(`PRAGMA busy_timeout = 10000`);
    const versionOf = () => (db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
    if (versionOf() > MIGRATIONS.length) {
      throw new InputError(
        `The store ${path} was written by a newer Hopscope (version ${versionOf()} of the schema).`,
        'Upgrade Hopscope, or choose another folder with --data.',
      );
    }
    // Large pages take fewer writes. A store keeps the size that it was made with.
    db.exec(
      `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 2000`,
    );
    inTransaction(db, () => {
      for (let version = versionOf(); version < MIGRATIONS.length; version++)
        db.exec(`${MIGRATIONS[version]}; PRAGMA user_version = ${version + 1}`);
    });
    return db;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `The store ${path} could not be opened: ${(error as Error).message}.`,
      'Check that folder, or choose another with --data.',
    );
  }
}

/** Prepares each statement once. Parameters go as one list, and rows come back as lists. */
export class Statements {
  private readonly prepared = new Map<string, Database.Statement<[unknown[]]>>();

  constructor(readonly db: Connection) {}

  private statement(sql: string) {
    if (!this.prepared.has(sql)) this.prepared.set(sql, this.db.prepare<[unknown[]]>(sql));
    return this.prepared.get(sql)!;
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...parameters: unknown[]): number {
    return this.statement(sql).run(parameters).changes;
  }

  /** Returns the new row's id, or `undefined` if the insert was ignored. */
  insert(sql: string, ...parameters: unknown[]): number | undefined {
    const { changes, lastInsertRowid } = this.statement(sql).run(parameters);
    return changes > 0 ? Number(lastInsertRowid) : undefined;
  }

  rows<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[] {
    return this.statement(sql).raw().all(parameters) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return (this.statement(sql).raw().get(parameters) as [Value] | undefined)?.[0];
  }
}
