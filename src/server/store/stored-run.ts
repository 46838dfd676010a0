import { existsSync } from 'node:fs';
import type { Download } from '../../sources/source';
import { normalId } from '../../trace/ids';
import { Records } from './records';
import { RunList } from './run-list';
import { openDatabase, Statements } from './schema';
import { storePath } from './store-path';

/** A stored run, with the others of `conversation`, read from the file whether or not a server is running. */
export function storedRun(folder: string, traceId: string, conversation?: string): Download | undefined {
  if (!existsSync(storePath(folder))) return undefined;
  const sql = new Statements(openDatabase(folder));
  try {
    const records = new Records(sql);
    const id = normalId(traceId) ?? '';
    if (records.runOf(id).length === 0) return undefined;
    const ids = new Set([id, ...(conversation === undefined ? [] : new RunList(sql).inConversation(conversation))]);
    const text = new Blob([...records.pages([...ids].flatMap((each) => records.runOf(each)))]);
    return { name: `Run ${id}`, open: async () => ({ body: text.stream(), size: text.size }) };
  } finally {
    sql.db.close();
  }
}
