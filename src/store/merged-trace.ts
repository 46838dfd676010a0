import { OtlpWriter } from '../formats/otlp/writer';
import { append, groupBy } from '../json/collections';
import { mergeRecords } from '../trace/merge-records';
import type { Notice } from '../trace/notice';
import type { Span } from '../trace/span';
import { recordIdsIn, recordsIn, writtenSpanId } from './stored-batches';

function merged(records: Span[]): Span[] {
  // Log records whose span never came stay log records.
  return [...groupBy(records, ({ spanId }) => spanId).values()].flatMap((all) =>
    all.length === 1 || all.every(({ isFragment }) => isFragment) ? all : mergeRecords(all),
  );
}

/**
 * A stored trace as one OTLP/JSON document with each span once, in pieces. It reads the trace twice, first to learn how many
 * records each span has, so that it holds a span only until the last of them and needs little memory for a trace of any size.
 */
export async function* mergedTrace(pages: () => AsyncIterable<string>): AsyncGenerator<string> {
  const awaited = new Map<string, number>();
  for await (const page of pages())
    for (const { spanId } of recordIdsIn(page)) awaited.set(spanId, (awaited.get(spanId) ?? 0) + 1);

  const notices: Notice['type'][] = [];
  function readable(page: string): Span[] {
    try {
      return recordsIn(page);
    } catch {
      notices.push('unreadable-line');
      return [];
    }
  }

  const writer = new OtlpWriter();
  const held = new Map<string, Span[]>();
  for await (const page of pages()) {
    const complete: Span[] = [];
    for (const record of readable(page)) {
      const id = writtenSpanId(record);
      append(held, id, record);
      awaited.set(id, (awaited.get(id) ?? 0) - (record.isFragment ? record.events.length : 1));
      if (awaited.get(id)! > 0) continue;
      for (const each of held.get(id)!) complete.push(each);
      held.delete(id);
    }
    yield* writer.add(merged(complete));
  }
  yield* writer.add(merged([...held.values()].flat()));
  yield* writer.end({ notices });
}
