/**
 * Part of version 3 of the schema. Its columns are the fields of `Note` in `notes/note.ts`. A row needs no stored trace, since
 * runs from files and backends have notes too.
 *
 * A trace's verdict is the `text` of its row of kind `verdict`. What people wrote is in the rows of kind `note`.
 */
export const NOTES_TABLE = `
  CREATE TABLE notes (
    trace_id TEXT NOT NULL,
    kind TEXT NOT NULL,                 -- note, verdict, judged or price
    id TEXT NOT NULL,
    span_id TEXT,
    text TEXT NOT NULL,
    quote TEXT,                         -- payload, which expires
    author TEXT,
    created_at INTEGER NOT NULL,        -- epoch milliseconds
    updated_at INTEGER NOT NULL,
    UNIQUE (trace_id, kind, id)
  );
  CREATE INDEX notes_by_kind ON notes (kind, trace_id);
`;
