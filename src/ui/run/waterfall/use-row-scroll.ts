import { useEffect, useEffectEvent, useLayoutEffect, useRef, type RefObject } from 'react';
import { keyAt, rowOfKey } from '../../../engine/columns';
import { hasSorted, lowerBound } from '../search/use-matches';
import { useRun } from '../../state/hooks';
import { useScrollMemory } from '../../state/memory';
import { useSelectedRow, useSpanChoice } from '../../state/selection';
import { ROW_HEIGHT } from './Row';
import type { Rows } from './use-rows';

/** -1 for a row that is not among them. */
const positionOf = (rows: ArrayLike<number>, row: number) => (hasSorted(rows, row) ? lowerBound(rows, row) : -1);

const isInView = (position: number, scrollTop: number, height: number) =>
  position >= 0 && (position + 1) * ROW_HEIGHT > scrollTop && position * ROW_HEIGHT < scrollTop + height;

/** A step to a neighbour scrolls just enough; a jump puts the row in the middle. */
function scrollTo(element: HTMLElement, position: number, neighbours = 2): void {
  if (position < 0) return;
  const top = position * ROW_HEIGHT;
  const { scrollTop, clientHeight } = element;
  const overshoot = top < scrollTop ? top - scrollTop : Math.max(0, top + ROW_HEIGHT - scrollTop - clientHeight);
  if (overshoot)
    element.scrollTop =
      Math.abs(overshoot) <= neighbours * ROW_HEIGHT ? scrollTop + overshoot : top - (clientHeight - ROW_HEIGHT) / 2;
}

/** Keeps the reader's place while rows come and go and the panel changes size, and brings a chosen row into view. */
export function useRowScroll(
  scroller: RefObject<HTMLElement | null>,
  { rows, toggles, filter, fold }: Rows,
  originRow: number,
): void {
  const { snapshot } = useRun();
  const selected = useSelectedRow();
  const choice = useSpanChoice();
  // The height that the reader last saw. The panel may shrink in the very render in which the rows change.
  const height = useRef(0);

  // The selected row stays where it was if it was in view, and else the first in view does.
  const shown = useRef({ snapshot, rows, toggles });
  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { snapshot, rows, toggles };
    // A row that the reader opens or closes must itself stay under the pointer.
    if (before.rows === rows || (before.snapshot === snapshot && before.toggles !== toggles)) return;
    const element = scroller.current!;
    const { scrollTop } = element;
    const chosen = positionOf(before.rows, selected < 0 ? selected : rowOfKey(before.snapshot, keyAt(snapshot, selected)));
    const followsChosen = isInView(chosen, scrollTop, height.current) && hasSorted(rows, selected);
    if (!followsChosen && scrollTop === 0) return;
    const position = followsChosen ? chosen : Math.floor(scrollTop / ROW_HEIGHT);
    const row = rowOfKey(snapshot, keyAt(before.snapshot, before.rows[position] ?? 0));
    if (row >= 0) element.scrollBy(0, (lowerBound(rows, row) - position) * ROW_HEIGHT);
    if (followsChosen) scrollTo(element, positionOf(rows, selected));
  }, [scroller, snapshot, rows, toggles, selected]);

  const scrollToSelected = useEffectEvent(() => scrollTo(scroller.current!, positionOf(rows, selected)));
  useLayoutEffect(() => scrollToSelected(), [choice, filter, fold]);
  // With nothing selected, the row to see is the one at which a traced text began.
  const scrollToOrigin = useEffectEvent(() => selected < 0 && scrollTo(scroller.current!, positionOf(rows, originRow), 0));
  const originKey = originRow < 0 ? undefined : keyAt(snapshot, originRow);
  useLayoutEffect(() => void scrollToOrigin(), [originKey]);
  useScrollMemory(scroller, 'waterfall');

  const onResize = useEffectEvent(({ scrollTop, clientHeight }: HTMLElement) => {
    if (isInView(positionOf(rows, selected), scrollTop, height.current)) scrollToSelected();
    height.current = clientHeight;
  });
  useEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => onResize(element));
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);
}
