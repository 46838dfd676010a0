import type { Analysis } from '../analysis/analyse';
import { pricesInAddress } from '../analysis/usage/price-overrides';
import { layOut } from '../graph/layout';
import { findByKey } from '../trace/run';
import { NO_SPAN } from '../trace/tree';
import { comparisonOf, findAlignment } from './alignments';
import type { Comparison } from './compare';
import { countSteps } from './diff-report';
import { leadingSide, namePair, pairTexts } from './pair-detail';
import { chooseScopes } from './scopes';
import type { Scope, StepPair } from './steps';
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

const scopeOf = (name: string, side: Side) => chooseScopes(name, [side], undefined, side.span)[0]!;

function rowOf(comparison: Comparison, pair: StepPair) {
  const side = leadingSide(pair);
  const { analysis, root } = comparison[side];
  const named = namePair(comparison, pair);
  const timeOn = (of: 'a' | 'b') => {
    const span = comparison[of].analysis.run.spans[pair[of]];
    return span ? span.end - span.start : NaN;
  };
  return {
    ...named,
    /** Names the pair in the address: the side that it goes by, and its span there. */
    id: `${side}.${named[side]}`,
    depth: analysis.run.depth[pair[side]]! - (analysis.run.depth[root] ?? 0),
    /** The agent's position among those of both sides, or -1. */
    colour: comparison.agents[side][analysis.turns.turnOf[pair[side]]?.agent ?? -1] ?? -1,
    isFirst: pair === comparison.first,
    /** NaN where a side lacks the step, or its times. */
    time: { a: timeOn('a'), b: timeOn('b') },
  };
}

export type StepRow = ReturnType<typeof rowOf>;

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
    const totals = await totalsOf(comparison, pricesInAddress(prices).prices);
    const layout = layOut(
      totals.agents.map(({ name, a, b }) => ({ name, weight: a || b ? 1 + Math.max(a?.tokens ?? 0, b?.tokens ?? 0) : 0 })),
      totals.edges.map(({ from, to, a, b, status }) => ({
        from,
        to,
        count: Math.max(a, b),
        priority: status === 'same' ? 0 : a && b ? 1 : 2,
      })),
    );
    return { ...totals, layout, steps: countSteps(comparison), first: comparison.first && rowOf(comparison, comparison.first) };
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

/** These do not wait for the comparison, nor start it. */
const MEANWHILE = {
  /** The share of the spans that has been read. */
  progress(a: Scope, b: Scope) {
    const { read = 0, total = 0 } = findAlignment(a, b)?.progress ?? {};
    return read / (total || 1);
  },
  cancel: (a: Scope, b: Scope) => findAlignment(a, b)?.cancel(),
};

type Answers = typeof QUESTIONS & typeof MEANWHILE;
export type PairQuestion = keyof Answers;
export type PairArguments<Name extends PairQuestion> = Parameters<Answers[Name]> extends [Comparison, ...infer Rest] ? Rest : [];
export type PairAnswer<Name extends PairQuestion> = Awaited<ReturnType<Answers[Name]>>;

export async function answerPair<Name extends PairQuestion>(
  sideA: Side,
  sideB: Side,
  question: Name,
  args: PairArguments<Name>,
): Promise<PairAnswer<Name>> {
  const [a, b] = [scopeOf('Run A', sideA), scopeOf('Run B', sideB)];
  const answer = { ...QUESTIONS, ...MEANWHILE }[question] as (...all: unknown[]) => PairAnswer<Name>;
  return question in MEANWHILE ? answer(a, b) : answer(await comparisonOf(a, b), ...args);
}
