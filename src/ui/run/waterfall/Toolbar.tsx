import { Bot, ChevronsDownUp, ChevronsUpDown, Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useMemo } from 'react';
import { SPAN_KINDS } from '../../../trace/facts';
import { grouped } from '../../../trace/wording';
import { IconButton, Select } from '../../kit/controls';
import { KIND_NAMES } from '../../kit/KindIcon';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useHost, useRun, useView } from '../../state/hooks';
import { useSelect, useSelectedRow } from '../../state/selection';
import type { Rows } from './use-rows';
import type { TimeWindow } from './use-time-window';

const ZOOM_STEP = 2;
const PAN_STEP = 0.25;

const selectClass = (isSet: boolean) =>
  `max-w-36 truncate px-1! ${isSet ? 'border-accent-line! bg-accent-soft! text-accent!' : ''}`;

export function Toolbar({ rows, time }: { rows: Rows; time: TimeWindow }) {
  const { filter, fold, setFold, togglePlumbing, plumbingCount } = rows;
  const { view } = useHost();
  const { snapshot, summary } = useRun();
  const select = useSelect();
  const selected = useSelectedRow();
  const showsPath = useView('path') === '1';
  const kinds = useMemo(() => SPAN_KINDS.filter((_, index) => snapshot.kind.includes(index)), [snapshot]);
  const toggleErrors = () => view.set({ errors: filter.errorsOnly ? undefined : '1' });
  const [start, end] = [snapshot.start[selected] ?? NaN, snapshot.end[selected] ?? NaN];
  // Zooming keeps the selected span in view.
  const middle = ((start + end) / 2 - time.from) / (time.to - time.from);
  const zoom = (factor: number) => time.zoom(factor, middle >= 0 && middle <= 1 ? middle : 0.5);
  const showAll = () => time.show(0, time.total);

  useShortcuts({
    e: () => setFold('none'),
    c: () => setFold('all'),
    t: () => setFold('turns'),
    p: togglePlumbing,
    x: toggleErrors,
    '+': () => zoom(ZOOM_STEP),
    '=': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
    a: () => time.pan(-PAN_STEP),
    d: () => time.pan(PAN_STEP),
    z: () => end >= start && time.show(start - (end - start) / 20, end + (end - start) / 20),
    0: showAll,
  });

  return (
    <div
      role="group"
      aria-label="Waterfall controls"
      className="@container flex shrink-0 flex-wrap items-center gap-1 border-b px-3 py-1.5"
    >
      <IconButton icon={ChevronsUpDown} label="Expand all" onClick={() => setFold('none')} />
      <IconButton icon={ChevronsDownUp} label="Collapse all" onClick={() => setFold('all')} />
      {summary.agents.length > 0 && (
        <>
          <IconButton
            icon={Bot}
            label="Collapse to agent turns"
            aria-pressed={fold === 'turns'}
            onClick={() => setFold(fold === 'turns' ? 'none' : 'turns')}
          />
          <Select
            label="Filter by agent"
            className={`@max-3xl:w-25 ${selectClass(filter.agent >= 0)}`}
            options={[[-1, 'All agents'], ...summary.agents.entries()]}
            value={filter.agent}
            choose={(agent) => select.agent(Number(agent))}
          />
        </>
      )}
      <Select
        label="Filter by kind"
        className={`@max-3xl:w-22 ${selectClass(filter.kind >= 0)}`}
        options={[['', 'All kinds'], ...kinds.map((kind) => [kind, kind === 'other' ? kind : KIND_NAMES[kind]] as const)]}
        value={SPAN_KINDS[filter.kind] ?? ''}
        choose={(kind) => view.set({ kind })}
      />
      <button className="control" aria-pressed={filter.errorsOnly} onClick={toggleErrors}>
        Errors only
      </button>
      {(filter.showsPlumbing || plumbingCount > 0) && (
        <button
          className="control"
          aria-pressed={filter.showsPlumbing}
          title="Show the framework’s own steps"
          onClick={togglePlumbing}
        >
          Plumbing
          {filter.showsPlumbing || (
            <span className="text-xs text-muted tabular-nums">
              {' '}
              {grouped(plumbingCount)}
              <span className="@max-3xl:sr-only"> folded</span>
            </span>
          )}
        </button>
      )}
      {snapshot.duration > 0 && (
        <button
          className="control"
          aria-pressed={showsPath}
          title="Show the chain of work that decided how long the run took"
          onClick={() => view.set({ path: showsPath ? undefined : '1' })}
        >
          Critical path
        </button>
      )}
      <span className="ml-auto flex gap-1">
        <IconButton icon={ZoomOut} label="Zoom time out" disabled={!time.isZoomed} onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon={ZoomIn} label="Zoom time in" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon={Maximize} label="Show the whole run" disabled={!time.isZoomed} onClick={showAll} />
      </span>
    </div>
  );
}
