import { InputError } from '../../trace/input-error';
import type { Notice } from '../../trace/notice';
import { plural } from '../../trace/wording';
import type { ListedRun, RunPage } from '../source';
import type { ListQuery } from './adapter';
import { isAbsent } from './failures';

interface Page<Item> {
  items: Item[];
  next?: string | null;
}

type GetPage<Item> = (cursor: string | undefined) => Promise<Page<Item>>;

async function* pages<Item>(getPage: GetPage<Item>): AsyncGenerator<Item[]> {
  const seen = new Set<string>();
  for (let cursor: string | undefined; ; seen.add(cursor)) {
    const { items, next } = await getPage(cursor);
    yield items;
    if (!next) return;
    if (seen.has(next)) throw new InputError('The backend gave the same page twice.', 'Try again.');
    cursor = next;
  }
}

export async function everyItem<Item>(getPage: GetPage<Item>): Promise<Item[]> {
  const all: Item[][] = [];
  for await (const items of pages(getPage)) all.push(items);
  return all.flat();
}

/** The pages of a run, one JSON document after another. If a later page fails, what came is kept and marked as partial. */
export async function* everyDocument(note: (notice: Notice) => void, getPage: GetPage<string>): AsyncGenerator<Uint8Array> {
  let count = 0;
  try {
    for await (const documents of pages(getPage)) {
      count += documents.length;
      for (const text of documents) yield new TextEncoder().encode(`${text}\n`);
    }
  } catch (error) {
    if (count === 0 || !(error instanceof InputError)) throw error;
    const message = `This is only part of the run: spans are missing after ${plural(count, 'page')}. ${error.message}`;
    note({ type: 'partial-trace', spanIds: [], message });
  }
}

/** The pages of a run's scores. A run is worth showing without them, and a server that is too old to have the route has none. */
export async function* scoreDocuments(note: (notice: Notice) => void, getPage: GetPage<string>): AsyncGenerator<Uint8Array> {
  try {
    for await (const documents of pages(getPage)) for (const text of documents) yield new TextEncoder().encode(`\n${text}\n`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!isAbsent(error)) note({ type: 'missing-scores', spanIds: [], message: `Scores may be missing. ${error.failure.cause}` });
  }
}

/**
 * Paging for a search that has only a limit. Its order is not defined, so a cursor in time would skip runs.
 * Instead each page asks for twice as many as have been seen, and leaves those out.
 */
export async function widening(query: ListQuery, search: (limit: number) => Promise<ListedRun[]>): Promise<RunPage> {
  const [limit, ...before] = query.cursor ? (JSON.parse(query.cursor) as [number, ...string[]]) : [query.limit];
  const found = await search(limit);
  const seen = new Set<string>(before);
  const runs = found.filter(({ id }) => !seen.has(id) && seen.add(id));
  return { runs, cursor: found.length >= limit && runs.length > 0 ? JSON.stringify([limit * 2, ...seen]) : undefined };
}
