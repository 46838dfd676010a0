import type { Cost } from '../analysis/usage/cost';
import { inSlices } from '../analysis/work';
import { groupBy } from '../json/collections';
import { withoutTags } from '../redact/tags';
import { compare, type Comparison, type Disguise } from './compare';
import { namePair, pairTexts, type AspectTexts } from './pair-detail';
import type { Scope, StepPair } from './steps';
import { totalsOf, type AgentChange, type EdgeChange, type Figures } from './totals';
import type { NamedPair } from './wording';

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

interface AgentDiff {
  name: string;
  a: FiguresReport | null;
  b: FiguresReport | null;
}

export interface RunDiff {
  a: FiguresReport & { traceIds: string[] };
  b: FiguresReport & { traceIds: string[] };
  firstDifference: (NamedPair & { texts: Omit<AspectTexts, 'differs'>[] }) | null;
  steps: Record<StepPair['status'], number>;
  differences: NamedPair[];
  agents: AgentDiff[];
  /** What belongs to no agent, if either run spent anything there. */
  outsideAgents: AgentDiff | null;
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

const agentDiff = ({ name, a, b }: AgentChange): AgentDiff => ({
  name,
  a: a ? figuresReport(a) : null,
  b: b ? figuresReport(b) : null,
});

async function runDiff(comparison: Comparison, hasTags: boolean): Promise<RunDiff> {
  const { whole, agents, outside, edges } = await totalsOf(comparison);
  const { first, pairs } = comparison;
  const texts = (pair: StepPair) =>
    pairTexts(comparison, pair).flatMap(({ differs, ...sides }) => (differs || pair.status !== 'changed' ? sides : []));
  const named = (pair: StepPair): NamedPair => {
    const differing = pair.status === 'changed' && hasTags ? texts(pair) : [];
    const isHidden =
      differing.length === pair.changes.length && differing.every(({ a, b }) => a !== b && withoutTags(a) === withoutTags(b));
    return { ...namePair(comparison, pair), ...(isHidden && differing.length > 0 && { onlyRedacted: true }) };
  };
  return {
    a: { traceIds: comparison.a.analysis.run.traceIds, ...figuresReport(whole.a) },
    b: { traceIds: comparison.b.analysis.run.traceIds, ...figuresReport(whole.b) },
    firstDifference: first ? { ...named(first), texts: texts(first) } : null,
    steps: countSteps(comparison),
    differences: pairs.filter(({ status }) => status !== 'same').map(named),
    agents: agents.filter(({ a, b }) => a || b).map(agentDiff),
    outsideAgents: outside ? agentDiff(outside) : null,
    edges: edges.map((edge) => ({ ...edge, from: agents[edge.from]!.name, to: agents[edge.to]!.name })),
  };
}

const taskOf = ({ analysis: { task } }: Scope) => `${task.name}\n${task.goal?.text}`;

/** Runs with one name and goal are paired first, so that runs made side by side may start in any order. The rest pair in order. */
function pairRuns(a: readonly Scope[], b: readonly Scope[]): Map<Scope, Scope | undefined> {
  const byTask = groupBy(b.toReversed(), taskOf);
  const partners = new Map(a.map((scope) => [scope, byTask.get(taskOf(scope))?.pop()]));
  const taken = new Set(partners.values());
  const rest = b.filter((scope) => !taken.has(scope)).reverse();
  for (const [scope, partner] of partners) partners.set(scope, partner ?? rest.pop());
  return partners;
}

/** `disguise` is given when values were redacted from the runs. */
export async function diffReport(a: readonly Scope[], b: readonly Scope[], disguise?: Disguise): Promise<DiffReport> {
  const runs: RunDiff[] = [];
  const partners = pairRuns(a, b);
  for (const [scope, partner] of partners)
    if (partner) runs.push(await runDiff(await inSlices(compare(scope, partner, undefined, disguise)), disguise !== undefined));
  const paired = new Set([...partners].flatMap((pair) => (pair[1] ? pair : [])));
  const leftOver = (scopes: readonly Scope[]) =>
    scopes.filter((scope) => !paired.has(scope)).map(({ analysis }) => analysis.run.traceIds[0]!);
  const firstDifference = runs.find((run) => run.firstDifference)?.firstDifference ?? null;
  return {
    agree: !firstDifference && a.length === b.length,
    firstDifference,
    runs,
    unpaired: { a: leftOver(a), b: leftOver(b) },
  };
}
