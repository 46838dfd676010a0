import { FLAG, type Columns } from '../../../engine/columns';

/** The turn that a row belongs to: the nearest one of its agent above it, or before it or an ancestor among their siblings. */
export function turnOf({ flags, agent, parent }: Columns, row: number): number {
  let above = row;
  for (let turn = row; turn >= 0; turn--) {
    if (turn === parent[above]) above = turn;
    if (parent[turn] === parent[above] && flags[turn]! & FLAG.turn && agent[turn] === agent[row]) return turn;
  }
  return -1;
}
