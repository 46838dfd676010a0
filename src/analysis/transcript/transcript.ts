import type { IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import type { MessageRow } from '../messages/rows';
import { filledTable, type MessageTable } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import { inSlices, type Work } from '../work';
import { groupsOf, type Causes } from './branches';
import { entryOf, type Entry } from './entries';
import { pastesInValue } from './folding';
import { Pastes } from './pastes';
import type { Scope } from './scopes';
import { stepsOf, type Step, type Steps } from './steps';

/** A run as one conversation. It points into the table of messages, and copies no text. */
export interface Transcript {
  table: MessageTable;
  /** In reading order. A run that records no message has none. */
  entries: Entry[];
  pastes: Pastes;
}

/** How many scopes lie between a message's writer and its reader at most, and how much of a prompt is searched for its sources. */
const [CLIMB, SEARCHED] = [8, 20_000];
const LAST_INSIDE = 4;

function causesIn(analysis: Analysis, scope: Scope, { byScope, around }: Steps, pastes: Pastes): Causes {
  const [bySpan, byInside] = [new Map<IndexIntoSpans, Step>(), new Map<Scope, Step>()];
  for (const step of byScope.get(scope)!) {
    if (step.exchange) bySpan.set(step.span, step);
    if (step.inside) byInside.set(step.inside, step);
  }
  function writerOf({ span, isOutput }: MessageRow): Step | undefined {
    if (!isOutput) return undefined;
    let step = bySpan.get(span);
    for (let inner = around[span], climbed = 0; inner && !step && climbed < CLIMB; inner = inner.outer, climbed++)
      step = byInside.get(inner);
    return step;
  }
  const sourcesOf = (row: MessageRow, span: IndexIntoSpans) =>
    row.span === span && row.author === 'program'
      ? pastesInValue(pastes, row.text.slice(0, SEARCHED), row.index).map(({ source }) => source)
      : [row];
  return {
    read: ({ exchange, span }) =>
      exchange?.given.flatMap((row) => sourcesOf(row, span).flatMap((one) => writerOf(one) ?? [])) ?? [],
    senders: ({ turn, inside }) =>
      turn && !inside
        ? timelineOf(analysis)
            .handoffsTo(turn)
            .flatMap(({ sender }) => sender ?? [])
        : [],
  };
}

function* write(analysis: Analysis): Work<Transcript> {
  const table = yield* filledTable(analysis);
  const [entries, pastes]: [Entry[], Pastes] = [[], new Pastes()];
  if (table.rows.length === 0) return { table, entries, pastes };
  yield* pastes.add(table.rows);
  const steps = yield* stepsOf(analysis, table);
  const written: MessageRow[] = [];

  // A stack, and not recursion, since calls may nest to any depth.
  const pending: [Entry | Scope, depth: number][] = [[steps.root, 0]];
  const writtenBefore = new Map<IndexIntoSpans, number>();
  while (pending.length > 0) {
    yield;
    const [next, depth] = pending.pop()!;
    if ('kind' in next) {
      const lastInside =
        next.kind === 'return' ? written.slice(Math.max(writtenBefore.get(next.span)!, written.length - LAST_INSIDE)) : undefined;
      const rowsBefore = next.items.reduce(
        (most, { row, use }) => (use === 'repeat' ? most : Math.max(most, row.index + 1)),
        entries.at(-1)?.rowsBefore ?? 0,
      );
      entries.push({ ...next, depth, lastInside, rowsBefore });
      for (const { row, isReference } of next.items) if (row.isOutput && !isReference) written.push(row);
      if (next.kind === 'tool') writtenBefore.set(next.span, written.length);
      continue;
    }
    const inOrder: typeof pending = [];
    const { run } = analysis;
    for (const group of groupsOf(steps.byScope.get(next)!, causesIn(analysis, next, steps, pastes), run.end > run.start)) {
      const at = group.length > 1 ? depth + 1 : depth;
      group.forEach((branch, number) => {
        if (group.length > 1) inOrder.push([{ ...entryOf('branch', branch[0]!.span), branch: [number + 1, group.length] }, at]);
        for (const { entries: own, inside, closing } of branch) {
          for (const entry of own) inOrder.push([entry, at]);
          if (inside) inOrder.push([inside, at + 1]);
          if (closing) inOrder.push([closing, at]);
        }
      });
    }
    for (const each of inOrder.reverse()) pending.push(each);
  }
  return { table, entries, pastes };
}

/** Reads all of a run's payloads, in slices that leave the thread free. */
export const transcriptOf = perAnalysis((analysis) => inSlices(write(analysis)));
