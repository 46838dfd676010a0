import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentRow } from '../../../analysis/usage/agent-rows';
import { duration, grouped } from '../../../trace/wording';
import { AgentButton } from '../../kit/Agent';
import { errorTone } from '../../kit/Badge';
import { HowToRecord } from '../../kit/Disclosure';
import { Code, Empty } from '../../kit/Empty';
import { useAnswer, useHost, useRun, useView } from '../../state/hooks';
import { useAgentIn } from '../../state/selection';
import { CostFigure } from './costs';
import { Prices } from './Prices';

const none = <span className="text-muted">–</span>;
const count = (value: number) => (value > 0 ? grouped(value) : none);
const time = (value: number) => (value > 0 ? duration(value) : none);

function ErrorCount({ errors }: { errors: number }) {
  const tone = errorTone(useRun().summary.task.status);
  return <span className={tone === 'error' ? 'text-error' : ''}>{grouped(errors)}</span>;
}

type Figure = Exclude<keyof AgentRow, 'agent' | 'name' | 'cost'>;
const COLUMNS: { id: Figure; title: string; about?: string; show: (value: number) => ReactNode }[] = [
  { id: 'turns', title: 'Turns', show: count },
  { id: 'ownTime', title: 'Own time', about: 'Not waiting for another agent. Turns that overlap count once', show: time },
  { id: 'waitingTime', title: 'Waiting', about: 'For agents that it had set to work', show: time },
  { id: 'inputTokens', title: 'Tokens in', show: count },
  { id: 'cachedTokens', title: 'Cached', about: 'Of the tokens in', show: count },
  { id: 'outputTokens', title: 'Tokens out', show: count },
  { id: 'reasoningTokens', title: 'Reasoning', about: 'Of the tokens out', show: count },
  { id: 'errors', title: 'Errors', show: (errors) => (errors > 0 ? <ErrorCount errors={errors} /> : none) },
];
const MAX_ROWS = 500;
const CELL = 'py-1.5 pl-2.5 text-right whitespace-nowrap tabular-nums last:pr-4';
const NAME_CELL = 'py-1.5 pl-4 text-left';

function SortHeading({ id, title, about }: { id: string; title: string; about?: string }) {
  const { view } = useHost();
  const isSorted = useView('sort') === id;
  return (
    <th aria-sort={isSorted ? 'descending' : undefined} className={`${CELL} font-normal`}>
      <button
        title={about}
        className="inline-flex items-center hover:text-ink"
        onClick={() => view.set({ sort: isSorted ? undefined : id })}
      >
        {isSorted && <ArrowDown aria-hidden className="size-3" />}
        {title}
      </button>
    </th>
  );
}

/** Where the time and the money went. */
export default function AgentsTab() {
  const { data: table } = useAnswer('agentTable', useView('prices'));
  const [sort, chosen] = [useView('sort'), useAgentIn('agent')];
  if (!table) return <div aria-busy className="h-full" />;
  const sorted = COLUMNS.find(({ id }) => id === sort)?.id;
  const rank = (row: AgentRow) => (sorted ? row[sorted] : sort === 'cost' ? row.cost.knownUsd : 0) || 0;
  const rows = table.rows.toSorted((a, b) => rank(b) - rank(a)).slice(0, MAX_ROWS);
  return (
    <>
      {rows.length === 0 ? (
        <Empty title="This trace names no agent">
          <HowToRecord>
            Set <Code>gen_ai.agent.name</Code> on each agent’s span.
          </HowToRecord>
        </Empty>
      ) : (
        <table aria-label="Agents" className="w-full">
          <thead className="sticky top-0 bg-page text-xs text-muted shadow-[inset_0_-1px_var(--color-line)]">
            <tr>
              <th className={`${NAME_CELL} min-w-32 font-normal`}>Agent</th>
              {[...COLUMNS, { id: 'cost', title: 'Cost', about: '~ marks an estimate' }].map((column) => (
                <SortHeading key={column.id} {...column} />
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.concat(table.outsideRow ?? []).map((row) => (
              <tr
                key={row.agent}
                className={`border-b ${row !== table.outsideRow && row.agent === chosen ? 'bg-accent/10' : 'hover:bg-ink/4'}`}
              >
                <th scope="row" className={NAME_CELL}>
                  {row === table.outsideRow ? (
                    <span className="font-normal text-muted">{row.name}</span>
                  ) : (
                    <AgentButton agent={row.agent} />
                  )}
                </th>
                {COLUMNS.map(({ id, show }) => (
                  <td key={id} className={CELL}>
                    {show(row[id])}
                  </td>
                ))}
                <td className={CELL}>
                  <CostFigure cost={row.cost} />
                </td>
              </tr>
            ))}
          </tbody>
          <tfoot className="border-b bg-sunken">
            <tr>
              <th scope="row" colSpan={COLUMNS.length - 1} className={`${NAME_CELL} font-normal text-muted`}>
                The whole run
                {rows.length < table.rows.length && `, of whose ${grouped(table.rows.length)} agents ${MAX_ROWS} are listed`}
              </th>
              <td colSpan={3} className={`${CELL} font-semibold`}>
                <CostFigure cost={table.total} />
              </td>
            </tr>
          </tfoot>
        </table>
      )}
      {table.models.length > 0 && (
        <div className="p-4">
          <Prices models={table.models} fault={table.pricesFault} />
        </div>
      )}
    </>
  );
}
