import { hash } from 'node:crypto';
import { createReadStream, unwatchFile, watchFile } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { IDLE_HEADER, NEXT_HEADER } from '../sources/changes';
import type { Download } from '../sources/source';
import type { ChangeFeed } from './change-feed';
import { GIVEN_ROUTE, givenAt } from './given-files';

const HEAD_BYTES = 4096;
const CHUNK_BYTES = 1 << 20;
/** Polling works on every file system, mounted ones included. With many files it slows down to spare the disk. */
const pollMs = (files: number) => Math.max(200, files * 2);

const bytesAt = async (file: FileHandle, start: number, end: number) =>
  (await file.read(Buffer.alloc(end - start), 0, end - start, start)).buffer;

/** Names the first `size` bytes of a file, so that a file written anew can be told from one that has grown. */
const cursorOf = async (file: FileHandle, size: number) =>
  `${size}-${hash('sha256', await bytesAt(file, 0, Math.min(size, HEAD_BYTES))).slice(0, 16)}`;

/** Where the last line that opens a JSON object begins, before `end` and at most `reach` bytes back. 0 if there is none. */
async function lastDocumentStart(file: FileHandle, end: number, reach = Infinity): Promise<number> {
  for (let to = end; to > 1 && end - to < reach; to -= CHUNK_BYTES - 1) {
    const from = Math.max(0, to - CHUNK_BYTES);
    const at = (await bytesAt(file, from, to)).lastIndexOf('\n{');
    if (at >= 0) return from + at + 1;
  }
  return 0;
}

/** The bytes to send to a page that has seen `cursor`, and how long the file has been unchanged. */
async function stretchOf(file: FileHandle, cursor: string | undefined) {
  const { size, mtimeMs } = await file.stat();
  const head = await bytesAt(file, 0, Math.min(size, HEAD_BYTES));
  const seen = parseInt(cursor ?? '', 10);
  const hasOnlyGrown = seen <= size && cursor === (await cursorOf(file, seen));
  const isJson = /^\W*\{/.test(head.toString('latin1', 0, 16)) && !head.includes(0);
  // The last document that was sent may have been unfinished, so it is sent again.
  const start = hasOnlyGrown && seen === size ? size : hasOnlyGrown && isJson ? await lastDocumentStart(file, seen) : 0;
  const lastStart = isJson ? await lastDocumentStart(file, size, CHUNK_BYTES) : 0;
  // A half-written last line is held back while the writer is at work. A file that was left so gets its notice.
  const isHalfWritten =
    cursor !== undefined &&
    lastStart > 0 &&
    !/\}\s*$/.test((await bytesAt(file, Math.max(lastStart, size - 8), size)).toString());
  // A file that is one document was written whole, however recently.
  const idleMs = lastStart > 0 ? Math.max(0, Date.now() - mtimeMs) : Number.MAX_SAFE_INTEGER;
  return { start, end: Math.max(start, isHalfWritten ? lastStart : size), next: await cursorOf(file, size), idleMs };
}

/** Serves the local files named on the command line, and then whatever is added to them. */
export function followedFiles(inputs: readonly Download[], feed: ChangeFeed): { routes: Hono; close(): void } {
  const watched = new Map<string, string>();
  const routes = new Hono().get(GIVEN_ROUTE, async (context, next) => {
    const address = new URL(context.req.url).pathname;
    const path = givenAt(inputs, context.req.param())?.path;
    // Whatever is no local file, or cannot be opened, is answered by the general route.
    const file = path && (await open(path).catch(() => undefined));
    if (!file) return next();
    if (!watched.has(address))
      watchFile(path, { interval: pollMs(inputs.length), persistent: false }, () => feed.announce([address]));
    watched.set(address, path);

    const { start, end, next: cursor, idleMs } = await stretchOf(file, context.req.query('seen'));
    const headers = {
      'content-type': 'application/octet-stream',
      'cache-control': 'no-store',
      'content-length': String(end - start),
      [NEXT_HEADER]: `seen=${cursor}`,
      [IDLE_HEADER]: idleMs.toFixed(0),
    };
    if (start === end) return file.close().then(() => new Response('', { headers }));
    const bytes = createReadStream('', { fd: file, start, end: end - 1, highWaterMark: CHUNK_BYTES });
    return new Response(Readable.toWeb(bytes, { strategy: { highWaterMark: 4 } }) as ReadableStream, { headers });
  });
  return { routes, close: () => watched.forEach((path) => unwatchFile(path)) };
}
