import { Agents } from '../analysis/turns/agents';
import { OUTSIDE_AGENTS } from '../analysis/usage/agent-rows';
import { addCost, costsAt, recordedCost, type Cost, type Costs } from '../analysis/usage/cost';
import type { PriceOverrides } from '../analysis/usage/price-overrides';
import { MAST_MODES, type MastMode } from '../analysis/diagnosis/detection';
import type { Micros } from '../trace/time';
import { compact, duration, grouped, plural } from '../trace/wording';
import { layOut } from '../graph/layout';
import type { Layout } from '../graph/scene';
import { costText } from '../analysis/usage/cost-text';
import type { Digest, RunLine } from './digest';
import { addHit, createMark, type Mark } from './marks';
import { periodsOver } from './periods';

/** MAST's three categories, by the first digit of a mode, and one for the faults that lie outside it. */
const CATEGORIES = ['System design', 'Inter-agent misalignment', 'Task verification', 'Operational'];
const categoryOf = (mode: MastMode | null) => (mode ? Number(mode[0]) - 1 : CATEGORIES.length - 1);

export interface EdgeInsights {
  from: number;
  to: number;
  count: number;
  /** Its value counts the failed hand-offs; it leads to every run that has the edge, failing ones first. */
  mark: Mark;
}

/** What many runs have in common. Every figure that is drawn is a mark, and so leads to its runs. */
export interface Insights {
  runs: RunLine[];
  all: Mark;
  flagged: Mark;
  failed: Mark;
  spending: Mark;
  cost: Cost;
  categories: { mark: Mark; types: { mode?: string; mark: Mark }[] }[];
  /** Stretches of time of one length. A run counts in the one in which it started. */
  periods: { start: Micros; end: Micros; runs: Mark; detections: Mark[] }[];
  /** Their length in words. */
  periodName: string;
  agents: AgentInsights[];
  /** What was spent outside any agent. With it, the agents' costs add up to `cost`. */
  outside: Spender;
  /** By category: detections on spans that belong to no agent. */
  unowned: Mark[];
  edges: EdgeInsights[];
  layout: Layout | undefined;
}

const byCategory = (id: string, where: string) =>
  CATEGORIES.map((name, category) => createMark(`${id}.${category + 1}`, `${name}${where}`));

/** The nearest-rank percentile, so the figure is always one that was measured. */
const percentile = (sorted: Float64Array, share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? NaN;

const noSpending = (name: string, id: string, title: string) => ({
  name,
  cost: recordedCost(null),
  tokens: 0,
  spending: createMark(id, `${title}, highest first`),
});

export type Spender = ReturnType<typeof noSpending>;

function spend(spender: Spender, tokens: number, cost: Cost, run: number, span?: string): void {
  spender.tokens += tokens;
  addCost(spender.cost, cost);
  const note = [costText(cost), `${compact(tokens)} tokens`].filter(Boolean).join(' · ');
  if (tokens > 0 || cost.knownUsd) addHit(spender.spending, { run, value: cost.knownUsd ?? 0, span, note });
}

function sumAgents(digests: readonly Digest[], costs: readonly Costs[], known: Agents) {
  const agents = known.names.map((name) => ({
    ...noSpending(name, `cost.${name}`, `Cost of ${name}`),
    runs: createMark(`agent.${name}`, `Runs with ${name}`),
    /** By category. */
    detections: byCategory(`faults.${name}`, `, ${name}`),
    latency: createMark(`latency.${name}`, `Turns of ${name}, slowest first`),
  }));
  const times = agents.map((): Micros[][] => []);
  digests.forEach((digest, run) => {
    for (const [at, { name, tokens, turnTimes, slowestTurn: span }] of digest.agents.entries()) {
      const agent = agents[known.add(name)]!;
      times[known.add(name)]!.push(turnTimes);
      spend(agent, tokens, costs[run]!.byAgent[at]!, run, span);
      addHit(agent.runs, { run, value: 1, span });
      if (span) addHit(agent.latency, { run, value: turnTimes[0]!, span, note: `Slowest turn: ${duration(turnTimes[0]!)}` });
    }
  });
  return agents.map((agent, at) => {
    const sorted = Float64Array.from(times[at]!.flat()).sort();
    // These are of its turns' own times, and NaN when none is timed.
    return { ...agent, median: percentile(sorted, 0.5), p95: percentile(sorted, 0.95) };
  });
}

export type AgentInsights = ReturnType<typeof sumAgents>[number];

function sumEdges(digests: readonly Digest[], known: Agents): EdgeInsights[] {
  const edges = new Map<number, EdgeInsights>();
  digests.forEach((digest, run) => {
    for (const { count, failures, span, ...ends } of digest.edges) {
      const [from, to] = [known.add(digest.agents[ends.from]!.name), known.add(digest.agents[ends.to]!.name)];
      const [key, title] = [from * known.names.length + to, `${known.names[from]} → ${known.names[to]}`];
      const edge = edges.get(key) ?? { from, to, count: 0, mark: createMark(`edge.${title}`, title) };
      edges.set(key, edge);
      edge.count += count;
      addHit(edge.mark, { run, value: failures, span, note: `${grouped(failures)} of ${plural(count, 'hand-off')} failed` });
    }
  });
  return [...edges.values()];
}

export function sumUp(digests: readonly Digest[], prices?: PriceOverrides): Insights {
  const costs = digests.map(({ bill }) => costsAt(bill, prices));
  const known = new Agents();
  for (const digest of digests) for (const { name } of digest.agents) known.add(name);
  const [agents, edges] = [sumAgents(digests, costs, known), sumEdges(digests, known)];
  const { first, length, name, count } = periodsOver(digests.map(({ line }) => line.start));
  const insights: Insights = {
    runs: digests.map(({ line }) => line),
    all: createMark('all', 'All runs'),
    flagged: createMark('flagged', 'Runs with detections'),
    failed: createMark('failed', 'Runs that ended in an error'),
    spending: createMark('cost', 'Runs by cost, highest first'),
    periodName: name,
    cost: recordedCost(null),
    categories: byCategory('category', '').map((mark) => ({ mark, types: [] })),
    periods: Array.from({ length: count }, (_, nth) => {
      const start = first + nth * length;
      const id = `period.${start / 1e6}`;
      return {
        start,
        end: start + length,
        runs: createMark(id, 'Runs in this period'),
        detections: byCategory(id, ' in this period'),
      };
    }),
    agents,
    outside: noSpending(OUTSIDE_AGENTS, 'outside', 'Cost outside any agent'),
    unowned: byCategory('unowned', ', outside any agent'),
    edges,
    layout: layOut(
      agents.map(({ name, runs }) => ({ name, weight: runs.value })),
      edges.map((edge) => ({ ...edge, priority: edge.mark.value + 1 - 1 / edge.count })),
    ),
  };
  digests.forEach((digest, run) => {
    const { line, detections } = digest;
    const period = insights.periods[Math.floor((line.start - first) / length)];
    const { total, outside } = costs[run]!;
    addCost(insights.cost, total);
    if (digest.outsideTokens > 0 || outside.knownUsd) spend(insights.outside, digest.outsideTokens, outside, run);
    const note = costText(total);
    if (note) addHit(insights.spending, { run, value: total.knownUsd ?? 0, note });
    for (const mark of [
      insights.all,
      period?.runs,
      detections.length > 0 && insights.flagged,
      line.status === 'failed' && insights.failed,
    ])
      if (mark) addHit(mark, { run, value: 1 });
    for (const { type, mast, message, agent, span } of detections) {
      const category = categoryOf(mast);
      const { mark, types } = insights.categories[category]!;
      const id = `type.${type}.${mast ?? 'other'}`;
      if (!types.some((each) => each.mark.id === id))
        types.push({ mode: mast ? `${mast} ${MAST_MODES[mast]}` : undefined, mark: createMark(id, type) });
      const owner = agent < 0 ? insights.unowned : agents[known.add(digest.agents[agent]!.name)]!.detections;
      for (const each of [mark, types.find((other) => other.mark.id === id)!.mark, owner[category], period?.detections[category]])
        if (each) addHit(each, { run, value: 1, span, note: message });
    }
  });
  return insights;
}
