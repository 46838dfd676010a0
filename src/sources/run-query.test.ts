import { expect, test } from 'vitest';
import { queryFromParams, queryToParams } from './run-query';
import type { RunQuery } from './source';

test('a query comes back from its address as it was', () => {
  const query: RunQuery = {
    from: 1,
    status: 'stopped',
    text: 'a & b=c',
    attributes: [
      ['tag', 'x=1'],
      ['tag', 'y'],
    ],
    verdict: 'none',
    hasNotes: true,
    score: { name: 'tone', min: 0, max: 0.5 },
    minCostUsd: 0.25,
    sort: { by: 'score:tone', isAscending: true },
  };
  expect(queryFromParams(new URLSearchParams(String(queryToParams(query))))).toEqual(query);
});

test('values that make no sense are left out', () => {
  expect(queryFromParams(new URLSearchParams('status=fine&sort=colour&minTokens=many&scoreMin=1&agent='))).toEqual({});
});
