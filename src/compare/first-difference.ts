import type { Analysis } from '../analysis/analyse';
import { unescaped } from '../analysis/text/ngram-index';
import { timelineOf } from '../analysis/turns/timeline';
import { memoized } from '../json/collections';
import { SKEW_SLACK } from '../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { aspectsOf, KNOWN_AT_END, type Aspect } from './aspects';
import type { StepPair } from './steps';
import type { Mask } from './volatile';

type Side = 'a' | 'b';

/** By span: when it began, which is no sooner than its parent did, and when it and all below it had ended. */
function momentsOf(analysis: Analysis): { start: number[]; end: number[] } {
  const { run } = analysis;
  const timeline = timelineOf(analysis);
  const start = run.spans.map((_, index) => timeline.start(index));
  const end = run.spans.map((_, index) => timeline.end(index));
  for (const [index, up] of run.parent.entries()) if (up !== NO_SPAN) start[index] = Math.max(start[index]!, start[up]!);
  for (let index = end.length - 1; index >= 0; index--) {
    const up = run.parent[index]!;
    if (up !== NO_SPAN) end[up] = Math.max(end[up]!, end[index]!);
  }
  return { start, end };
}

/** The step was given the same in both runs, so the difference arose in it or below it. */
const isAtEnd = ({ status, changes }: StepPair) => status === 'changed' && changes.every((change) => KNOWN_AT_END.has(change));

/** How many differences are read in search of a cause. */
const CAUSES_TRIED = 16;

/** One side's earliest difference, and how many steps that both sides have had begun by then. */
function earliest(analysis: Analysis, side: Side, pairs: readonly StepPair[], feeds: Feeds) {
  const { run, turns } = analysis;
  const { start, end } = momentsOf(analysis);
  const differences = pairs
    .filter((pair) => pair[side] !== NO_SPAN && pair.status !== 'same')
    .map((pair) => {
      const span = pair[side];
      const moment = (isAtEnd(pair) ? end : start)[span]!;
      // At one moment the tree decides: children start after their parents, and end before them.
      const rank = isAtEnd(pair) ? run.after[span]! - 1 + 1 / (span + 2) : span;
      return { pair, span, moment, rank };
    })
    .sort((x, y) => x.moment - y.moment || x.rank - y.rank);
  const [first] = differences;
  if (!first) return undefined;

  const holds = (outer: IndexIntoSpans, inner: IndexIntoSpans) => outer <= inner && inner < run.after[outer]!;
  const serviceOf = (span: IndexIntoSpans) => run.spans[span]!.origin.resource.text('service.name');
  const slack = run.end > run.start ? SKEW_SLACK : 0;
  const causes = differences
    .filter(({ pair, span }) => isAtEnd(pair) && !holds(span, first.span) && !holds(first.span, span))
    .slice(0, CAUSES_TRIED);
  // A span is often closed just after its result was passed on, and another process has a clock of its own.
  const cause = isAtEnd(first.pair)
    ? undefined
    : (causes.find(
        ({ pair, span }) =>
          (start[span]! < first.moment + slack || serviceOf(span) !== serviceOf(first.span)) && feeds(pair, first.pair),
      ) ??
      causes.find(
        ({ span, moment }) => first.pair.status !== 'changed' && start[span]! < first.moment && moment < first.moment + slack,
      ));
  const found = cause ?? first;
  // What a step gives back comes from the work inside it, or from the worker that it called, whichever clock stopped first.
  const workers = analysis.handoffs.flatMap(({ calls, receiver }) =>
    receiver && calls.includes(found.span) ? receiver.span : [],
  );
  // Some emitters record a step's call beside the step, and not below it.
  const isCallOfStep = ({ span, moment }: typeof found) =>
    turns.kinds[found.span] === 'step' &&
    turns.kinds[span] === 'model' &&
    moment < found.moment + slack &&
    start[span]! > start[found.span]! - slack;
  const source = differences.find(
    (other) =>
      isAtEnd(found.pair) &&
      isAtEnd(other.pair) &&
      ([found.span, ...workers].some((outer) => holds(outer, other.span)) || isCallOfStep(other)) &&
      other !== found,
  );
  const { pair, moment } = source ?? found;
  return {
    pair,
    shared: pairs.filter((other) => other.a !== NO_SPAN && other.b !== NO_SPAN && start[other[side]]! < moment).length,
  };
}

/** Whether what changed in the output of one step is what changed in the input of another. */
type Feeds = (cause: StepPair, effect: StepPair) => boolean;

function feedTest(a: Analysis, b: Analysis, mask: Mask): Feeds {
  function changedWords(pair: StepPair, aspects: Aspect[]): string[] {
    if (pair.status !== 'changed') return [];
    const wordsIn = (analysis: Analysis, span: IndexIntoSpans) => {
      const texts = aspectsOf(analysis, span, { mask });
      return wordCounts(aspects.map((aspect) => texts[aspect]).join('\n'));
    };
    const [before, after] = [wordsIn(a, pair.a), wordsIn(b, pair.b)];
    return [...new Set([...before.keys(), ...after.keys()])].flatMap((word) => {
      const gain = (after.get(word) ?? 0) - (before.get(word) ?? 0);
      return gain === 0 ? [] : `${gain > 0 ? '+' : '-'}${word}`;
    });
  }
  const received = memoized((pair: StepPair) => new Set(changedWords(pair, ['input', 'handoff'])));
  return (cause, effect) => {
    const sent = changedWords(cause, ['output', 'outcome']);
    const shared = sent.filter((word) => received(effect).has(word)).length;
    return shared > 0 && 2 * shared >= Math.min(sent.length, received(effect).size);
  };
}

function wordCounts(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [word] of unescaped(text).matchAll(/[\p{L}\p{N}]+/gu)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The difference that arose first. An output differs only as its step ends, so a cause deep in the tree precedes the turns that it spoils. */
export function firstDifference(a: Analysis, b: Analysis, pairs: readonly StepPair[], mask: Mask): StepPair | undefined {
  const feeds = feedTest(a, b, mask);
  const [inA, inB] = [earliest(a, 'a', pairs, feeds), earliest(b, 'b', pairs, feeds)];
  if (!inA || !inB) return (inA ?? inB)?.pair;
  if (inB.pair.status !== 'added') return inA.pair;
  // A step that both runs have was in the running on both clocks.
  return inA.pair.status === 'removed' && inA.shared <= inB.shared ? inA.pair : inB.pair;
}
