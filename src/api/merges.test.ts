import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, span, tool } from '../testing/otlp-builder.mjs';
import { mergeDetail } from './merges';

const worker = (name, start) =>
  agent(name, name, [start, start + 2], [chat(`${name} call`, [start, start + 1], { output: name })]);
const merge = (id, start, names) => span(id, 'merge', [start, start + 1], { 'merge.selected_output_refs': names.map(idOf) });

async function unmentioned(children, position = 0) {
  const detail = await mergeDetail(await analysisOf(otlp(agent('lead', 'lead', [0, 99], children))), position);
  return detail.unmentioned.map((input) => input.span.label);
}

test('a worker that a recorded merge neither selects nor excludes is listed, under the merge of its own round', async () => {
  const rounds = [
    worker('a', 1),
    worker('b', 1),
    merge('m', 5, ['a']),
    worker('c', 10),
    worker('d', 10),
    merge('n', 15, ['c']),
    worker('writer', 20),
  ];
  expect(await unmentioned(rounds, 0)).toEqual(['b']);
  expect(await unmentioned(rounds, 1)).toEqual(['d']);
});

test('a worker counts as named through a call inside it, or the tool call that ran it', async () => {
  const called = tool('ask', 'ask_b', [1, 4], {}, [worker('b', 1)]);
  expect(await unmentioned([worker('a', 1), called, worker('c', 1), merge('m', 5, ['a call', 'ask'])])).toEqual(['c']);
});

test('the agent that merges is not one of its own workers', async () => {
  const editor = agent('editor', 'editor', [5, 9], [merge('m', 6, ['a'])]);
  expect(await unmentioned([worker('a', 1), worker('b', 1), editor])).toEqual(['b']);
});
