import { expect, test } from 'vitest';
import { recording } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';
import { agent, chat, idOf, otlp, records, request, span, traceIdOf } from '../../testing/otlp-builder.mjs';

const linksTo = (...ids) => ({ links: ids.map((id) => ({ traceId: traceIdOf('trace'), spanId: idOf(id) })) });

test('links give a workflow’s edges, through executors that are no agents', async () => {
  const executor = (id, [start, end], from, isAgent = true) =>
    span(
      `run-${id}`,
      `executor.process ${id}`,
      [start, end],
      { 'executor.id': id },
      [
        ...(isAgent ? [agent(id, id, [start, end - 1])] : []),
        span(`sent-${id}`, 'message.send', [end - 1, end], { 'message.type': 'Reply' }),
      ],
      linksTo(...from.map((sender) => `sent-${sender}`)),
    );
  const executors = [
    executor('a1', [0, 10], []),
    executor('b1', [0, 10], []),
    executor('a2', [20, 30], ['a1']),
    executor('pack', [20, 30], ['b1'], false),
    executor('join', [40, 50], ['a2', 'pack']),
  ];
  const run = await runOf(otlp(span('w', 'workflow.run', [0, 50], { 'workflow.id': 'w' }, executors)));
  expect(edgesOf(run).toSorted()).toEqual(['a1>a2', 'a2>join', 'b1>join']);
});

test.each(['first', 'second'])('an edge stands although the span of the %s executor was never exported', async (lost) => {
  const executor = (id, [start, end], from) => {
    const work = [
      agent(id, id, [start, end - 1]),
      span(`sent-${id}`, 'message.send', [end - 1, end], { 'message.type': 'Reply' }),
    ];
    return span(`run-${id}`, 'executor.process', [start, end], { 'executor.id': id }, work, linksTo(...from));
  };
  const routed = span('edge', 'edge_group.process', [110, 111], { 'edge_group.type': 'Single' }, [], linksTo('sent-first'));
  const steps = [executor('first', [0, 100], []), routed, executor('second', [120, 200], ['sent-first'])];
  const spans = records(span('w', 'workflow.run', [0, 200], { 'workflow.id': 'w' }, steps));
  const run = await runOf(JSON.stringify(request(spans.filter(({ spanId }) => spanId !== idOf(`run-${lost}`)))));
  expect(edgesOf(run)).toEqual(['first>second']);
});

test.each([
  ['while it streams are its own', [2, 8], 3],
  ['after it has ended are not its own', [20, 28], 1],
])('the calls that lie beside an agent %s', async (_, times, spans) => {
  const work = [agent('a', 'writer', [1, 9]), chat('c', times, { input: 'Go.', output: 'Done.' })];
  const executor = span('e', 'executor.process writer', [0, 30], { 'executor.id': 'writer' }, work);
  const run = await runOf(otlp(span('w', 'workflow.run', [0, 30], { 'workflow.id': 'w' }, [executor])));
  expect(run.agents.map(({ name, spanCount }) => [name, spanCount])).toEqual([['writer', spans]]);
});

test('an executor that only runs an agent, or passes on what others said, is folded away', async () => {
  const { run } = await analysisOf(recording('python-agent-framework-handoff'));
  expect(run.facts.filter(({ kind, plumbing }) => kind === 'step' && !plumbing)).toEqual([]);
});
