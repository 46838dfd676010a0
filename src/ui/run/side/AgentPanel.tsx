import { X } from 'lucide-react';
import { costText } from '../../../analysis/usage/cost-text';
import { compact, duration, grouped, plural } from '../../../trace/wording';
import { AgentName } from '../../kit/Agent';
import { Badge, errorTone } from '../../kit/Badge';
import { Fields, NotRecorded, Section } from '../../kit/Fields';
import { IconButton } from '../../kit/controls';
import { Paged } from '../../kit/Paged';
import { useAnswer, useRun } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { CostFigure, useCosts } from '../agents/costs';

export function AgentPanel({ agent }: { agent: number }) {
  const { agents, task } = useRun().summary;
  const select = useSelect();
  const { data: detail } = useAnswer('agentDetail', agent);
  const cost = useCosts()?.byAgent[agent];
  if (!detail) return null;
  const { inputTokens, outputTokens, ownTime, waitingTime } = detail;
  return (
    <div className="space-y-5 p-4">
      <div className="flex items-center gap-2">
        <h2 className="flex min-w-0 text-[15px]">
          <AgentName agent={agent} />
        </h2>
        <Badge>{detail.role ?? 'agent'}</Badge>
        <span className="ml-auto" />
        <IconButton icon={X} label="Show all agents" onClick={() => select.agent(undefined)} />
      </div>
      <Fields
        fields={[
          [
            'Turns',
            detail.turns.length > 0 ? grouped(detail.turns.length) : 'None: other spans name this agent, but it has no span',
          ],
          ['Spans', grouped(detail.spanCount)],
          [
            'Tokens',
            inputTokens + outputTokens > 0 ? `${grouped(inputTokens)} in, ${grouped(outputTokens)} out` : <NotRecorded />,
          ],
          ['Cost', cost && costText(cost) && <CostFigure key="cost" cost={cost} />],
          [
            'Time',
            `${duration(ownTime + waitingTime || 0)}${waitingTime > 0 ? `, of which ${duration(waitingTime)} waiting for other agents` : ''}`,
          ],
          ['Models', detail.models.join(', ') || undefined],
        ]}
      />
      {detail.turns.length > 0 && (
        <Section title="Turns">
          <div>
            <Paged items={detail.turns} size={30}>
              {(turn, index) => (
                <button key={turn.key} className="side-row" onClick={() => select.span(turn.key)}>
                  <span className="font-medium whitespace-nowrap">Turn {index + 1}</span>
                  {turn.from.length > 0 && <Badge>← {turn.from.map((from) => agents[from]).join(', ')}</Badge>}
                  {turn.errors > 0 && <Badge tone={errorTone(task.status)}>{plural(turn.errors, 'error')}</Badge>}
                  <span className="ml-auto text-xs whitespace-nowrap text-muted tabular-nums">
                    {turn.tokens > 0 && `${compact(turn.tokens)} tokens · `}
                    {duration(turn.duration)}
                  </span>
                </button>
              )}
            </Paged>
          </div>
        </Section>
      )}
      {detail.edges.length > 0 && (
        <Section title="Hand-offs">
          <div>
            <Paged items={detail.edges} size={80}>
              {({ from, to, count }) => (
                <button key={`${from} ${to}`} className="side-row" onClick={() => select.edge(from, to)}>
                  <span className="w-8 shrink-0 text-muted">{from === agent ? 'to' : 'from'}</span>
                  <AgentName agent={from === agent ? to : from} />
                  <span className="ml-auto text-xs text-muted tabular-nums">×{grouped(count)}</span>
                </button>
              )}
            </Paged>
          </div>
        </Section>
      )}
    </div>
  );
}
