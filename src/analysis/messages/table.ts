import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import { inSlices, type Work } from '../work';
import type { Exchange, MessageRow } from './rows';
import { TableWriter } from './table-writer';

/** Every message of a run once, with who wrote it and which prompts held it. Whatever asks who saw what reads this. */
export interface MessageTable {
  /** In the order in which they were first written or given. */
  rows: readonly MessageRow[];
  /** In order of start. A span that only wraps others has none. */
  exchanges: readonly Exchange[];
  bySpan: ReadonlyMap<IndexIntoSpans, Exchange>;
  /** The run is a plain list of chat messages. */
  isChatLog: boolean;
}

const progressOf = perAnalysis((analysis): { table: MessageTable; work?: Work<void> } => {
  const writer = new TableWriter(analysis);
  return { table: writer.table, work: writer.write() };
});

/** The table, filled in steps. Several readers may wait for it at once, and each moves the same work on. */
export function* filledTable(analysis: Analysis): Work<MessageTable> {
  const progress = progressOf(analysis);
  while (progress.work && !progress.work.next().done) yield;
  // Even a finished generator holds on to the writer, with all its indexes.
  progress.work = undefined;
  return progress.table;
}

/** Reads all of a run's payloads, so it comes after the first paint. It works in slices that leave the thread free. */
export const messageTable = perAnalysis((analysis) => inSlices(filledTable(analysis)));

/** The table at once, for code that runs only after `messageTable` or `filledTable` has been waited for. */
export function tableOf(analysis: Analysis): MessageTable {
  const progress = progressOf(analysis);
  if (progress.work) for (const work = filledTable(analysis); !work.next().done;);
  return progress.table;
}

/** All that a model call could read: its recorded prompt, what the provider kept of earlier calls, or in a chat log all that came before. */
export function inputsOf({ rows, isChatLog }: MessageTable, exchange: Exchange): readonly MessageRow[] {
  if (isChatLog && exchange.kind === 'model')
    return rows.slice(0, exchange.wrote[0]?.index ?? (exchange.given.at(-1)?.index ?? -1) + 1);
  const pieces = [exchange.offered ? [exchange.offered] : [], exchange.given];
  for (let earlier = exchange.continues; earlier; earlier = earlier.continues) pieces.push(earlier.wrote, earlier.given);
  return pieces.reverse().flat();
}

/** A span's exchange. Of the spans that wrap one model call only one has an exchange, which stands for them all. */
export function exchangeAt(analysis: Analysis, span: IndexIntoSpans | undefined): Exchange | undefined {
  if (span === undefined) return undefined;
  const { bySpan } = tableOf(analysis);
  const { run, turns } = analysis;
  if (bySpan.has(span) || turns.kinds[span] !== 'model') return bySpan.get(span);
  const isCall = (other: IndexIntoSpans) => bySpan.get(other)?.kind === 'model' && turns.turnOf[other] === turns.turnOf[span];
  for (let inner = run.after[span]! - 1; inner > span; inner--) if (isCall(inner)) return bySpan.get(inner);
  for (let up = run.parent[span]!; up !== NO_SPAN && turns.turnOf[up] === turns.turnOf[span]; up = run.parent[up]!)
    if (isCall(up)) return bySpan.get(up);
  return undefined;
}
