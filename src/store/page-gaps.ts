import type { Database } from './database';

// SQLite overwrites a row where it lies when it is deleted. But when it rearranges a page, it leaves old copies of rows in the gap
// between the page's list of cells and their content. The layout is that of https://sqlite.org/fileformat.html#b_tree_pages.

const INDEX_INTERIOR = 2;
/** By a page's first byte. A table's interior pages hold only numbers. */
const HEADER_BYTES = new Map([
  [INDEX_INTERIOR, 12],
  [10, 8],
  [13, 8],
]);
/** An overflow page starts with a page's number. In a larger file, that could be taken for one of these types. */
const MAX_PAGES = INDEX_INTERIOR * 2 ** 24 - 1;
/** The page at this place in the file is used for locks, and is never read. */
const LOCK_BYTE = 2 ** 30;
const STEP_MS = 20;

/** The part of a page of rows that is not in use. Any other page has none. */
function gapOf(page: Buffer, number: number): Buffer | undefined {
  const header = HEADER_BYTES.get(page[0]!);
  // A map of pointers may start with the same byte. Maps lie at even distances, or one page later to avoid the locks.
  const mayBeMap = page[0] === INDEX_INTERIOR && (number - 2) % (Math.floor(page.length / 5) + 1) <= 1;
  return header && !mayBeMap ? page.subarray(header + 2 * page.readUInt16BE(3), page.readUInt16BE(5)) : undefined;
}

/** Goes through the file in short steps after text has been removed, and clears the gaps of its pages. */
export class PageGaps {
  private isAsked = false;
  private next: number | undefined;

  constructor(private readonly db: Database) {}

  /** A pass that is under way is finished first, so that frequent removals do not keep it from the file's end. */
  ask(): void {
    this.isAsked = true;
  }

  get isDue(): boolean {
    return this.isAsked || this.next !== undefined;
  }

  /** Says whether it wrote anything. */
  step(): boolean {
    const { db } = this;
    if (this.next === undefined) [this.next, this.isAsked] = [2, false];
    let [number, hasWritten] = [this.next, false];
    this.next = db.transaction(() => {
      const [count, size] = [db.value<number>('PRAGMA page_count')!, db.value<number>('PRAGMA page_size')!];
      const zeros = Buffer.alloc(size);
      for (const deadline = performance.now() + STEP_MS; number <= count && count <= MAX_PAGES; number++) {
        if (performance.now() > deadline) return number;
        if (number === LOCK_BYTE / size + 1) continue;
        const [data] = db.rows<[ArrayBuffer]>('SELECT data FROM sqlite_dbpage WHERE pgno = ?', number)[0]!;
        const page = Buffer.from(data);
        const gap = gapOf(page, number);
        if (!gap || gap.equals(zeros.subarray(0, gap.length))) continue;
        gap.fill(0);
        db.run('UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?', page, number);
        hasWritten = true;
      }
      return undefined;
    });
    return hasWritten;
  }
}
