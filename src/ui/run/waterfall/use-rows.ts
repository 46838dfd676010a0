import { useMemo } from 'react';
import { FLAG, keyAt, rowOfKey, type Columns } from '../../../engine/columns';
import { NO_SPAN, type IndexIntoSpans } from '../../../trace/tree';
import { hasSorted } from '../search/use-matches';
import { useHost, useRun, useView } from '../../state/hooks';
import { useRemembered } from '../../state/memory';
import { useSelectedRow, useSpanChoice } from '../../state/selection';
import { useRowFilter } from './use-row-filter';
import { isPlumbing, passes, visibleRows, type Fold, type RowFilter } from './visible-rows';

/** The reader's choice for single rows, by span key, since rows move as a run grows. `row` is where the span last was. */
type Choices = ReadonlyMap<string, { row: IndexIntoSpans; isOpen: boolean }>;
const NO_CHOICES: Choices = new Map();

function byRow(columns: Columns, choices: Choices): Map<IndexIntoSpans, boolean> {
  return new Map(
    Array.from(choices, ([key, { row, isOpen }]) => [keyAt(columns, row) === key ? row : rowOfKey(columns, key), isOpen]),
  );
}

/** Opens what hides `row`. Folded to turns, that is only the nearest turn on show and whatever the reader has closed. */
function revealing(columns: Columns, filter: RowFilter, choices: Choices, fold: Fold, row: IndexIntoSpans): Choices {
  const next = new Map(choices);
  let isInOwnTurn = !(columns.flags[row]! & FLAG.turn);
  for (let up = columns.parent[row]!; up !== NO_SPAN; up = columns.parent[up]!) {
    const key = keyAt(columns, up);
    if (fold === 'all' || (fold === 'turns' && isInOwnTurn)) next.set(key, { row: up, isOpen: true });
    else if (next.get(key)?.isOpen === false) next.delete(key);
    if (columns.flags[up]! & FLAG.turn && passes(columns, filter, up)) isInOwnTurn = false;
  }
  return next;
}

/** The rows that the waterfall shows, given the filters, the folds and the selection. `needed` ones are never folded as plumbing. */
export function useRows(needed: ReadonlySet<IndexIntoSpans>) {
  const { view } = useHost();
  const { snapshot, ref } = useRun();
  const selected = useSelectedRow();
  const folded = useView('fold');
  const fold: Fold = folded === 'all' || folded === 'turns' ? folded : 'none';
  const filter = useRowFilter();
  const [choices, setChoices] = useRemembered('folds', NO_CHOICES);
  const [plumbingChoices, setPlumbingChoices] = useRemembered('plumbing', NO_CHOICES);
  const isAtRisk = selected !== NO_SPAN && (!passes(snapshot, filter, selected) || isPlumbing(snapshot, selected));
  const kept = isAtRisk ? selected : NO_SPAN;
  const visible = useMemo(
    () =>
      visibleRows(snapshot, filter, {
        fold,
        opened: byRow(snapshot, choices),
        openedPlumbing: byRow(snapshot, plumbingChoices),
        kept,
        needed,
      }),
    [snapshot, filter, fold, choices, plumbingChoices, kept, needed],
  );

  // A span is brought into view whenever it is chosen, and stays there as the run grows. Folding it away afterwards is the reader's right.
  const choice = useSpanChoice();
  const isShown = hasSorted(visible.rows, selected);
  const [last, setLast] = useRemembered('selection', { choice: '', revision: ref.revision, isShown });
  if (choice !== last.choice || ref.revision !== last.revision || isShown !== last.isShown) {
    const isOwed = choice !== last.choice || (ref.revision !== last.revision && last.isShown);
    setLast({ choice, revision: ref.revision, isShown });
    if (isOwed && selected !== NO_SPAN && !isShown) setChoices(revealing(snapshot, filter, choices, fold, selected));
  }

  const chosen = (among: Choices, row: IndexIntoSpans, isOpen: boolean) =>
    new Map(among).set(keyAt(snapshot, row), { row, isOpen });
  const showsPlumbingOf = (row: IndexIntoSpans) => plumbingChoices.get(keyAt(snapshot, row))?.isOpen === true;
  return {
    ...visible,
    filter,
    fold,
    /** Changes when the reader opens or closes single rows. */
    toggles: useMemo(() => [choices, plumbingChoices], [choices, plumbingChoices]),
    setOpen: (row: IndexIntoSpans, isOpen: boolean) => setChoices(chosen(choices, row, isOpen)),
    setFold(next: Fold) {
      setChoices(NO_CHOICES);
      view.set({ fold: next === 'none' ? undefined : next });
    },
    showsPlumbingOf,
    togglePlumbingOf(row: IndexIntoSpans) {
      setPlumbingChoices(chosen(plumbingChoices, row, !showsPlumbingOf(row)));
      if (!showsPlumbingOf(row)) setChoices(chosen(choices, row, true));
    },
    togglePlumbing() {
      setPlumbingChoices(NO_CHOICES);
      view.set({ plumbing: filter.showsPlumbing ? undefined : 'show' });
    },
  };
}

export type Rows = ReturnType<typeof useRows>;
