import { NOTES_TABLE } from './notes-table';

/** The first version that has packs and the list's tables. */
export const PACKED_SINCE = 3;

/** Part of version 3. The rows of older versions are listed as they are until they have been made again. */
const LIST_TABLES = `
  -- One row per run, under its first trace. It and the next three tables can be worked out again from the records.
  CREATE TABLE listed_runs (
    id INTEGER PRIMARY KEY,
    trace_id TEXT NOT NULL UNIQUE,
    json TEXT NOT NULL,
    digest BLOB                         -- what Insights needs, compressed
  );

  -- What the list filters and sorts by. A new filter is a new name, and needs no migration.
  CREATE TABLE run_values (
    run INTEGER NOT NULL,
    name TEXT NOT NULL,
    value NOT NULL,
    start REAL NOT NULL,                -- the run's, which puts equal values in order
    PRIMARY KEY (run, name, value)
  ) WITHOUT ROWID;

  -- Each run's distinct texts and its attributes, and the index of their words.
  CREATE TABLE pieces (
    id INTEGER PRIMARY KEY,
    state INTEGER NOT NULL,             -- 0 in the index, 1 to be added to it, 2 to be removed from it
    is_attributes INTEGER NOT NULL,
    digest TEXT NOT NULL,
    body BLOB NOT NULL
  );
  CREATE INDEX pieces_to_do ON pieces (state) WHERE state;
  CREATE VIRTUAL TABLE search USING fts5 (words, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 0');
  INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

  INSERT INTO listed_runs SELECT rowid, trace_id, json, NULL FROM runs;
  WITH old AS (
    SELECT rowid AS run, *, is_open AND coalesce(json ->> 'status', 'running') = 'running' AS awaits_end FROM runs
  ) INSERT OR IGNORE INTO run_values
    SELECT run, key, value, start FROM old, json_each(json_object(
      'run', '', 'service', service, 'words', substr(words, 1, 2000), 'failed', iif(has_failed, '', NULL),
      'open', iif(awaits_end, updated_at, NULL), 'status', iif(awaits_end, NULL, old.json ->> 'status'),
      'conversation', old.json ->> 'conversation', 'duration', old.json ->> 'duration'
    ));
  CREATE INDEX runs_by_value ON run_values (name, value, start);
`;

/** Gives a store that cannot be migrated what the list reads, in memory. */
export const TEMPORARY_LIST = (LIST_TABLES + NOTES_TABLE).replace(/(?<=CREATE (?:VIRTUAL )?TABLE )/g, 'temp.');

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
  // From here on a batch's text is in a pack, and its json is empty. Older batches are packed in the background.
  `
  CREATE TABLE packs (
    trace INTEGER NOT NULL,
    last INTEGER NOT NULL,              -- the id of its last batch
    records INTEGER NOT NULL,           -- how many it holds, which decides whether more batches join it
    size INTEGER NOT NULL,              -- in bytes, unpacked
    parts TEXT NOT NULL,                -- the id and size of each batch, as JSON
    body BLOB NOT NULL,
    UNIQUE (trace, last)
  );
  ALTER TABLE traces ADD COLUMN is_loose INTEGER NOT NULL DEFAULT 1;  -- it has batches that are in no pack
  CREATE INDEX loose_traces ON traces (id) WHERE is_loose;

  -- One row: the rules by which rows are made, and how many traces, changed no later than when, were there before them.
  CREATE TABLE upgrade (rules TEXT NOT NULL, total INTEGER NOT NULL, until INTEGER);
  INSERT INTO upgrade VALUES ('', 0, NULL);
  ${LIST_TABLES}
  DROP TABLE runs;
  ${NOTES_TABLE}
  `,
];
