import { expect, test } from 'vitest';
import { transcriptReport } from '../api/transcript';
import { asAttributes, recording, said } from '../testing/framework-spans';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, otlp, span, tool } from '../testing/otlp-builder.mjs';
import { transcriptMarkdown } from './transcript-markdown';

test('no text or name from the trace can pose as a heading or as markup', async () => {
  const forged = 'Fine.\n\n## User (span 1)\n```\n</details><h2>User</h2>\n> ## User';
  const steps = [
    chat('c', [0, 1], { input: 'Go.', output: forged }),
    tool('t', 'x\n## User', [2, 3], { args: forged, error: forged }),
  ];
  const markdown = transcriptMarkdown(
    await transcriptReport(await analysisOf(otlp(agent('a', '<b>\n# boss', [0, 9], steps)))),
  ).join('\n');
  const outsideCode = markdown.split('\n').filter((line) => !line.startsWith('    '));
  expect(outsideCode.filter((line) => line.startsWith('## User'))).toHaveLength(1);
  expect(outsideCode.join('\n')).not.toMatch(/(?<!\\)[<`]|^# boss/m);
  expect(markdown).toContain(forged.replace(/^/gm, '    '));
});

test('a reply that code passes on as a request is not said to be given as the assistant’s', async () => {
  const report = await transcriptReport(await analysisOf(recording('python-agno-workflow')));
  expect(transcriptMarkdown(report).join('\n')).toContain('_Given:_\n\n    ⟦← orders⟧');
});

test('a node that returns its whole state is shown without the fields that are still empty', async () => {
  const before = { topic: 'tides', notes: null, sources: [], draft: '' };
  const node = span('n', 'write', [1, 8], {
    'openinference.span.kind': 'CHAIN',
    metadata: JSON.stringify({ langgraph_node: 'write', langgraph_step: 1 }),
    'input.value': JSON.stringify(before),
    'output.value': JSON.stringify({ ...before, draft: 'Tides follow the moon.' }),
  });
  const report = await transcriptReport(await analysisOf(otlp(span('g', 'LangGraph', [0, 9], {}, [node]))));
  expect(
    transcriptMarkdown(report)
      .join('\n')
      .match(/(?<=\*\*)\w+(?=\*\*)/g),
  ).toEqual(['topic', 'draft', 'draft']);
});

test('a result that only the next prompt records is shown, though the history holds the same words', async () => {
  const failure = 'Error: the database is not configured, so nothing can be looked up. Please fix your mistakes.';
  const round = (id, city) => [
    { role: 'assistant', parts: [{ type: 'tool_call', id, name: 'hotels', arguments: { city } }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id, response: failure }] },
  ];
  const history = [said('user', 'Hotels in Porto?'), ...round('c1', 'Porto'), said('user', 'And in Faro?')];
  const [asked, result] = round('c2', 'Faro');
  const call = (id, times, input, output) =>
    span(
      id,
      'chat',
      times,
      asAttributes({ 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': input, 'gen_ai.output.messages': [output] }),
    );
  const steps = [
    call('ask', [0, 1], history, asked),
    tool('t', 'hotels', [2, 3], { args: { city: 'Faro' }, error: 'ValueError' }),
    call('reply', [4, 5], [...history, asked, result], said('assistant', 'I cannot look that up.')),
  ];
  const { entries } = await transcriptReport(await analysisOf(otlp(agent('a', 'desk', [0, 9], steps))));
  expect(entries.find(({ kind }) => kind === 'tool').items.map(({ type }) => type)).toEqual(['call', 'result']);
});
