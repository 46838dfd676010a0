import { perAnalysis, type Analysis } from '../analysis/analyse';
import { partsOf } from '../analysis/turns/turn-text';
import { groupBy, longestRising } from '../json/collections';
import type { SpanKind } from '../trace/facts';
import { SKEW_SLACK } from '../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';

/** Plain spans come and go with the scheduler, so only the order of these can be a difference. */
const ORDERED_KINDS = new Set<SpanKind>(['agent', 'model', 'tool', 'retrieval', 'handoff', 'merge']);

const toolCallCount = ({ run }: Analysis, modelCall: IndexIntoSpans): number =>
  partsOf(run.content(modelCall).output).filter(({ type }) => type === 'tool-call').length;

interface Wave {
  first: IndexIntoSpans;
  end: number;
  /** How many more calls the model asked for. */
  room: number;
  before?: Wave;
}

/**
 * By span: the first span of its wave. Siblings are in one wave when they overlap in time, directly or through
 * others, or when one model call asked for them together. Inside a wave there is no order.
 */
const wavesOf = perAnalysis((analysis) => {
  const { run, turns } = analysis;
  const waves = new Int32Array(run.spans.length);
  const open = new Map<IndexIntoSpans, Wave>();
  const lastCall = new Map<unknown, IndexIntoSpans>();
  run.spans.forEach(({ start, end }, span) => {
    const [parent, kind] = [run.parent[span]!, turns.kinds[span]];
    const isCalled = kind === 'tool' || kind === 'agent';
    const latest = open.get(parent);
    // The next model call may seem to begin just before the last of the calls that it waited for.
    const isStraggler = isCalled && latest?.before?.room && start < run.spans[latest.first]!.start + SKEW_SLACK;
    const wave = isStraggler ? latest.before : latest;
    // What a model asked for comes after it, though the two spans may overlap a little.
    const isAskedFor =
      wave &&
      isCalled &&
      turns.kinds[wave.first] === 'model' &&
      start > wave.end - SKEW_SLACK &&
      toolCallCount(analysis, wave.first) > 0;
    if (
      wave &&
      !isAskedFor &&
      (start < wave.end || (start === run.spans[wave.first]!.start && run.end > run.start) || (isCalled && wave.room > 0))
    ) {
      wave.end = Math.max(wave.end, end);
      wave.room = Math.max(0, wave.room - 1);
      waves[span] = wave.first;
    } else {
      const caller = isCalled ? lastCall.get(turns.turnOf[parent]) : undefined;
      const room = caller === undefined ? 0 : Math.max(0, toolCallCount(analysis, caller) - 1);
      open.set(parent, { first: span, end, room, before: kind === 'model' ? wave : undefined });
      waves[span] = span;
    }
    if (kind === 'model') lastCall.set(turns.turnOf[span], span);
  });
  return waves;
});

interface Reordering {
  /** Spans of the first run that come before a sibling in one run and after it in the other. */
  moved: Set<IndexIntoSpans>;
  /** In the first run: when parallel work first ended that the second run did in another order. */
  shuffledAt: number;
}

/** `pairs` is in the first run's tree order. */
export function findReordering(a: Analysis, b: Analysis, pairs: readonly { a: IndexIntoSpans; b: IndexIntoSpans }[]): Reordering {
  type Pair = (typeof pairs)[number];
  const families = groupBy(
    pairs,
    (pair) => (a.run.parent[pair.a]! - NO_SPAN) * (b.run.spans.length + 1) + b.run.parent[pair.b]! - NO_SPAN,
  );
  const endA = (pair: Pair) => a.run.spans[pair.a]!.end;
  const endB = (pair: Pair) => b.run.spans[pair.b]!.end;
  const result: Reordering = { moved: new Set(), shuffledAt: Infinity };
  for (const family of families.values()) {
    const byEnd = family.toSorted((x, y) => endA(x) - endA(y) || endB(x) - endB(y));
    const swapsStart = family.find((pair, at) => pair.b > (family[at + 1]?.b ?? Infinity));
    const swapsEnd = byEnd.find((pair, at) => byEnd[at + 1] && endB(pair) > endB(byEnd[at + 1]!));
    const movedBefore = result.moved.size;
    if (swapsStart) {
      const [wavesA, wavesB] = [wavesOf(a), wavesOf(b)];
      const inOrder = family
        .filter((pair) => ORDERED_KINDS.has(a.turns.kinds[pair.a]!))
        .sort((x, y) => wavesA[x.a]! - wavesA[y.a]! || wavesB[x.b]! - wavesB[y.b]!);
      const kept = new Set(longestRising(inOrder, (pair) => wavesB[pair.b]!));
      for (const pair of inOrder) if (!kept.has(pair)) result.moved.add(pair.a);
    }
    if (result.moved.size > movedBefore) continue;
    for (const pair of [swapsStart, swapsEnd]) if (pair && endA(pair) < result.shuffledAt) result.shuffledAt = endA(pair);
  }
  return result;
}
