import { existsSync } from 'node:fs';
import { afterChange, type NoteChange } from '../notes/changes';
import type { Note } from '../notes/note';
import { EXPIRED } from '../trace/payload-markers';
import { Database } from './database';
import { storePath } from './disk';

const FIRST_VERSION = 3;

/** SQLite's driver ends a text at a NUL, which a quoted payload may hold. */
const storable = (text: string | undefined) => text?.replaceAll('\0', '\ufffd') ?? null;

type Row = [string, Note['kind'], string, string | null, string, string | null, string | null, number, number];

const noteOf = ([traceId, kind, id, spanId, text, quote, author, createdAt, updatedAt]: Row): Note => ({
  traceId,
  id,
  kind,
  spanId: spanId ?? undefined,
  text,
  quote: quote ?? undefined,
  author: author ?? undefined,
  createdAt,
  updatedAt,
});

/** The reader's notes, verdicts, judged results and prices. Writes must run in a transaction. */
export class Notes {
  constructor(private readonly db: Database) {}

  /** A store that is only being read may be from before there were notes. */
  of(traceIds: readonly string[]): Note[] {
    if (this.db.version < FIRST_VERSION) return [];
    const sql = 'SELECT * FROM notes WHERE trace_id IN (SELECT value FROM json_each(?)) ORDER BY created_at, rowid';
    return this.db.rows<Row>(sql, JSON.stringify(traceIds)).map(noteOf);
  }

  private find({ traceId, kind, id }: Note): Note | undefined {
    return this.db.rows<Row>('SELECT * FROM notes WHERE trace_id = ? AND kind = ? AND id = ?', traceId, kind, id).map(noteOf)[0];
  }

  /** The note must have been redacted. */
  apply(change: NoteChange): void {
    const { traceId, kind, id } = change.note;
    const note = afterChange(this.find(change.note), change);
    if (note) this.put(note);
    else this.db.run('DELETE FROM notes WHERE trace_id = ? AND kind = ? AND id = ?', traceId, kind, id);
  }

  /** Takes a note from a shared file, unless the reader has their own version of it. */
  adopt(note: Note): void {
    if (!this.find(note)) this.put(note);
  }

  put({ traceId, kind, id, spanId, text, quote, author, createdAt, updatedAt }: Note): void {
    this.db.run(
      `INSERT INTO notes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
       ON CONFLICT DO UPDATE SET text = ?5, quote = ?6, author = ?7, created_at = ?8, updated_at = ?9`,
      traceId,
      kind,
      id,
      ...[spanId, text, quote, author].map(storable),
      createdAt,
      updatedAt,
    );
  }

  /**
   * A quote from a stored run goes when that run's payloads do. One from a file or a backend, whose payloads are not ours to
   * remove, goes when it is as old as payloads may be.
   */
  expire(before: number): void {
    this.db.run(
      `UPDATE notes SET quote = ?1 WHERE quote != ?1 AND coalesce(
         (SELECT NOT holds_payloads OR notes.created_at <= coalesce(expired_at, -1) FROM traces WHERE traces.trace_id = notes.trace_id),
         created_at <= ?2)`,
      EXPIRED,
      before,
    );
  }
}

/** Read from the file, whether or not a server is running. It writes nothing. */
export function storedNotes(folder: string, traceIds: readonly string[]): Note[] {
  if (!existsSync(storePath(folder))) return [];
  const db = Database.read(folder);
  try {
    return new Notes(db).of(traceIds);
  } finally {
    db.close();
  }
}
