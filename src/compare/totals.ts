import type { Analysis } from '../analysis/analyse';
import { agentRows, OUTSIDE_AGENTS } from '../analysis/usage/agent-rows';
import { type Cost } from '../analysis/usage/cost';
import type { PriceOverrides } from '../analysis/usage/price-overrides';
import { timesOf } from '../analysis/usage/times';
import { countUsage, tokensOf } from '../analysis/usage/usage';
import { Facts } from '../trace/facts';
import type { Micros } from '../trace/time';
import { NO_SPAN } from '../trace/tree';
import type { Comparison } from './compare';
import { rangeOf, type Scope } from './steps';

export interface Figures {
  tokens: number;
  cost: Cost;
  /** An agent's leaves out waiting for other agents. NaN when no times are recorded. */
  time: Micros;
}

/** A side that lacks the agent has no figures. */
export interface AgentChange {
  name: string;
  a?: Figures;
  b?: Figures;
}

export interface EdgeChange {
  /** Positions in the list of agents. */
  from: number;
  to: number;
  /** Hand-offs on each side. */
  a: number;
  b: number;
  status: 'same' | 'changed' | 'added' | 'removed';
}

/** The run as if nothing outside the scope had been spent or handed over. */
function narrowed(scope: Scope): Analysis {
  const { analysis, root } = scope;
  if (root === NO_SPAN) return analysis;
  const [from, to] = rangeOf(scope);
  const isInside = (span: number) => span >= from && span < to;
  const blank = new Facts();
  const { start, end } = analysis.run.spans[root]!;
  const run = { ...analysis.run, start, end, facts: analysis.run.facts.map((facts, span) => (isInside(span) ? facts : blank)) };
  return {
    ...analysis,
    run,
    turns: { ...analysis.turns, turns: analysis.turns.turns.filter(({ span }) => isInside(span)) },
    handoffs: analysis.handoffs.filter(({ span }) => span !== root && isInside(span)),
    usage: countUsage(run, analysis.turns),
  };
}

/** Tokens, cost and time by agent and outside any, and hand-offs by edge, for both sides. */
export async function totalsOf(comparison: Comparison, prices?: PriceOverrides) {
  const agents: AgentChange[] = [];
  const outside: AgentChange = { name: OUTSIDE_AGENTS };
  let hasOutside = false;
  const edges = new Map<string, EdgeChange>();
  async function add(side: 'a' | 'b') {
    const analysis = narrowed(comparison[side]);
    const { run, usage, handoffs } = analysis;
    const table = await agentRows(analysis, prices);
    const { rows, total, outsideRow } = table;
    outside[side] = { tokens: tokensOf(usage.outside), cost: table.outside, time: timesOf(analysis).outside };
    hasOutside ||= outsideRow !== undefined && rows.length > 0;
    const positions = comparison.agents[side];
    const named = new Set(handoffs.flatMap(({ from, to }) => [from, to]));
    for (const { agent, name, turns, tokens, cost, ownTime } of rows) {
      const change = (agents[positions[agent]!] ??= { name });
      if (turns > 0 || named.has(agent)) change[side] = { tokens, cost, time: ownTime };
    }
    const edgeOf = new Map<number, EdgeChange>();
    for (const handoff of handoffs) {
      const [from, to] = [positions[handoff.from]!, positions[handoff.to]!];
      const edge = edges.get(`${from} ${to}`) ?? { from, to, a: 0, b: 0, status: 'same' };
      edge[side]++;
      edges.set(`${from} ${to}`, edge);
      edgeOf.set(handoff.span, edge);
    }
    for (const pair of comparison.pairs) {
      const edge = edgeOf.get(pair[side]);
      if (edge && (pair.changes.includes('handoff') || pair.changes.includes('input'))) edge.status = 'changed';
    }
    return { tokens: tokensOf(usage.total), cost: total, time: run.end - run.start };
  }
  const whole = { a: await add('a'), b: await add('b') };
  for (const edge of edges.values())
    if (edge.a !== edge.b) edge.status = edge.a === 0 ? 'added' : edge.b === 0 ? 'removed' : 'changed';
  return { whole, agents, outside: hasOutside ? outside : undefined, edges: [...edges.values()] };
}
