import { expect, test } from 'vitest';
import { dollars } from './wording';

test('a cost is written in plain figures, however small', () => {
  expect([0, 2e-7, 0.000126, 0.19149, 0.9999, 12.5].map(dollars)).toEqual([
    '$0.00',
    '$0.0000002',
    '$0.000126',
    '$0.191',
    '$1',
    '$12.50',
  ]);
});
