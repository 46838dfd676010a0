import { expect, test } from 'vitest';
import { edgesOf, runOf } from '../../testing/open-trace';

test('APM spans are known by their resource, and a parent of 0 is none', async () => {
  const spans = [
    ['CrewAI Crew', 'Crew Kickoff'],
    ['Task Execution Lead', 'CrewAI Agent'],
    ['Ask question to coworker', 'CrewAI Tool'],
    ['Guide', 'CrewAI Agent'],
    ['openai.request', 'createChatCompletion', { 'openai.request.model': 'gpt-4o' }],
  ].map(([name, resource, meta = {}], at) => ({
    name,
    resource,
    meta,
    trace_id: 7,
    span_id: at + 1,
    parent_id: at,
    start: 1.8e18,
    duration: 1e9,
  }));
  const run = await runOf(JSON.stringify([spans]));
  expect(edgesOf(run)).toEqual(['Task Execution Lead>Guide']);
  expect(run.spanCount).toBe(5);
  expect(run.notices.map(({ type }) => type)).not.toContain('missing-parent');
});
