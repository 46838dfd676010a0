import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jittered, RECORDINGS } from '../../testing/jitter';
import { edgesOf, runOf, sessionOf } from '../../testing/open-trace';
import { agent, chat, otlp, span, tool } from '../../testing/otlp-builder.mjs';

const edgesIn = (analyses) =>
  analyses
    .flatMap(({ handoffs, turns: { agents } }) =>
      handoffs.map(({ from, to, kind }) => `${agents.names[from]} ${kind} ${agents.names[to]}`),
    )
    .sort();

async function expectSteadyEdges(input) {
  const session = await sessionOf(input);
  const edges = edgesIn(session.runs().map(({ analysis }) => analysis));
  for (let seed = 1; seed <= 8; seed++) expect(edgesIn(jittered(session, seed, 3000)), `seed ${seed}`).toEqual(edges);
  return edges;
}

const workflow = (...children) => otlp(span('run', 'run', [0, 5000], {}, children));

test.each(RECORDINGS)('jittering the clocks of %s changes no edge', (path) => expectSteadyEdges(readFileSync(path)));

test('nor of turns that follow one another with no gap', async () => {
  const turns = [...'abac'].map((name, at) => agent(`t${at}`, name, [at * 100, at * 100 + 100]));
  expect(await expectSteadyEdges(workflow(...turns))).toEqual(['a transfer b', 'a transfer c', 'b transfer a']);
});

test('nor of turns that have no span, and end in a brief step', async () => {
  const steps = [...'abab'].flatMap((name, at) => [
    chat(`m${at}`, [at * 100, at * 100 + 99], { 'gen_ai.agent.name': name }),
    tool(`t${at}`, 'note', [at * 100 + 99, at * 100 + 99.5], { 'gen_ai.agent.name': name }),
  ]);
  expect(await expectSteadyEdges(workflow(...steps))).toEqual(['a transfer b', 'a transfer b', 'b transfer a']);
});

test('nor of an agent that runs beside the call that started it', async () => {
  const lead = agent('l', 'lead', [0, 900], [tool('1', 'ask_law', [100, 300]), tool('2', 'ask', [400, 600])]);
  const edges = await expectSteadyEdges(workflow(lead, agent('a', 'law', [100, 300]), agent('b', 'tax', [400, 600])));
  expect(edges).toEqual(['lead delegate law', 'lead delegate tax']);
});

test.each([
  ['was given its result', 1950, 'Check this: The bridge opened in May 1932.', ['first>second']],
  ['was given something else', 1950, 'When did the tunnel open?', []],
  ['was given the same input', 1995, 'When did the bridge open?', []],
])('a turn that slightly overlaps another and %s', async (_, start, input, edges) => {
  const asked = chat('m1', [0, 1900], { input: 'When did the bridge open?', output: 'The bridge opened in May 1932.' });
  const second = agent('b', 'second', [start, 4000], [chat('m2', [start, 4000], { input })]);
  expect(edgesOf(await runOf(workflow(agent('a', 'first', [0, 2000], [asked]), second)))).toEqual(edges);
});

test('pipelines that keep step with one another are told apart by what each turn was given', async () => {
  const notes = ['The lease may be ended after two years.', 'Stamp duty is due within fourteen days.'];
  const turn = (name, start, call) => agent(name, name, [start, start + 90], [chat(`${name} says`, [start, start + 90], call)]);
  const readers = notes.map((output, at) => turn(`read${at}`, 0, { input: 'Read it', output }));
  const edgesGiven = async (inputs) =>
    edgesOf(await runOf(workflow(...readers, ...inputs.map((input, at) => turn(`sum${at}`, 100, { input })))));
  expect((await edgesGiven(notes)).sort()).toEqual(['read0>sum0', 'read1>sum1']);
  expect(await edgesGiven([notes.join(), notes.join()])).toHaveLength(4);
  expect(await edgesGiven([notes[0], notes[0]])).toHaveLength(4);
});
