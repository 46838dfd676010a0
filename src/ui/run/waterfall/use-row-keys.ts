import type { KeyboardEvent } from 'react';
import { keyAt } from '../../../engine/columns';
import { NO_SPAN } from '../../../trace/tree';
import { useShortcuts } from '../../kit/use-shortcuts';
import { lowerBound } from '../search/use-matches';
import { useRun } from '../../state/hooks';
import { useSelect, useSelectedRow } from '../../state/selection';
import { ROW_HEIGHT } from './Row';
import type { Rows } from './use-rows';
import { EXPANDER } from './visible-rows';

/** The keys of a tree grid. Returns its handler; `j`, `k` and Escape work anywhere, and the arrows also when nothing has the focus. */
export function useRowKeys(model: Rows): (event: KeyboardEvent) => void {
  const { rows, expander, shownParent, setOpen, holder, held } = model;
  const { snapshot } = useRun();
  const select = useSelect();
  const selected = useSelectedRow();
  const position = lowerBound(rows, selected);
  const isShown = rows[position] === selected;
  const goToRow = (row: number | undefined) => row !== undefined && row !== NO_SPAN && select.span(keyAt(snapshot, row));
  const goTo = (next: number) => goToRow(rows[Math.max(0, Math.min(rows.length - 1, next))]);
  const down = () => goTo(isShown ? position + 1 : position);
  const up = () => goTo(position - 1);
  const state = isShown ? expander[selected] : EXPANDER.none;
  const arrows = {
    ArrowDown: down,
    ArrowUp: up,
    ArrowRight: () => (state === EXPANDER.closed ? setOpen(selected, true) : state === EXPANDER.open && down()),
    ArrowLeft: () => (state === EXPANDER.open ? setOpen(selected, false) : goToRow(shownParent[selected])),
  };
  const togglePlumbing = () => held[holder[selected]!] && model.togglePlumbingOf(holder[selected]!);
  useShortcuts({ j: down, k: up, P: togglePlumbing, Escape: select.nothing }, arrows);

  return (event) => {
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const toggle = () => state !== EXPANDER.none && setOpen(selected, state === EXPANDER.closed);
    const actions: Record<string, () => void> = {
      ...arrows,
      Enter: toggle,
      ' ': toggle,
      Home: () => goTo(0),
      End: () => goTo(Infinity),
      PageDown: () => goTo(position + page),
      PageUp: () => goTo(position - page),
    };
    if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]!();
  };
}
