import type { Analysis } from '../../analysis/analyse';
import { compare, type Comparison, type StepPair } from '../../analysis/compare/compare';
import { parsePrices } from '../../analysis/price-overrides';
import type { Micros } from '../../trace/time';
import { findByKey } from '../../trace/run';
import { NO_SPAN } from '../../trace/tree';
import { countSteps } from './diff-report';
import { draw } from './drawing';
import { leadingSide, namePair, pairTexts, type NamedPair } from './pair-detail';
import { chooseScopes } from './scopes';
import { totalsOf } from './totals';

export interface Side {
  analysis: Analysis;
  /** The key of the span that stands in for the run. */
  span?: string;
}

/** Which pairs are listed. */
export interface StepFilter {
  showsAll: boolean;
  agent?: string;
  /** With `agent`: only the turns that this agent handed to it, and their steps. */
  from?: string;
}

export interface StepRow extends NamedPair {
  /** Names the pair in the address: the side that it goes by, and its span there. */
  id: string;
  depth: number;
  /** The agent's position among those of both sides, or -1. */
  colour: number;
  isFirst: boolean;
  /** NaN where a side lacks the step, or its times. */
  time: { a: Micros; b: Micros };
}

const scopeOf = (name: string, side: Side) => chooseScopes(name, [side], undefined, side.span)[0]!;

const latest = new WeakMap<Analysis, WeakMap<Analysis, Comparison>>();

/** The page asks many questions about one comparison, which is worked out once. */
function comparisonOf(sideA: Side, sideB: Side): Comparison {
  const [a, b] = [scopeOf('Run A', sideA), scopeOf('Run B', sideB)];
  const kept = latest.get(a.analysis)?.get(b.analysis);
  if (kept?.a.root === a.root && kept.b.root === b.root) return kept;
  const comparison = compare(a, b);
  latest.set(a.analysis, new WeakMap([[b.analysis, comparison]]));
  return comparison;
}

function rowOf(comparison: Comparison, pair: StepPair): StepRow {
  const side = leadingSide(pair);
  const { analysis, root } = comparison[side];
  const named = namePair(comparison, pair);
  const timeOn = (of: 'a' | 'b') => {
    const span = comparison[of].analysis.run.spans[pair[of]];
    return span ? span.end - span.start : NaN;
  };
  return {
    ...named,
    id: `${side}.${named[side]}`,
    depth: analysis.run.depth[pair[side]]! - (analysis.run.depth[root] ?? 0),
    colour: comparison.agents[side][analysis.turns.turnOf[pair[side]]?.agent ?? -1] ?? -1,
    isFirst: pair === comparison.first,
    time: { a: timeOn('a'), b: timeOn('b') },
  };
}

function listed(comparison: Comparison, { showsAll, agent, from }: StepFilter): StepPair[] {
  const chosenTurns = (side: 'a' | 'b') => {
    const { turns, handoffs } = comparison[side].analysis;
    const [receiver, sender] = [turns.agents.find(agent!), turns.agents.find(from ?? '')];
    const turnsOf = from ? handoffs.filter((handoff) => handoff.from === sender).map((handoff) => handoff.receiver) : turns.turns;
    const chosen = new Set(turnsOf.filter((turn) => turn?.agent === receiver));
    return (pair: StepPair) => chosen.has(turns.turnOf[pair[side]]);
  };
  const tests = agent === undefined ? undefined : [chosenTurns('a'), chosenTurns('b')];
  return comparison.pairs.filter((pair) => (showsAll || pair.status !== 'same') && (tests?.some((test) => test(pair)) ?? true));
}

function pairWith(comparison: Comparison, id: string | undefined): StepPair | undefined {
  const side = id?.startsWith('b.') ? 'b' : 'a';
  const span = id ? findByKey(comparison[side].analysis.run, id.slice(2)) : NO_SPAN;
  return (
    (span === NO_SPAN ? undefined : comparison.pairs.find((pair) => pair[side] === span)) ??
    comparison.first ??
    comparison.pairs[0]
  );
}

const QUESTIONS = {
  /** `prices` is the text of the reader's price table. */
  async overview(comparison: Comparison, prices?: string) {
    const totals = await totalsOf(comparison, prices ? parsePrices(prices) : undefined);
    const drawing = draw(
      totals.agents.map(({ name, a, b }) => ({ name, weight: a || b ? 1 + Math.max(a?.tokens ?? 0, b?.tokens ?? 0) : 0 })),
      totals.edges.map(({ from, to, a, b, status }) => ({
        from,
        to,
        count: Math.max(a, b),
        priority: status === 'same' ? 0 : a && b ? 1 : 2,
      })),
    );
    return { ...totals, drawing, steps: countSteps(comparison), first: comparison.first && rowOf(comparison, comparison.first) };
  },

  /** How many pairs the filter lists, and where the chosen one stands among them. */
  place(comparison: Comparison, filter: StepFilter, id?: string) {
    const pairs = listed(comparison, filter);
    return { count: pairs.length, position: pairs.indexOf(pairWith(comparison, id)!) };
  },

  rows(comparison: Comparison, filter: StepFilter, from: number, to: number) {
    const pairs = listed(comparison, filter).slice(from, to);
    return { from, rows: pairs.map((pair) => rowOf(comparison, pair)) };
  },

  /** Without an id, or with one that names no pair, it gives the first difference. */
  pair(comparison: Comparison, id?: string) {
    const pair = pairWith(comparison, id);
    return pair && { ...rowOf(comparison, pair), texts: pairTexts(comparison, pair) };
  },
};

export type PairQuestion = keyof typeof QUESTIONS;
export type PairArguments<Name extends PairQuestion> =
  Parameters<(typeof QUESTIONS)[Name]> extends [Comparison, ...infer Rest] ? Rest : never;
export type PairAnswer<Name extends PairQuestion> = Awaited<ReturnType<(typeof QUESTIONS)[Name]>>;

export function answerPair<Name extends PairQuestion>(
  a: Side,
  b: Side,
  question: Name,
  args: PairArguments<Name>,
): PairAnswer<Name> {
  return (QUESTIONS[question] as (...all: unknown[]) => PairAnswer<Name>)(comparisonOf(a, b), ...args);
}
