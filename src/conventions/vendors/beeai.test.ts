import { expect, test } from 'vitest';
import { describedSpan, said } from '../../testing/framework-spans';
import { analysisOf } from '../../testing/open-trace';
import { otlp, span } from '../../testing/otlp-builder.mjs';

test('events typed as agents are not agents, and a tool’s three events are one call', async () => {
  const event = (target, kind, children = []) =>
    span(target, `${target}-1`, [1, 2], { target, 'openinference.span.kind': kind }, children);
  const update = event(
    'agent.react.update',
    'AGENT',
    ['start', 'success', 'finish'].map((phase) => event(`tool.search.${phase}`, 'TOOL')),
  );
  const { run, turns } = await analysisOf(
    otlp(span('r', 'main', [0, 9], { 'beeai.version': '1', source: 'ReActAgent' }, [update])),
  );
  expect(turns.agents.names).toEqual(['ReActAgent']);
  expect(run.facts.filter(({ kind }) => kind === 'tool')).toMatchObject([{ tool: 'search' }]);
});

test('a run’s answer is read out of the message that Python printed', async () => {
  const attributes = { 'beeai.version': '0.1', 'output.value': `{'role': 'assistant', 'text': "It's warm."}` };
  expect((await describedSpan('main', attributes)).output.messages).toMatchObject([said('assistant', "It's warm.")]);
});
