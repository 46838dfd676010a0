import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Database } from './database';

// A pack is some batches of one trace, one after another, compressed together. Brotli's window covers the whole pack, so text
// that was resent, in whatever shape, is written once and then referred to. This is stored data: a change needs a migration.

/** Compression is a large part of ingest. The higher quality takes twice as long, and is needed to find a repeat that lies far back. */
const qualityFor = (bytes: number) => (bytes < 2 ** 20 ? 2 : 4);
/** Brotli's largest window. */
export const PACK_BYTES = 2 ** constants.BROTLI_MAX_WINDOW_BITS;
/** With this many records in a pack, their history is under a hundredth of what they sent, and more would gain little. */
const PACK_RECORDS = 128;
/** Stands in for a batch that cannot be unpacked. No reader accepts it. */
const DAMAGED = '{"resourceSpans":[{';

export function compressed(bytes: Uint8Array): Buffer {
  const windowBits = Math.max(16, Math.min(constants.BROTLI_MAX_WINDOW_BITS, Math.ceil(Math.log2(bytes.length + 16))));
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: qualityFor(bytes.length),
    [constants.BROTLI_PARAM_LGWIN]: windowBits,
    [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length,
  };
  return brotliCompressSync(bytes, { params });
}

/** A value that is stored compressed. */
export const toBlob = (value: unknown): Buffer => compressed(Buffer.from(JSON.stringify(value)));
export const blobText = (blob: ArrayBuffer): string => brotliDecompressSync(blob).toString();

/** One batch in a pack. */
export interface Part {
  id: number;
  bytes: Buffer;
}

export interface Pack {
  /** The id of its last batch. */
  last: number;
  records: number;
  parts: Part[];
  isDamaged: boolean;
}

/** A trace's packs never overlap. Writes must run in a transaction. */
export class Packs {
  constructor(private readonly db: Database) {}

  /** The pack that holds the trace's first batch after this one. */
  after(trace: number, batch: number): Pack | undefined {
    const [row] = this.db.rows<[number, number, number, string, ArrayBuffer]>(
      'SELECT last, records, size, parts, body FROM packs WHERE trace = ? AND last > ? ORDER BY last LIMIT 1',
      trace,
      batch,
    );
    if (!row) return undefined;
    const [last, records, size, listed, body] = row;
    const sizes = JSON.parse(listed) as [id: number, size: number][];
    try {
      const whole = brotliDecompressSync(body, { chunkSize: size + constants.Z_MIN_CHUNK });
      let at = 0;
      const parts = sizes.map(([id, length]) => ({ id, bytes: whole.subarray(at, (at += length)) }));
      return { last, records, parts, isDamaged: false };
    } catch {
      return { last, records, parts: sizes.map(([id]) => ({ id, bytes: Buffer.from(DAMAGED) })), isDamaged: true };
    }
  }

  insert(trace: number, parts: readonly Part[], records = PACK_RECORDS): void {
    if (parts.length === 0) return;
    const whole = parts.length === 1 ? parts[0]!.bytes : Buffer.concat(parts.map(({ bytes }) => bytes));
    const sizes = JSON.stringify(parts.map(({ id, bytes }) => [id, bytes.length]));
    const { id: last } = parts.at(-1)!;
    this.db.run('INSERT INTO packs VALUES (?, ?, ?, ?, ?, ?)', trace, last, records, whole.length, sizes, compressed(whole));
  }

  private remove(trace: number, { last }: Pack): void {
    this.db.run('DELETE FROM packs WHERE trace = ? AND last = ?', trace, last);
  }

  replace(trace: number, pack: Pack, parts: readonly Part[]): void {
    this.remove(trace, pack);
    this.insert(trace, parts, pack.records);
  }

  /**
   * Adds a trace's newest batch. It takes in the packs before it that are less than twice as large, as a carry does in a binary
   * counter, so a trace has few unfinished packs and no batch is compressed more than a few times.
   */
  append(trace: number, part: Part, count: number): void {
    let [parts, records, size] = [[part], count, part.bytes.length];
    while (records < PACK_RECORDS) {
      const [before] = this.db.rows<[last: number, records: number, size: number]>(
        'SELECT last, records, size FROM packs WHERE trace = ? ORDER BY last DESC LIMIT 1',
        trace,
      );
      if (!before || before[1] >= Math.min(PACK_RECORDS, 2 * records) || size + before[2] > PACK_BYTES) break;
      const pack = this.after(trace, before[0] - 1)!;
      if (pack.isDamaged) break;
      this.remove(trace, pack);
      [parts, records, size] = [[...pack.parts, ...parts], records + pack.records, size + before[2]];
    }
    this.insert(trace, parts, records);
  }

  /** Unpacked. */
  bytesOf(trace: number): number {
    return this.db.value<number>('SELECT total(size) FROM packs WHERE trace = ?', trace)!;
  }
}
