import { expect, test } from 'vitest';
import { FLAG } from '../../../engine/columns';
import { turnOf } from './turn-of';

const turnsOf = (parent, agent, turns) => {
  const flags = parent.map((_, row) => (turns.includes(row) ? FLAG.turn : 0));
  return parent.map((_, row) => turnOf({ parent, agent, flags }, row));
};

test('a call that comes after an inner turn of the same agent belongs to the outer one', () => {
  expect(turnsOf([-1, 0, 0, 2, 2, 4, 0], [0, 0, 1, 1, 0, 0, 0], [0, 2, 4])).toEqual([0, 0, 2, 2, 4, 4, 0]);
});

test('a turn with no span of its own takes in the siblings that follow, and what lies below them', () => {
  expect(turnsOf([-1, 0, 0, 2, 0], [-1, 0, 0, 0, 1], [1, 4])).toEqual([-1, 1, 1, 1, 4]);
});
