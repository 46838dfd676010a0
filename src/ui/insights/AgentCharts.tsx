import { costText } from '../../analysis/usage/cost-text';
import type { Insights, Spender } from '../../insights/insights';
import { compact, duration } from '../../trace/wording';
import { AgentDot, agentColour } from '../kit/Agent';
import { Paged } from '../kit/Paged';
import { Bar, Bars, Card, greatest, Nothing } from './chart-parts';

const AGENTS_SHOWN = 10;

/** The agents that `keeps`, greatest first, each with the label and colour of its bar. */
function ranked<Row extends Spender>(
  agents: Row[],
  keeps: (agent: Row) => boolean,
  valueOf: (agent: Row) => number,
  outside?: Row,
) {
  const lookOf = (name: string, agent: number) => ({
    colour: agentColour(agent),
    label: (
      <>
        <AgentDot agent={agent} /> <span className="truncate">{name}</span>
      </>
    ),
  });
  return agents
    .map((agent, position) => ({ ...agent, look: lookOf(agent.name, position) }))
    .concat(outside ? { ...outside, look: lookOf(outside.name, -1) } : [])
    .filter(keeps)
    .sort((x, y) => valueOf(y) - valueOf(x));
}

export function AgentCost({ insights }: { insights: Insights }) {
  const isPriced = insights.cost.knownUsd !== null;
  const valueOf = ({ cost, tokens }: Spender) => (isPriced ? (cost.knownUsd ?? 0) : tokens);
  const agents = ranked<Spender>(insights.agents, ({ spending }) => spending.hits.length > 0, valueOf, insights.outside);
  const most = greatest(agents.map(valueOf));
  return (
    <Card
      title="Cost by agent"
      note={
        isPriced ? 'Summed over all runs. ~ marks an estimate from a price list.' : 'No cost is known, so the bars show tokens.'
      }
    >
      {agents.length === 0 && <Nothing>No tokens are recorded.</Nothing>}
      <Bars>
        <Paged items={agents} size={AGENTS_SHOWN}>
          {(agent) => (
            <Bar
              key={agent.name}
              {...agent.look}
              mark={agent.spending}
              about={`${agent.name}: cost ${costText(agent.cost) ?? 'unknown'}, ${compact(agent.tokens)} tokens`}
              share={valueOf(agent) / most}
              figure={
                <>
                  {isPriced && costText(agent.cost)}{' '}
                  <span className="inline-block min-w-22 text-muted">{compact(agent.tokens)} tokens</span>
                </>
              }
            />
          )}
        </Paged>
      </Bars>
    </Card>
  );
}

export function AgentLatency({ insights }: { insights: Insights }) {
  const agents = ranked(
    insights.agents,
    ({ median }) => !Number.isNaN(median),
    ({ median }) => median,
  );
  const most = greatest(agents.map(({ p95 }) => p95));
  return (
    <Card
      title="Latency by agent"
      note="Time per turn, less waiting for other agents. The bar is the median; the line ends at the 95th percentile."
    >
      {agents.length === 0 && <Nothing>No agent’s turn is timed.</Nothing>}
      <Bars>
        <Paged items={agents} size={AGENTS_SHOWN}>
          {({ name, look, latency, median, p95 }) => (
            <Bar
              key={name}
              {...look}
              mark={latency}
              about={`${name}: median ${duration(median)}, 95th percentile ${duration(p95)}`}
              share={median / most}
              reach={p95 / most}
              figure={
                <>
                  {duration(median)} <span className="inline-block min-w-20 text-muted">p95 {duration(p95)}</span>
                </>
              }
            />
          )}
        </Paged>
      </Bars>
    </Card>
  );
}
