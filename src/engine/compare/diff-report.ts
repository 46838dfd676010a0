import { compare, type Comparison, type StepPair } from '../../analysis/compare/compare';
import type { Scope } from '../../analysis/compare/steps';
import type { Cost } from '../../analysis/cost';
import type { PriceOverrides } from '../../analysis/price-overrides';
import { namePair, pairTexts, type AspectTexts, type NamedPair } from './pair-detail';
import { totalsOf, type EdgeChange, type Figures } from './totals';

/** What `hopscope diff --json` prints. These names are public: add to them, and rename none. */
export interface DiffReport {
  agree: boolean;
  /** The first of the first pair of runs that has one. */
  firstDifference: RunDiff['firstDifference'];
  runs: RunDiff[];
  /** Where one input holds more runs than the other: the ids of those left over. */
  unpaired: { a: string[]; b: string[] };
}

export interface FiguresReport {
  tokens: number;
  cost: Cost;
  timeMs: number | null;
}

export interface RunDiff {
  a: FiguresReport & { traceIds: string[] };
  b: FiguresReport & { traceIds: string[] };
  firstDifference: (NamedPair & { texts: Omit<AspectTexts, 'differs'>[] }) | null;
  steps: Record<StepPair['status'], number>;
  differences: NamedPair[];
  agents: { name: string; a: FiguresReport | null; b: FiguresReport | null }[];
  edges: (Omit<EdgeChange, 'from' | 'to'> & { from: string; to: string })[];
}

export function countSteps({ pairs }: Comparison): RunDiff['steps'] {
  const steps = { same: 0, changed: 0, added: 0, removed: 0 };
  for (const { status } of pairs) steps[status]++;
  return steps;
}

const figuresReport = ({ tokens, cost, time }: Figures): FiguresReport => ({
  tokens,
  cost,
  timeMs: Number.isNaN(time) ? null : time / 1000,
});

async function runDiff(comparison: Comparison, prices: PriceOverrides | undefined): Promise<RunDiff> {
  const { whole, agents, edges } = await totalsOf(comparison, prices);
  const { first, pairs } = comparison;
  const texts = (pair: StepPair) =>
    pairTexts(comparison, pair).flatMap(({ differs, ...sides }) => (differs || pair.status !== 'changed' ? sides : []));
  return {
    a: { traceIds: comparison.a.analysis.run.traceIds, ...figuresReport(whole.a) },
    b: { traceIds: comparison.b.analysis.run.traceIds, ...figuresReport(whole.b) },
    firstDifference: first ? { ...namePair(comparison, first), texts: texts(first) } : null,
    steps: countSteps(comparison),
    differences: pairs.filter(({ status }) => status !== 'same').map((pair) => namePair(comparison, pair)),
    agents: agents
      .filter(({ a, b }) => a || b)
      .map(({ name, a, b }) => ({ name, a: a ? figuresReport(a) : null, b: b ? figuresReport(b) : null })),
    edges: edges.map((edge) => ({ ...edge, from: agents[edge.from]!.name, to: agents[edge.to]!.name })),
  };
}

/** Compares the first of `a` with the first of `b`, the second with the second, and so on. */
export async function diffReport(a: readonly Scope[], b: readonly Scope[], prices?: PriceOverrides): Promise<DiffReport> {
  const runs: RunDiff[] = [];
  for (const [at, scope] of a.slice(0, b.length).entries()) runs.push(await runDiff(compare(scope, b[at]!), prices));
  const leftOver = (scopes: readonly Scope[]) => scopes.slice(runs.length).map(({ analysis }) => analysis.run.traceIds[0]!);
  const firstDifference = runs.find((run) => run.firstDifference)?.firstDifference ?? null;
  return {
    agree: !firstDifference && a.length === b.length,
    firstDifference,
    runs,
    unpaired: { a: leftOver(a), b: leftOver(b) },
  };
}
