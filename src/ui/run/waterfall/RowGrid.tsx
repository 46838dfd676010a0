import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useId, useRef, type MouseEvent, type ReactNode } from 'react';
import { keyAt } from '../../../engine/columns';
import { useRun } from '../../state/hooks';
import { useSelect, useSelectedRow } from '../../state/selection';
import { hasSorted, useMatches } from '../search/use-matches';
import { Row, ROW_HEIGHT } from './Row';
import type { Emphasis } from './use-emphasis';
import { usePreviews } from './use-previews';
import { useRowKeys } from './use-row-keys';
import type { Rows } from './use-rows';
import { useRowScroll } from './use-row-scroll';
import type { TimeWindow } from './use-time-window';
import { EXPANDER } from './visible-rows';

/** Deeper than this, rows are indented from the shallowest one in view instead of from the root. */
const DEEP = 12;
const rowHeight = () => ROW_HEIGHT;

interface Props {
  rows: Rows;
  time: TimeWindow;
  emphasis: Emphasis;
  children: ReactNode;
}

/** The scrolling rows. Only those in view exist. */
export function RowGrid({ rows: model, time, emphasis: { path, originRow }, children }: Props) {
  const { snapshot, summary } = useRun();
  const { rows, level, expander } = model;
  const select = useSelect();
  const selected = useSelectedRow();
  const matches = useMatches();
  const onKeyDown = useRowKeys(model);
  const idPrefix = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualiser = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: rowHeight,
    overscan: 4,
    initialRect: { width: 0, height: innerHeight * 0.6 },
  });

  useRowScroll(scroller, model, originRow);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? event.deltaX
        : 0;
    if (!event.ctrlKey && !event.metaKey && !(sideways && time.isZoomed)) return;
    event.preventDefault();
    const { left, width } = scroller.current!.querySelector('[data-track]')!.getBoundingClientRect();
    if (sideways) time.pan(sideways / width);
    else
      time.zoom(
        Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 120),
        Math.max(0, Math.min(1, (event.clientX - left) / width)),
      );
  });
  useEffect(() => {
    // React's own wheel listeners are passive, and could not keep the browser from zooming the page.
    const element = scroller.current!;
    const listener = (event: WheelEvent) => onWheel(event);
    element.addEventListener('wheel', listener, { passive: false });
    return () => element.removeEventListener('wheel', listener);
  }, []);

  function onClick(event: MouseEvent) {
    const target = event.target as Element;
    const row = Number(target.closest<HTMLElement>('[data-row]')?.dataset.row);
    if (Number.isNaN(row)) return;
    if (target.closest('[data-expander]') && expander[row] !== EXPANDER.none)
      model.setOpen(row, expander[row] === EXPANDER.closed);
    else if (target.closest('[data-plumbing]')) model.togglePlumbingOf(row);
    else select.span(keyAt(snapshot, row));
  }

  const inView = virtualiser.getVirtualItems().map(({ index }) => index);
  const previews = usePreviews(rows, inView);
  const levels = inView.map((position) => level[rows[position]!]!);
  const outdent = Math.max(...levels) > DEEP ? Math.min(...levels) : 0;
  return (
    <div
      ref={scroller}
      role="treegrid"
      aria-label="Spans"
      aria-rowcount={rows.length}
      aria-activedescendant={inView.some((position) => rows[position] === selected) ? `${idPrefix}${selected}` : undefined}
      data-span-count={summary.spanCount}
      tabIndex={0}
      className="min-h-0 flex-1 overflow-x-hidden overflow-y-auto [overflow-anchor:none] [scrollbar-gutter:stable] focus-visible:outline-1 focus-visible:outline-accent-line"
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div role="rowgroup" className="relative min-h-full" style={{ height: rows.length * ROW_HEIGHT }}>
        {children}
        {inView.map((position) => {
          const row = rows[position]!;
          return (
            <Row
              key={keyAt(snapshot, row)}
              id={`${idPrefix}${row}`}
              row={row}
              position={position}
              level={level[row]!}
              indent={level[row]! - outdent}
              expander={expander[row]!}
              plumbing={model.held[row]!}
              showsPlumbing={model.showsPlumbingOf(row)}
              preview={previews?.get(keyAt(snapshot, row))}
              isSelected={row === selected}
              isMatch={hasSorted(matches, row)}
              from={time.from}
              to={time.to}
              path={path}
            />
          );
        })}
      </div>
    </div>
  );
}
