import type { IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import type { MessageRow } from '../messages/rows';
import { filledTable, type MessageTable } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';
import { inSlices, type Work } from '../work';
import { groupsOf, type Causes, type Group } from './branches';
import { entryOf, type Entry, type Item } from './entries';
import { Folding } from './folding';
import type { Scope } from './scopes';
import { stepsOf, type Step, type Steps } from './steps';

/** A run as one conversation. It points into the table of messages, and copies no text. */
export interface Transcript {
  table: MessageTable;
  /** In reading order. A run that records no message has none. */
  entries: Entry[];
  folding: Folding;
}

/** How many scopes lie between a message's writer and its reader at most, and how much of a prompt is searched for its sources. */
const [CLIMB, SEARCHED] = [8, 20_000];
const LAST_INSIDE = 4;

function causesIn(analysis: Analysis, scope: Scope, { byScope, around }: Steps, folding: Folding): Causes {
  const [bySpan, byInside] = [new Map<IndexIntoSpans, Step>(), new Map<Scope, Step>()];
  for (const step of byScope.get(scope) ?? []) {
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
      ? folding.inText(row.text.slice(0, SEARCHED), row.index).map(({ source }) => source)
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

type Placed = [Entry | Scope, depth: number];

/** A turn that goes on with one branch was not handed anything by the others, though the order of a graph's steps suggests it. */
function inBranch(entry: Entry, isElsewhere: (turn: Turn | undefined) => boolean): Entry {
  const handoffs = entry.handoffs?.filter(({ evidence, sender }) => evidence === 'recorded' || !isElsewhere(sender));
  return handoffs?.length ? { ...entry, handoffs } : entry;
}

function contentsOf(all: Group, outerDepth: number): Placed[] {
  const group = all.filter((branch) => branch.some(({ entries, inside }) => entries.length > 0 || inside));
  const isParallel = group.length > 1;
  const depth = isParallel ? outerDepth + 1 : outerDepth;
  const branchOf = new Map(isParallel ? group.flatMap((branch) => branch.map(({ turn }) => [turn, branch] as const)) : []);
  return group.flatMap((branch, at) => {
    const placed: Placed[] = isParallel
      ? [[{ ...entryOf('branch', branch[0]!.span), branch: [at + 1, group.length] }, depth]]
      : [];
    for (const { entries, inside, closing } of branch) {
      for (const entry of entries) placed.push([inBranch(entry, (turn) => (branchOf.get(turn) ?? branch) !== branch), depth]);
      // A branch that is only a delegate's turn is indented once.
      if (inside) placed.push([inside, isParallel && branch.length === 1 && inside.turn ? depth : depth + 1]);
      if (closing) placed.push([closing, depth]);
    }
    return placed;
  });
}

/** Instructions stand with the first call that the reader meets, which among branches need not be the first to start. */
function withInstructions({ kind, span, items }: Entry, { bySpan }: MessageTable, shown: Set<MessageRow>): Item[] {
  const first = kind === 'agent' ? bySpan.get(span)?.given[0] : undefined;
  const isMissing = first?.role === 'system' && first.part.type === 'text' && !first.isOutput && first.span !== span;
  const all: Item[] = isMissing ? [{ row: first, use: 'instructions' }, ...items] : items;
  return all.filter(({ row, use }) => use !== 'instructions' || (!shown.has(row) && shown.add(row)));
}

function* write(analysis: Analysis): Work<Transcript> {
  const { run } = analysis;
  const table = yield* filledTable(analysis);
  const [entries, folding]: [Entry[], Folding] = [[], new Folding(analysis)];
  if (table.rows.length === 0) return { table, entries, folding };
  yield* folding.read(table.rows);
  const steps = yield* stepsOf(analysis, table);
  const written: MessageRow[] = [];
  const instructed = new Set<MessageRow>();

  // A stack, and not recursion, since calls may nest to any depth.
  const pending: Placed[] = [[steps.root, 0]];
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
      entries.push({ ...next, items: withInstructions(next, table, instructed), depth, lastInside, rowsBefore });
      for (const { row, isReference } of next.items) if (row.isOutput && !isReference) written.push(row);
      if (next.kind === 'tool') writtenBefore.set(next.span, written.length);
      continue;
    }
    const own = steps.byScope.get(next) ?? [];
    // Without times, nothing is known to have run side by side.
    const groups = run.end > run.start ? groupsOf(own, causesIn(analysis, next, steps, folding)) : [[own]];
    for (const placed of groups.flatMap((group) => contentsOf(group, depth)).reverse()) pending.push(placed);
  }
  return { table, entries, folding };
}

/** Reads all of a run's payloads, in slices that leave the thread free. */
export const transcriptOf = perAnalysis((analysis) => inSlices(write(analysis)));
