import { append, firstPassing, groupBy } from '../../json/collections';
import type { Run } from '../../trace/run';
import { MATCHING_SLACK } from '../../trace/time';
import { isWithin, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Turns } from '../turns/turns';

/** Bounds the search from each span, which keeps the work linear. */
const MAX_CALLS_TRIED = 500;
const MAX_TWINS_TRIED = 8;

const countsOf = ({ facts }: Run, span: IndexIntoSpans) => `${facts[span]!.tokens!.input} ${facts[span]!.tokens!.output}`;

function encloses({ spans }: Run, outer: IndexIntoSpans, inner: IndexIntoSpans): boolean {
  const [a, b] = [spans[outer]!, spans[inner]!];
  return a.start - MATCHING_SLACK <= b.start && b.end <= a.end + MATCHING_SLACK;
}

/** Mock and proxy servers reuse response ids, so the counts must agree as well. The last record stands. */
function sameResponses(run: Run, spans: readonly IndexIntoSpans[]): IndexIntoSpans[] {
  const named = spans.filter((span) => run.facts[span]!.responseId !== undefined);
  const responses = groupBy(named, (span) => `${run.facts[span]!.responseId} ${countsOf(run, span)}`);
  return [...responses.values()].flatMap((records) => records.slice(0, -1));
}

/**
 * Two instrumentations that do not nest record one call twice with the same counts: side by side, or one of them under
 * a span further up. A record with a cost stands, else the one further down.
 */
function twins(run: Run, calls: readonly IndexIntoSpans[]): IndexIntoSpans[] {
  const scopeOf = (span: IndexIntoSpans) => run.spans[span]!.origin.scope;
  if (calls.every((call) => scopeOf(call) === scopeOf(calls[0]!))) return [];
  const isNoLower = (one: IndexIntoSpans, other: IndexIntoSpans) =>
    run.parent[one] === NO_SPAN || isWithin(run, run.parent[one]!, other);
  const isTwin = (a: IndexIntoSpans, b: IndexIntoSpans) =>
    scopeOf(a) !== scopeOf(b) && (isNoLower(a, b) || isNoLower(b, a)) && (encloses(run, a, b) || encloses(run, b, a));
  const repeats: IndexIntoSpans[] = [];
  const single = new Map<string, IndexIntoSpans[]>();
  for (const call of calls) {
    const key = countsOf(run, call);
    const earlier = single.get(key) ?? [];
    const at = earlier.findIndex((other) => isTwin(other, call));
    if (at >= 0) {
      const twin = earlier.splice(at, 1)[0]!;
      const [upper, lower] = isNoLower(twin, call) ? [twin, call] : [call, twin];
      repeats.push(run.facts[upper]!.costUsd ? lower : upper);
    } else {
      append(single, key, call);
      if (earlier.length > MAX_TWINS_TRIED) earlier.shift();
    }
  }
  return repeats;
}

/**
 * A streaming agent's span may lie beside its calls instead of around them, and a span at the end may sum up those before it.
 * The calls of another agent's own turn are that agent's work, however alike the counts.
 */
function isSumOfCalls(run: Run, { turnOf, kinds }: Turns, span: IndexIntoSpans, calls: readonly IndexIntoSpans[]): boolean {
  const up = run.parent[span]!;
  const first = firstPassing(calls, (call) => call > up);
  const near = firstPassing(calls, (call) => call > span);
  const isBeside = (call: IndexIntoSpans) => up === NO_SPAN || isWithin(run, up, call);
  const isOwn = (call: IndexIntoSpans) => turnOf[call] === turnOf[up] || turnOf[call]?.agent === turnOf[span]?.agent;
  function addsUp(some: IndexIntoSpans[]): boolean {
    const sum = (count: 'input' | 'output') => some.reduce((total, call) => total + run.facts[call]!.tokens![count], 0);
    return `${sum('input')} ${sum('output')}` === countsOf(run, span);
  }
  const beside = calls.slice(Math.max(first, near - MAX_CALLS_TRIED), near + MAX_CALLS_TRIED).filter(isBeside);
  if (addsUp(beside.filter((call) => isOwn(call) && encloses(run, span, call)))) return true;
  return kinds[span] !== 'agent' && kinds[span] !== 'tool' && beside.length > 1 && addsUp(beside);
}

/** Of `spans`, which are in tree order and have tokens that nothing below them has, those that describe another's work again. */
export function repeatsAmong(run: Run, turns: Turns, spans: readonly IndexIntoSpans[]): Set<IndexIntoSpans> {
  const repeats = new Set(sameResponses(run, spans));
  const callsLeft = () => spans.filter((span) => turns.kinds[span] === 'model' && !repeats.has(span));
  for (const twin of twins(run, callsLeft())) repeats.add(twin);
  const calls = callsLeft();
  if (calls.length === 0) return repeats;
  for (const span of spans) if (turns.kinds[span] !== 'model' && isSumOfCalls(run, turns, span, calls)) repeats.add(span);
  return repeats;
}
