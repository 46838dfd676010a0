import { expect, test } from 'vitest';
import { analysisOf, runOf } from '../testing/open-trace';
import { idOf, otlp, span, tool } from '../testing/otlp-builder.mjs';

const [a, b, c] = ['a', 'b', 'c'].map(idOf);
const mergeOf = async (attributes) => (await runOf(otlp(span('m', 'merge', [0, 1], attributes)))).merges[0];

test.each([
  ['one reason for all', 'Late', ['Late', 'Late']],
  ['a list in the same order', ['Late', 'Empty'], ['Late', 'Empty']],
  ['a map from span id to reason', JSON.stringify({ [c]: 'Empty', [b.toUpperCase()]: 'Late' }), ['Late', 'Empty']],
])('an exclusion reason may be %s', async (_, exclusion_reason, reasons) => {
  const merge = await mergeOf({
    selected_output_refs: JSON.stringify([a]),
    merge_excluded_output_refs: [b, c],
    exclusion_reason,
  });
  expect(merge.selected).toEqual([a]);
  expect(merge.excluded).toEqual([b, c].map((spanId, at) => ({ spanId, reason: reasons[at] })));
});

test.each([[[{ a, b }]], [[[a, b]]], [[{ spans: [a, b] }]], [[a, b]]])('a conflict may be written as %j', async (conflicts) => {
  expect((await mergeOf({ 'merge.conflicts': JSON.stringify(conflicts) })).conflicts).toEqual([
    { a, b, description: '', resolution: null },
  ]);
});

test.each([
  ['a list of objects', `[{"a": "${a}", "b": "${b}", "description": "Who p`],
  ['a list of lists', `[["${a}", "${b}", "Who p`],
  ['a list of texts', [`{"a": "${a}", "b": "${b}", "description": "Who p`]],
])('a conflict that a length limit cut in %s is marked as cut', async (_, conflicts) => {
  expect((await mergeOf({ 'merge.conflicts': conflicts })).conflicts).toEqual([
    { a, b, description: 'Who p', resolution: null, cut: true },
  ]);
});

test('a cut list of results keeps its whole ids, and a cut list of reasons lends no reason to another result', async () => {
  const attributes = {
    selected_output_refs: `["${a}", "${b.slice(0, 5)}`,
    excluded_output_refs: [b, c],
    exclusion_reason: '["La',
  };
  const { recordedMerges } = await analysisOf(otlp(span('m', 'merge', [0, 1], attributes)));
  expect(recordedMerges[0]).toMatchObject({ selected: [a], excluded: [{ reason: 'La' }, { reason: null }], cut: true });
});

test('the root gives goal, budget, stop reason, tenant and workflow', async () => {
  const attributes = { 'task.goal': 'Ship it', budget_tokens: '500', 'budget.usd': 0.5, 'stop.reason': 'budget_exhausted' };
  const { task } = await analysisOf(
    otlp(span('r', 'task', [0, 1], attributes, [], { traceState: 'tenant=acme, workflow=launch' })),
  );
  expect(task).toMatchObject({
    goal: { text: 'Ship it', evidence: 'recorded' },
    budget: { tokens: 500, usd: 0.5 },
    status: 'stopped',
    stopReason: 'budget_exhausted',
    tenant: 'acme',
    workflow: 'launch',
  });
});

test('a pause raised as an exception is no error', async () => {
  const { run } = await analysisOf(
    otlp(tool('t', 'ask', [0, 1], { error: 'Waiting', 'error.type': 'langgraph.errors.GraphInterrupt' })),
  );
  expect(run.facts[0]).toMatchObject({ error: false, stopReason: 'paused' });
});
