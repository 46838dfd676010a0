import { useEffect, useLayoutEffect, type RefObject } from 'react';
import { bringIntoView } from '../kit/marks';
import { useShortcuts } from '../kit/use-shortcuts';
import { useHost } from '../state/hooks';

/** The key in the page's memory of the run that was last open from a list. */
export const lastOpenKey = (list: string) => `${list} last`;

const rowsIn = (table: Element | null) => [...(table?.querySelectorAll<HTMLElement>('[data-run]') ?? [])];

/** Keys that move between the rows. On the way back from a run, its row has the focus. */
export function useRowFocus(
  table: RefObject<HTMLElement | null>,
  list: string,
  hasRows: boolean,
  tick?: (id: string) => void,
): void {
  const { memory } = useHost();
  const focused = () => rowsIn(table.current).findIndex((row) => row.matches(':focus-within'));
  const move = (by: number) => () => {
    const [rows, top] = [rowsIn(table.current), table.current?.closest('main')!.getBoundingClientRect().top ?? 0];
    // With no row in focus, the reader starts from what is in view.
    const row = focused() < 0 ? rows.find((each) => each.getBoundingClientRect().top >= top) : rows[focused() + by];
    row?.querySelector('a')!.focus();
  };
  const tickFocused = () => {
    const id = rowsIn(table.current)[focused()]?.dataset.run;
    if (id) tick?.(id);
  };
  useShortcuts({ j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1), x: tickFocused });

  useEffect(() => {
    if (!hasRows) return;
    const row = rowsIn(table.current).find(({ dataset }) => dataset.run === memory.get(lastOpenKey(list)));
    memory.delete(lastOpenKey(list));
    if (!row) return;
    row.querySelector('a')!.focus({ preventScroll: true });
    // After Back, the scroll position is being restored, and the row is where the reader left it.
    const frame = requestAnimationFrame(() => bringIntoView(row, row.querySelector('a')!));
    return () => cancelAnimationFrame(frame);
  }, [table, memory, list, hasRows]);
}

/** A long list lays out only the rows in view. The others take the height that they last had, so that Back finds the same place. */
export function useRowHeights(table: RefObject<HTMLElement | null>, list: string, hasRows: boolean): void {
  const { memory } = useHost();
  useLayoutEffect(() => {
    if (!hasRows) return;
    const [element, key] = [table.current, `${list} heights`];
    const heights = memory.get(key) as Map<string | undefined, string> | undefined;
    for (const { style, dataset } of rowsIn(element))
      if (heights?.has(dataset.run)) style.containIntrinsicHeight = `auto ${heights.get(dataset.run)}`;
    return () => void memory.set(key, new Map(rowsIn(element).map((row) => [row.dataset.run, getComputedStyle(row).height])));
  }, [table, memory, list, hasRows]);
}
