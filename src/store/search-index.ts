import { hash } from 'node:crypto';
import type { Database } from './database';
import { blobText, compressed } from './packs';
import { sha256 } from './records';
import type { RunTexts } from './run-texts';

// A run's distinct texts and its attributes are cut into pieces, and each piece is one document of SQLite's full-text index.
// The index holds only words. To remove a piece it must be told the same words again, so `documentOf` is stored data.

type Entry = [label: string, text: string];

export interface Piece {
  isAttributes: boolean;
  digest: string;
  /** Its entries, compressed. */
  body: Uint8Array;
}

/** Small enough to be read for an excerpt, and to be written again each time that its run grows. */
const PIECE_CHARACTERS = 32_000;
/** A text that is longer than a piece is cut into parts that overlap by this much. */
const OVERLAP = 500;
/** A piece's id is its run's times this, plus a number of its own. So a match names its run without a look-up. */
const PIECES_PER_RUN = 65_536;
const STATE = { indexed: 0, waiting: 1, removed: 2 };
/** How much is added or removed in one step. To remove a word takes several times as long as to add it. */
const STEP_CHARACTERS = { waiting: 400_000, removed: 50_000 };

/** Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Chinese and Japanese. And Korean, whose words take endings. */
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]|[\ud840-\ud8bf][\udc00-\udfff]/g;
const spaced = (text: string) => text.replaceAll('\0', ' ').replace(UNSPACED, ' $& ');

/** One word for a key and its value. It starts with a character for private use, so that no search for text comes across it. */
const attributeWord = ([key, value]: Entry) => `\ue000${hash('sha256', `${key}\0${value}`).slice(0, 14)}`;

const documentOf = (entries: Entry[], isAttributes: boolean) =>
  isAttributes ? entries.map(attributeWord).join(' ') : spaced(entries.map(([, text]) => text).join('\n'));

const entriesIn = (body: ArrayBuffer): Entry[] => {
  try {
    return JSON.parse(blobText(body)) as Entry[];
  } catch {
    // A damaged piece must not hold up the others.
    return [];
  }
};

function* cut(entries: readonly Entry[]): Generator<Entry[]> {
  let [piece, size]: [Entry[], number] = [[], 0];
  for (const [label, text] of entries) {
    for (let at = 0; at === 0 || at + OVERLAP < text.length; at += PIECE_CHARACTERS - OVERLAP) {
      const part = text.slice(at, at + PIECE_CHARACTERS);
      piece.push([label, part]);
      if ((size += label.length + part.length) < PIECE_CHARACTERS) continue;
      yield piece;
      [piece, size] = [[], 0];
    }
  }
  if (piece.length > 0) yield piece;
}

export function piecesOf({ texts, attributes }: RunTexts): Piece[] {
  const pieceOf = (entries: Entry[], isAttributes: boolean): Piece => {
    const bytes = Buffer.from(JSON.stringify(entries));
    return { isAttributes, digest: sha256(bytes).slice(0, 16), body: compressed(bytes) };
  };
  return [...[...cut(texts)].map((each) => pieceOf(each, false)), ...[...cut(attributes)].map((each) => pieceOf(each, true))];
}

export const runOfPiece = (piece: number): number => Math.floor(piece / PIECES_PER_RUN);
const OF_RUN = `id BETWEEN ?1 * ${PIECES_PER_RUN} AND (?1 + 1) * ${PIECES_PER_RUN} - 1`;

/**
 * A piece is first only stored or marked as removed, which is quick and takes little room. `step` then brings the index into
 * line. Writes must run in a transaction.
 */
export class SearchIndex {
  constructor(private readonly db: Database) {}

  /** Makes these the run's pieces. Those that it has already stay as they are. */
  replace(run: number, pieces: readonly Piece[]): void {
    const { db } = this;
    const missing = new Map(pieces.map((piece) => [piece.digest, piece]));
    const taken = new Set<number>();
    for (const [id, digest, state] of db.rows<[number, string, number]>(
      `SELECT id, digest, state FROM pieces WHERE ${OF_RUN}`,
      run,
    )) {
      taken.add(id);
      if (state === STATE.removed || missing.delete(digest)) continue;
      if (state === STATE.waiting) db.run('DELETE FROM pieces WHERE id = ?', id);
      else db.run('UPDATE pieces SET state = ? WHERE id = ?', STATE.removed, id);
    }
    let id = run * PIECES_PER_RUN;
    for (const { isAttributes, digest, body } of missing.values()) {
      while (taken.has(id)) id++;
      if (runOfPiece(id) > run) return;
      db.run('INSERT INTO pieces VALUES (?, ?, ?, ?, ?)', id++, STATE.waiting, Number(isAttributes), digest, Buffer.from(body));
    }
  }

  /** Removes some of a run's pieces, or all, and says whether there were any. */
  remove(run: number, limit = -1): boolean {
    const some = `id IN (SELECT id FROM pieces WHERE ${OF_RUN} AND state = ?2 LIMIT ?3)`;
    const dropped = this.db.run(`DELETE FROM pieces WHERE ${some}`, run, STATE.waiting, limit);
    return dropped + this.db.run(`UPDATE pieces SET state = ${STATE.removed} WHERE ${some}`, run, STATE.indexed, limit) > 0;
  }

  private next(state: keyof typeof STEP_CHARACTERS, after = -1) {
    const sql = 'SELECT id, is_attributes, body FROM pieces WHERE state AND state = ? AND id > ? ORDER BY id LIMIT 1';
    return this.db.rows<[number, number, ArrayBuffer]>(sql, STATE[state], after)[0];
  }

  has(state: keyof typeof STEP_CHARACTERS): boolean {
    return this.next(state) !== undefined;
  }

  /** Adds some waiting pieces to the index, or overwrites the words of some removed ones. */
  step(state: keyof typeof STEP_CHARACTERS): void {
    const { db } = this;
    for (let row, size = 0; size < STEP_CHARACTERS[state] && (row = this.next(state, row?.[0]));) {
      const [id, isAttributes, body] = row;
      const words = documentOf(entriesIn(body), isAttributes === 1);
      size += words.length;
      if (state === 'waiting') {
        db.run('INSERT INTO search (rowid, words) VALUES (CAST(? AS INTEGER), ?)', id, words);
        db.run('UPDATE pieces SET state = ? WHERE id = ?', STATE.indexed, id);
      } else {
        db.run("INSERT INTO search (search, rowid, words) VALUES ('delete', CAST(? AS INTEGER), ?)", id, words);
        db.run('DELETE FROM pieces WHERE id = ?', id);
      }
    }
  }

  /** How many runs have pieces that are not in the index yet. */
  countWaiting(): number {
    return this.db.value<number>(
      `SELECT count(DISTINCT id / ${PIECES_PER_RUN}) FROM pieces WHERE state AND state = ?`,
      STATE.waiting,
    )!;
  }

  private matching(expression: string): number[] {
    const idsOf = (sql: string, ...parameters: unknown[]) => JSON.parse(this.db.value<string>(sql, ...parameters)!) as number[];
    const removed = new Set(idsOf('SELECT json_group_array(id) FROM pieces WHERE state AND state = ?', STATE.removed));
    const found = idsOf('SELECT json_group_array(rowid) FROM search(?)', expression);
    return removed.size > 0 ? found.filter((id) => !removed.has(id)) : found;
  }

  /** The pieces that have the text's words in a row, of which the last may go on, in order. Between quotes, nothing is syntax. */
  withWords(text: string): number[] {
    // One letter starts a tenth of all words.
    return this.matching(`"${spaced(text).replaceAll('"', ' ')}"${text.length > 1 ? ' *' : ''}`);
  }

  withAttribute(attribute: Entry): number[] {
    return this.matching(`"${attributeWord(attribute)}"`);
  }

  entriesOf(piece: number): Entry[] {
    return this.db.rows<[ArrayBuffer]>('SELECT body FROM pieces WHERE id = ?', piece).flatMap(([body]) => entriesIn(body));
  }

  /** Those of the runs that were stored last. */
  attributeKeys(pieces: number): Set<string> {
    const sql = 'SELECT body FROM pieces WHERE is_attributes AND state != ? ORDER BY id DESC LIMIT ?';
    return new Set(
      this.db.rows<[ArrayBuffer]>(sql, STATE.removed, pieces).flatMap(([body]) => entriesIn(body).map(([key]) => key)),
    );
  }
}
