import { useRun } from '../state/hooks';
import { useSelect } from '../state/selection';

const COLOURS = 10;

/** An agent has one colour everywhere. Spans outside any agent are grey. */
export const agentColour = (agent: number): string =>
  agent < 0 ? 'var(--color-faint)' : `var(--color-agent-${agent % COLOURS})`;

export const AgentDot = ({ agent }: { agent: number }) => (
  <span aria-hidden className="inline-block size-2 shrink-0 rounded-full" style={{ background: agentColour(agent) }} />
);

export function AgentName({ agent }: { agent: number }) {
  const name = useRun().summary.agents[agent];
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5 font-semibold wrap-anywhere">
      <AgentDot agent={agent} />
      {name}
    </span>
  );
}

export function AgentButton({ agent }: { agent: number }) {
  const select = useSelect();
  return (
    <button className="inline-flex min-w-0 text-left hover:underline" onClick={() => select.agent(agent)}>
      <AgentName agent={agent} />
    </button>
  );
}
