import { expect, test } from 'vitest';
import { byConversation, meets, rowHolds, sortedRuns } from './run-selection';
import type { ListedRun, RunQuery, RunSort } from './source';

const RUNS: ListedRun[] = [
  { id: 'a', name: 'Refund', start: 1, status: 'ok', detections: [], costUsd: 0.5, conversation: 'chat', verdict: 'right' },
  { id: 'b', name: 'cancel', start: 2, status: 'ok', errorCount: 1, detections: ['tool-error'], tools: ['pay'], noteCount: 1 },
  { id: 'c', name: 'Refund', start: 3, status: 'stopped', inputTokens: 90, outputTokens: 10, costUsd: 0.1, conversation: 'chat' },
  { id: 'd', name: 'Track', start: 4, status: 'running', scores: [{ name: 'tone', value: 0 }] },
  { id: 'e', name: 'Ask', scores: [{ name: 'tone', value: 'rude' }] },
];
const ids = (runs: ListedRun[]) => runs.map(({ id }) => id).join('');

test.each<[RunQuery, string]>([
  [{ status: 'error' }, 'b'],
  [{ status: 'ok' }, 'ae'],
  [{ status: 'stopped' }, 'c'],
  [{ detection: 'any' }, 'b'],
  [{ detection: 'none' }, 'a'],
  [{ detection: 'truncated' }, ''],
  [{ tool: 'pay', hasNotes: true }, 'b'],
  [{ verdict: 'none' }, 'bcde'],
  [{ minTokens: 100 }, 'c'],
  [{ minCostUsd: 0 }, 'ac'],
  [{ from: 2, to: 3 }, 'bc'],
  [{ score: { name: 'tone' } }, 'de'],
  [{ score: { name: 'tone', max: 0 } }, 'd'],
  [{ score: { name: 'tone', value: 'rude' } }, 'e'],
])('%j takes the runs "%s", and none whose value is unknown', (query, expected) => {
  expect(ids(RUNS.filter((run) => meets(run, query)))).toBe(expected);
});

test.each<[RunSort | undefined, string]>([
  [undefined, 'dcbae'],
  [{ by: 'cost' }, 'acdbe'],
  [{ by: 'cost', isAscending: true }, 'cadbe'],
  [{ by: 'goal', isAscending: true }, 'ebcad'],
  [{ by: 'score:tone', isAscending: true }, 'decba'],
])('%j gives "%s": runs without the value come last, and equal ones newest first', (sort, expected) => {
  expect(ids(sortedRuns(RUNS, sort))).toBe(expected);
});

test('a row is searched in any case, by its tools and detections too', () => {
  expect([' REFUND', 'pay', 'tool-error'].map((text) => ids(RUNS.filter((run) => rowHolds(run, text))))).toEqual([
    'ac',
    'b',
    'b',
  ]);
});

test('a conversation’s turns are gathered at the first of them', () => {
  expect(byConversation(RUNS).map(ids)).toEqual(['ac', 'b', 'd', 'e']);
});
