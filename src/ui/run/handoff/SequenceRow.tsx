import { Columns3 } from 'lucide-react';
import type { HandoffArrow } from '../../../api/handoffs';
import { duration } from '../../../trace/wording';
import { useFindings } from '../detections/findings-context';
import { agentColour } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { useAnswer, useRun, useView } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { endsSelection } from '../origin/text-selection';

export const ROW_HEIGHT = 44;
/** Room for a row's time on the left of the lanes. */
export const GUTTER = 64;

export interface Lanes {
  /** An agent's line, in pixels from the left. */
  x(agent: number): number;
  /** Of the whole diagram. */
  width: number;
}

export function SequenceRow({ arrow, index, lanes }: { arrow: HandoffArrow; index: number; lanes: Lanes }) {
  const { from, to, kind, at, key, isInferred, isReceived } = arrow;
  const { agents } = useRun().summary;
  const select = useSelect();
  const { data: gist } = useAnswer('handoffGist', index);
  const faults = useFindings()?.handoffs.get(index)?.titles;
  const isSelected = useView('span') === key;
  const [start, end] = [lanes.x(from), lanes.x(to)];
  const [left, direction] = [Math.min(start, end), end < start ? -1 : 1];
  const colour = faults ? 'var(--color-trouble)' : agentColour(from);
  const line = from === to ? `M${start} 24h18v8H${end + 6}` : `M${start} 32H${end - 6 * direction}`;
  const back = from === to ? 7 : -7 * direction;
  return (
    <li
      className={`absolute inset-x-0 flex ${isSelected ? 'bg-accent/10 shadow-[inset_2px_0_var(--color-accent)]' : 'hover:bg-ink/4'}`}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
    >
      <button
        className="relative min-w-0 flex-1 text-xs"
        aria-current={isSelected || undefined}
        onClick={(event) => endsSelection(event) || select.span(key)}
      >
        <span className="absolute top-6 left-3 text-muted tabular-nums">{at >= 0 ? duration(at) : index + 1}</span>
        <span className="sr-only">
          {agents[from]} to {agents[to]}
        </span>
        <svg aria-hidden className="absolute inset-0 size-full" style={{ color: colour }}>
          <circle cx={start} cy={from === to ? 24 : 32} r={3} fill="currentColor" />
          <path d={line} fill="none" stroke="currentColor" strokeWidth={1.5} strokeDasharray={isInferred ? '5 3' : undefined} />
          <path d={`M${end} 32l${back} -4v8z`} fill="currentColor" />
        </svg>
        <span className="absolute top-1.5 right-2 flex items-center gap-1.5 *:shrink-0" style={{ left: left + 8 }}>
          <Badge>{isReceived ? kind : `${kind}, no turn follows`}</Badge>
          {faults?.map((title) => (
            <Badge key={title} tone="warning">
              {title.toLowerCase()}
            </Badge>
          ))}
          <span data-text-span={key} className="min-w-0 shrink! truncate select-text" title={gist}>
            {gist}
          </span>
        </span>
      </button>
      <button className="control sticky right-3 mr-3 self-center text-xs!" onClick={() => select.handoff(index)}>
        <Columns3 aria-hidden className="size-3.5" />
        <span className="max-sm:sr-only">Inspect</span>
      </button>
    </li>
  );
}
