import { existsSync } from 'node:fs';
import { ReadableStream as NodeStream } from 'node:stream/web';
import type { Download } from '../sources/source';
import { normalId } from '../trace/ids';
import { Database } from './database';
import { storePath } from './disk';
import { lastChangeOf, Records } from './records';
import { runsInConversation } from './run-list';

/** A stored run, with the others of `conversation`, read from the file whether or not a server is running. It writes nothing. */
export function storedRun(folder: string, traceId: string, conversation?: string): Download | undefined {
  if (!existsSync(storePath(folder))) return undefined;
  const db = Database.read(folder);
  const records = new Records(db);
  const id = normalId(traceId) ?? '';
  if (db.version === 0 || records.runOf(id).length === 0) return undefined;
  const ids = [id, ...(conversation === undefined ? [] : runsInConversation(db, conversation))];
  const stored = ids.flatMap((each) => records.runOf(each));
  const traces = [...new Set(stored.map((trace) => trace.id))];
  const idleMs = Date.now() - lastChangeOf(stored);
  function* lines() {
    for (const trace of traces) for (const { text } of records.batches(trace)) yield Buffer.from(`${text}\n`);
  }
  const size = traces.reduce((bytes, trace) => bytes + records.bytesOf(trace), 0);
  return { name: `Run ${id}`, open: async () => ({ body: NodeStream.from(lines()) as ReadableStream, size, idleMs }) };
}
