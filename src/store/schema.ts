import { NOTES_TABLE } from './notes-table';

/** Step `i` takes a store from version `i` to `i + 1`. Released steps never change: add one. */
export const MIGRATIONS = [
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
  // From here on a batch is written whole, with no payload_hash, and is_stale counts changes. Version 1's batches stay as they are.
  `
  ALTER TABLE traces ADD COLUMN holds_payloads INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE traces ADD COLUMN edition INTEGER NOT NULL DEFAULT 0;  -- starts as the time, and grows whenever text is removed
  CREATE INDEX traces_with_payloads ON traces (updated_at) WHERE holds_payloads;
  CREATE INDEX traces_to_sample ON traces (updated_at) WHERE awaits_sampling;
  UPDATE traces SET is_stale = 1 WHERE trace_id NOT IN (SELECT trace_id FROM runs);

  -- Of the credentials that were removed from a trace, for as long as more of it may come.
  CREATE TABLE fingerprints (trace_id TEXT NOT NULL, print TEXT NOT NULL, added_at INTEGER NOT NULL, PRIMARY KEY (trace_id, print)) WITHOUT ROWID;

  -- Some span ids of each trace that was deleted lately. If the trace comes back without them, it is not whole.
  CREATE TABLE deleted (trace_id TEXT NOT NULL UNIQUE, deleted_at INTEGER NOT NULL, span_ids TEXT NOT NULL);
  CREATE INDEX deleted_in_order ON deleted (deleted_at);
  `,
  NOTES_TABLE,
];
