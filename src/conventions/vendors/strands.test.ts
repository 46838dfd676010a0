import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { agentsOf, recording, troubleIn } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';

test.each(['strands-tool-retry', 'strands-latest-tool-retry'])(
  '%s: content comes from events, and a token limit is a cut',
  async (name) => {
    const [run, analysis] = [await runOf(recording(name)), await analysisOf(recording(name))];
    expect(run).toMatchObject({
      goal: 'Plan my trip.',
      handoffs: [{ from: 'boss', to: 'stock', payload: expect.stringContaining('check') }],
    });
    expect(troubleIn(analysis)).toEqual(expect.arrayContaining(['stock: look failed', 'boss: truncated']));
    expect(analysis.run.content(analysis.turns.kinds.indexOf('tool')).output.text).toBe('gave up');
  },
);

test('a graph’s edges come from what each node was given, so a short branch hands nothing to a long one', async () => {
  expect(edgesOf(await runOf(recording('strands-graph'))).toSorted()).toEqual(['a1>a2', 'a2>j', 'b1>j', 'p>a1', 'p>b1']);
});

test('a swarm is no agent, and its members name each other by id', async () => {
  const run = await runOf(recording('strands-swarm'));
  expect(agentsOf(run)).toEqual(['x', 'y']);
  expect(edgesOf(run)).toEqual(['x>y', 'y>x', 'x>y', 'y>x']);
});

test.each([
  ['its node’s id', (text) => text],
  ['its result, where the id is not the agent’s name', (text) => text.replaceAll('From eu:', 'From node_1:')],
])('in a Python graph, a node follows only the one that its input gives by %s', async (_, change) => {
  expect(edgesOf(await runOf(change(gunzipSync(recording('strands-python-graph')).toString())))).toEqual(['eu>writer']);
});
