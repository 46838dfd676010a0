import { isPlaceholder } from '../../trace/span';
import { perAnalysis, type Analysis } from '../analyse';
import { NO_AGENT } from '../turns/agents';
import { costsOf, type Cost, type Costs } from './cost';
import { pricesInAddress, type PriceOverrides } from './price-overrides';
import { timesOf } from './times';
import { tokensOf, type Usage } from './usage';

export type AgentRow = AgentTotals & { cost: Cost };

export interface AgentTable extends Costs {
  rows: AgentRow[];
  /** What belongs to no agent, if that is any token or cost. With it, the rows add up to the run. */
  outsideRow: AgentRow | undefined;
  /** Why the reader's prices were not used. */
  pricesFault?: string;
}

export const OUTSIDE_AGENTS = 'Outside any agent';

const totalsOf = (agent: number, name: string, usage: Usage, times: { ownTime: number; waitingTime: number }) => ({
  agent,
  name,
  spanCount: 0,
  inputTokens: usage.inputTokens,
  outputTokens: usage.outputTokens,
  tokens: tokensOf(usage),
  turns: 0,
  /** NaN when no times are recorded, as is `waitingTime`. */
  ownTime: times.ownTime,
  /** For agents that it had set to work. */
  waitingTime: times.waitingTime,
  /** Of its input tokens, those read from a cache. */
  cachedTokens: 0,
  /** Of its output tokens, those spent on reasoning. */
  reasoningTokens: 0,
  errors: 0,
});

/** What one agent did and spent. Every table, report and chart of agents is made from these. */
export type AgentTotals = ReturnType<typeof totalsOf>;

const allTotals = perAnalysis((analysis) => {
  const { run, turns, usage } = analysis;
  const times = timesOf(analysis);
  const byAgent = turns.agents.names.map((name, agent) => totalsOf(agent, name, usage.byAgent[agent]!, times.byAgent[agent]!));
  const outside = totalsOf(NO_AGENT, OUTSIDE_AGENTS, usage.outside, { ownTime: times.outside, waitingTime: 0 });
  for (const { agent } of turns.turns) byAgent[agent]!.turns++;
  run.facts.forEach(({ error, tokens }, span) => {
    if (isPlaceholder(run.spans[span]!)) return;
    const total = byAgent[turns.turnOf[span]?.agent ?? NO_AGENT] ?? outside;
    total.spanCount++;
    if (error) total.errors++;
    if (!usage.counts[span]) return;
    total.cachedTokens += tokens!.cacheRead ?? 0;
    total.reasoningTokens += tokens!.reasoning ?? 0;
  });
  return { byAgent, outside };
});

/** By agent. */
export const agentTotals = (analysis: Analysis): AgentTotals[] => allTotals(analysis).byAgent;

/** The totals with their cost, which may have to wait for the price list. */
export async function agentRows(analysis: Analysis, prices?: PriceOverrides): Promise<AgentTable> {
  const costs = await costsOf(analysis, prices);
  const { byAgent, outside } = allTotals(analysis);
  return {
    ...costs,
    rows: byAgent.map((totals) => ({ ...totals, cost: costs.byAgent[totals.agent]! })),
    outsideRow: outside.tokens > 0 || costs.outside.knownUsd ? { ...outside, cost: costs.outside } : undefined,
  };
}

export async function agentTable(analysis: Analysis, pricesText: string | undefined): Promise<AgentTable> {
  const { prices, fault } = pricesInAddress(pricesText);
  return { ...(await agentRows(analysis, prices)), pricesFault: fault };
}
