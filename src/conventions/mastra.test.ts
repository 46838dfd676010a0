import { expect, test } from 'vitest';
import { recording } from '../testing/framework-spans';
import { analysisOf } from '../testing/open-trace';

test('a model call shows the reply that only its step records', async () => {
  const { run, turns } = await analysisOf(recording('mastra-supervisor'));
  expect(turns.agents.names).toEqual(['Analytics Supervisor', 'SQL Analyst', 'Chart Builder']);
  expect(run.content(turns.kinds.indexOf('model')).output.messages[0].parts).toMatchObject([
    { type: 'tool-call', name: 'agent-sqlAnalyst' },
  ]);
});
