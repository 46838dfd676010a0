import { createSpan, type Span } from './span';
import type { TraceLog } from './span-log';

/** A position in `SpanTree.spans` and in every column beside it. It holds for one snapshot only. */
export type IndexIntoSpans = number;
export const NO_SPAN: IndexIntoSpans = -1;

/**
 * The spans of a run in the order that the waterfall shows: parents before children, siblings by
 * start. So the subtree of span `i` is the range `[i, after[i])`, a forward loop visits parents first
 * and a backward loop children first, and nothing needs to recurse.
 */
export interface SpanTree {
  spans: readonly Span[];
  parent: Int32Array;
  after: Int32Array;
  depth: Int32Array;
  /** Spans whose recorded parent was ignored because it closed a cycle. */
  cycleBreaks: IndexIntoSpans[];
  /** Finds a span or a placeholder. Without a trace id, it looks in each of the run's traces. */
  find(spanId: string, traceId?: string): IndexIntoSpans;
}

/** Builds the tree, repairing what it must: no span is left out. */
export function buildTree(traces: readonly TraceLog[]): SpanTree {
  const { spans, parent, positionOf } = linkParents(traces);
  const compare = (a: number, b: number) => byStart(spans[a]!, spans[b]!);
  const breaks = breakCycles(parent, compare);
  const order = preorder(parent, compare);

  const count = spans.length;
  const indexAt = new Int32Array(count);
  for (let index = 0; index < count; index++) indexAt[order[index]!] = index;
  const tree = {
    spans: spans.map((_, index) => spans[order[index]!]!),
    parent: order.map((position) => indexAt[parent[position]!] ?? NO_SPAN),
    after: order.map((_, index) => index + 1),
    depth: new Int32Array(count),
    cycleBreaks: breaks.map((position) => indexAt[position]!).sort((a, b) => a - b),
    find: (spanId: string, traceId?: string) => indexAt[positionOf(spanId, traceId)] ?? NO_SPAN,
  };
  for (let index = 0; index < count; index++) {
    const above = tree.parent[index]!;
    if (above !== NO_SPAN) tree.depth[index] = tree.depth[above]! + 1;
  }
  for (let index = count - 1; index >= 0; index--) {
    const above = tree.parent[index]!;
    if (above !== NO_SPAN && tree.after[index]! > tree.after[above]!) tree.after[above] = tree.after[index]!;
  }
  return tree;
}

export function childrenOf(tree: Pick<SpanTree, 'after'>, index: IndexIntoSpans): IndexIntoSpans[] {
  const children = [];
  const end = index === NO_SPAN ? tree.after.length : tree.after[index]!;
  for (let child = index + 1; child < end; child = tree.after[child]!) children.push(child);
  return children;
}

/** Whether `index` is `top` or lies below it. */
export const isWithin = (tree: Pick<SpanTree, 'after'>, top: IndexIntoSpans, index: IndexIntoSpans): boolean =>
  index >= top && index < tree.after[top]!;

/** A total order that does not depend on the order of the input. */
export function byStart(a: Span, b: Span): number {
  return (
    (a.start || 0) - (b.start || 0) ||
    a.startNanos - b.startNanos ||
    a.sequence - b.sequence ||
    (a.end || Infinity) - (b.end || Infinity) ||
    (a.spanId === b.spanId ? (a.traceId < b.traceId ? -1 : 1) : a.spanId < b.spanId ? -1 : 1)
  );
}

/** Lists the spans, with a placeholder for each missing parent that covers its children's time. */
function linkParents(traces: readonly TraceLog[]) {
  const spans: Span[] = [];
  const parent: number[] = [];
  const finders = new Map<string, (spanId: string) => number | undefined>();
  for (const trace of traces) {
    const base = spans.length;
    const recorded = trace.spans;
    const count = recorded.length;
    const placeholders = new Map<string, number>();
    const find = (spanId: string) => {
      const position = trace.ids.positionOf(spanId);
      return position >= 0 && position < count ? base + position : placeholders.get(spanId);
    };
    finders.set(trace.traceId, find);
    for (const span of recorded) spans.push(span);
    for (const { parentId, start, end } of recorded) {
      let position = parentId === undefined ? NO_SPAN : find(parentId);
      // Datadog and many home-made logs write 0 for no parent. Others number their first span so.
      if (parentId === '0') position ??= NO_SPAN;
      if (position === undefined) {
        position = spans.push(createSpan(trace.traceId, parentId!, 'Missing parent')) - 1;
        placeholders.set(parentId!, position);
      }
      if (position >= base + count) {
        const placeholder = spans[position]!;
        if (start < placeholder.start || Number.isNaN(placeholder.start)) placeholder.start = start;
        if (end > placeholder.end || Number.isNaN(placeholder.end)) placeholder.end = end;
      }
      parent.push(position);
    }
    while (parent.length < spans.length) parent.push(NO_SPAN);
  }
  const positionOf = (spanId: string, traceId?: string): number => {
    if (traceId !== undefined) return finders.get(traceId)?.(spanId) ?? NO_SPAN;
    for (const find of finders.values()) {
      const position = find(spanId);
      if (position !== undefined) return position;
    }
    return NO_SPAN;
  };
  return { spans, parent, positionOf };
}

/** Makes the earliest span of each cycle a root. */
function breakCycles(parent: number[], compare: (a: number, b: number) => number): number[] {
  const breaks = [];
  const reachedFrom = new Int32Array(parent.length).fill(NO_SPAN);
  for (let first = 0; first < parent.length; first++) {
    let at = first;
    for (; at !== NO_SPAN && reachedFrom[at] === NO_SPAN; at = parent[at]!) reachedFrom[at] = first;
    if (at === NO_SPAN || reachedFrom[at] !== first) continue;
    let earliest = at;
    for (let member = parent[at]!; member !== at; member = parent[member]!) if (compare(member, earliest) < 0) earliest = member;
    parent[earliest] = NO_SPAN;
    breaks.push(earliest);
  }
  return breaks;
}

function preorder(parent: number[], compare: (a: number, b: number) => number): Int32Array {
  const children: (number[] | undefined)[] = parent.map(() => undefined);
  const pending: number[] = [];
  parent.forEach((above, position) => (above === NO_SPAN ? pending : (children[above] ??= [])).push(position));
  pending.sort(compare).reverse();

  const order = new Int32Array(parent.length);
  for (let index = 0; pending.length > 0; index++) {
    const below = children[(order[index] = pending.pop()!)]?.sort(compare);
    if (below) for (let child = below.length - 1; child >= 0; child--) pending.push(below[child]!);
  }
  return order;
}
