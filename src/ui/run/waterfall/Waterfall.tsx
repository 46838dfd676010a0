import { useMemo } from 'react';
import { SPAN_KINDS } from '../../../trace/facts';
import { grouped } from '../../../trace/wording';
import { Empty } from '../../kit/Empty';
import { useIsNarrow } from '../../kit/Split';
import { useHost, useRun } from '../../state/hooks';
import { Minimap } from './Minimap';
import { COLUMNS, TRACK } from './Row';
import { RowGrid } from './RowGrid';
import { ticks } from './ticks';
import { Toolbar } from './Toolbar';
import { useEmphasis } from './use-emphasis';
import { NO_FILTERS } from './use-row-filter';
import { useRows } from './use-rows';
import { usePanToSelection, useTimeWindow } from './use-time-window';

export function Waterfall() {
  const { view } = useHost();
  const { snapshot } = useRun();
  const emphasis = useEmphasis();
  const rows = useRows(emphasis.needed);
  const time = useTimeWindow();
  usePanToSelection(time);
  const mostTicks = useIsNarrow() ? 2 : innerWidth < 1280 ? 3 : innerWidth < 1800 ? 4 : 6;
  const isTimed = !Number.isNaN(snapshot.duration);
  // A trace of plain spans has no previews, and leaves their room to the timeline.
  const isPlain = useMemo(() => snapshot.kind.every((kind) => SPAN_KINDS[kind] === 'other'), [snapshot]);
  const marks = isTimed
    ? ticks(time.from, time.to, mostTicks).map((tick) => ({
        ...tick,
        left: `${(100 * (tick.at - time.from)) / (time.to - time.from)}%`,
      }))
    : [];
  const size = snapshot.parent.length;
  return (
    <section
      aria-label="Waterfall"
      className={`relative flex h-full flex-col ${!isTimed ? '[--names:70%]' : isPlain ? '[--names:50%]' : ''}`}
    >
      <Toolbar rows={rows} time={time} />
      <div
        className={`${COLUMNS} shrink-0 items-end overflow-hidden border-b pt-1.5 text-xs text-muted [scrollbar-gutter:stable]`}
      >
        <div className="truncate pb-1 pl-3">
          Span{rows.rows.length < size && ` · showing ${grouped(rows.rows.length)} of ${grouped(size)}`}
        </div>
        <div className="pb-1 text-right">Tokens</div>
        <div className={TRACK}>
          {isTimed && <Minimap time={time} />}
          <div className="relative h-5.5">
            {isTimed || <span className="absolute bottom-1 whitespace-nowrap">No times recorded</span>}
            {marks.map(({ at, label, left }) => (
              <span
                key={at}
                className="absolute bottom-0 border-l pb-1 pl-1 leading-3.5 whitespace-nowrap tabular-nums"
                style={{ left }}
              >
                {label}
              </span>
            ))}
          </div>
        </div>
      </div>
      <RowGrid rows={rows} time={time} emphasis={emphasis}>
        <div aria-hidden className={`${COLUMNS} absolute inset-0`}>
          <div data-track className={`${TRACK} col-start-3`}>
            {marks.map(({ at, left }) => (
              <span key={at} className="absolute inset-y-0 border-l border-line/60" style={{ left }} />
            ))}
          </div>
        </div>
      </RowGrid>
      {rows.rows.length === 0 && (
        <div className="absolute inset-x-0 top-28 bottom-0 bg-page">
          <Empty title="No span matches the filters">
            <button className="control" onClick={() => view.set(NO_FILTERS)}>
              Clear filters
            </button>
          </Empty>
        </div>
      )}
    </section>
  );
}
