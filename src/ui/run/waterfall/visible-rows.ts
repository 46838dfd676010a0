import { FLAG, type Columns } from '../../../engine/columns';
import { SPAN_KINDS } from '../../../trace/facts';
import { NO_SPAN, type IndexIntoSpans } from '../../../trace/tree';

/** How rows start out, before the reader opens or closes any one of them. */
export type Fold = 'none' | 'all' | 'turns';

export interface RowFilter {
  /** -1 for any. */
  agent: number;
  /** Index into SPAN_KINDS, or -1 for any. */
  kind: number;
  errorsOnly: boolean;
  showsPlumbing: boolean;
}

interface Folds {
  fold: Fold;
  /** The rows that the reader has opened or closed. */
  opened: ReadonlyMap<IndexIntoSpans, boolean>;
  /** The rows whose plumbing the reader has opened or closed. */
  openedPlumbing: ReadonlyMap<IndexIntoSpans, boolean>;
  /** Shown even if it is plumbing or the filter would hide it, so that the selection can always be seen. */
  kept: IndexIntoSpans;
  /** Never folded as plumbing. */
  needed: ReadonlySet<IndexIntoSpans>;
}

export const EXPANDER = { none: 0, open: 1, closed: 2 } as const;

const MERGE = SPAN_KINDS.indexOf('merge');
const [SHOWS_ALL, SHOWS_TURNS, SHOWS_NONE] = [0, 1, 2];

export const isPlumbing = ({ flags }: Columns, row: IndexIntoSpans): boolean => (flags[row]! & FLAG.plumbing) !== 0;

export function passes({ agent, kind, flags }: Columns, filter: RowFilter, row: IndexIntoSpans): boolean {
  return (
    (filter.agent < 0 || agent[row] === filter.agent) &&
    (filter.kind < 0 || kind[row] === filter.kind) &&
    !(filter.errorsOnly && !(flags[row]! & FLAG.error))
  );
}

/** One pass over the columns. */
export function visibleRows(columns: Columns, filter: RowFilter, { fold, opened, openedPlumbing, kept, needed }: Folds) {
  const { parent, flags, kind } = columns;
  const size = parent.length;
  // In ascending order.
  const rows = new Int32Array(size);
  // By span: how many shown rows lie above it in the tree. A row hangs from its nearest shown ancestor.
  const level = new Int32Array(size);
  // By span: that ancestor.
  const shownParent = new Int32Array(size);
  // By span: one of EXPANDER.
  const expander = new Uint8Array(size);
  // By span: the row that holds the plumbing directly below it. That is itself, unless it is plumbing or filtered out.
  const holder = new Int32Array(size);
  // By span: how much plumbing it holds.
  const held = new Int32Array(size);
  const isShown = new Uint8Array(size);
  const shows = new Uint8Array(size).fill(fold === 'all' ? SHOWS_NONE : fold === 'turns' ? SHOWS_TURNS : SHOWS_ALL);
  for (const [row, isOpen] of opened) shows[row] = isOpen ? SHOWS_ALL : SHOWS_NONE;

  // Whoever asks for one kind of span wants them all.
  const foldsPlumbing = !filter.showsPlumbing && filter.kind < 0;
  let [count, plumbingCount] = [0, 0];
  for (let row = 0; row < size; row++) {
    const up = parent[row]!;
    const above = up === NO_SPAN || isShown[up] ? up : shownParent[up]!;
    shownParent[row] = above;
    const isWanted = passes(columns, filter, row);
    const isFoldable = isWanted && foldsPlumbing && isPlumbing(columns, row) && !needed.has(row);
    const heldBy = up === NO_SPAN ? NO_SPAN : holder[up]!;
    holder[row] = isWanted && !isFoldable ? row : heldBy;
    const isFolded = isFoldable && !openedPlumbing.get(heldBy);
    if (isFoldable && !(isFolded && row === kept)) {
      plumbingCount++;
      if (heldBy !== NO_SPAN) held[heldBy]!++;
    }
    if (row !== kept && (!isWanted || isFolded)) continue;
    const isLandmark = (flags[row]! & FLAG.turn) !== 0 || kind[row] === MERGE;
    if (above !== NO_SPAN) {
      if (shows[above] === SHOWS_NONE || (shows[above] === SHOWS_TURNS && !isLandmark)) {
        expander[above] = EXPANDER.closed;
        continue;
      }
      expander[above] ||= EXPANDER.open;
      level[row] = level[above]! + 1;
      // Opening a turn shows all its own work, down to the next turn.
      if (fold === 'turns' && !isLandmark && !opened.has(row)) shows[row] = SHOWS_ALL;
    }
    isShown[row] = 1;
    rows[count++] = row;
  }
  return { rows: rows.subarray(0, count), level, shownParent, expander, holder, held, plumbingCount };
}
