import type { PairAnswer } from '../../compare/questions';
import type { Figures } from '../../compare/totals';
import { costText } from '../../analysis/usage/cost-text';
import { compact, duration, grouped } from '../../trace/wording';
import { AgentDot } from '../kit/Agent';
import { useHost, useView } from '../state/hooks';
import { StatusSign } from './statuses';

interface Column {
  title: string;
  meaning: string;
  text(figures: Figures): string | undefined;
  /** NaN when it is not known in full. */
  value(figures: Figures): number;
}

const COLUMNS: Column[] = [
  {
    title: 'Tokens',
    meaning: 'Input and output',
    text: ({ tokens }) => (tokens ? compact(tokens) : undefined),
    value: ({ tokens }) => tokens,
  },
  {
    title: 'Cost',
    meaning: '~ marks an estimate from a price list',
    text: ({ cost }) => costText(cost),
    value: ({ cost }) => (cost.unpriced.length > 0 ? NaN : (cost.knownUsd ?? NaN)),
  },
  {
    title: 'Time',
    meaning: 'An agent’s leaves out waiting for other agents',
    text: ({ time }) => duration(time),
    value: ({ time }) => time,
  },
];

function Cells({ a, b }: { a?: Figures; b?: Figures }) {
  return COLUMNS.map(({ title, text, value }) => {
    const [before, after] = [a, b].map((figures) => (figures ? (text(figures) ?? '–') : 'none'));
    const percent = a && b && before !== after ? Math.round((100 * (value(b) - value(a))) / value(a)) : 0;
    return (
      <td key={title} className="py-1 pl-2 text-right tabular-nums">
        {before !== after && <span className="whitespace-nowrap text-muted">{before} →</span>}{' '}
        <span className={`whitespace-nowrap ${before === after ? 'text-muted' : ''}`}>{after}</span>{' '}
        {percent !== 0 && Number.isFinite(percent) && (
          <span className="rounded bg-chip px-1 text-xs font-semibold whitespace-nowrap">
            {percent > 0 ? '+' : '−'}
            {grouped(Math.abs(percent))}%
          </span>
        )}
      </td>
    );
  });
}

export function AgentChanges({ overview: { whole, agents, outside } }: { overview: PairAnswer<'overview'> }) {
  const { view } = useHost();
  const chosen = useView('agent');
  return (
    <div className="h-full overflow-auto px-4 pb-2">
      <table aria-label="Changes by agent" className="w-full">
        <thead className="sticky top-0 bg-page">
          <tr className="*:pt-3 *:pb-1">
            <th className="eyebrow text-left whitespace-nowrap">From A to B</th>
            {COLUMNS.map(({ title, meaning }) => (
              <th key={title} title={meaning} className="text-right text-xs font-normal text-muted">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr className="border-t">
            <th scope="row" className="text-left font-semibold">
              In all
            </th>
            <Cells {...whole} />
          </tr>
          {agents.map(
            ({ name, a, b }, agent) =>
              (a || b) && (
                <tr key={agent} className={`border-t ${name === chosen ? 'bg-accent-soft' : ''}`}>
                  <th scope="row" className="font-normal">
                    <button
                      aria-pressed={name === chosen}
                      className="flex max-w-28 sm:max-w-48 items-center gap-1.5 hover:underline"
                      onClick={() => view.set({ agent: name === chosen ? undefined : name, from: undefined })}
                    >
                      <AgentDot agent={agent} />
                      <span className="truncate">{name}</span>
                      {!(a && b) && <StatusSign status={a ? 'removed' : 'added'} />}
                    </button>
                  </th>
                  <Cells a={a} b={b} />
                </tr>
              ),
          )}
          {outside && (
            <tr className="border-t">
              <th scope="row" className="text-left font-normal text-muted">
                <span className="flex items-center gap-1.5">
                  <AgentDot agent={-1} /> {outside.name}
                </span>
              </th>
              <Cells a={outside.a} b={outside.b} />
            </tr>
          )}
        </tbody>
      </table>
    </div>
  );
}
