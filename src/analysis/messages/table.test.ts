import { expect, test } from 'vitest';
import { analysisOf } from '../../testing/open-trace';
import { agent, chat, messages, otlp, span, tool } from '../../testing/otlp-builder.mjs';
import { inputsOf, messageTable } from './table';

const tableIn = async (roots) => messageTable(await analysisOf(otlp(roots)));
const rowsIn = async (roots) => (await tableIn(roots)).rows.map(({ author, text }) => `${author}: ${text}`);
const asks = (name, args, id?) => [{ type: 'tool_call', id, name, arguments: args }];
const answers = (response, id?) => [{ type: 'tool_call_response', id, response }];
const step = (id, times, input, output, children = []) =>
  span(id, id, times, { 'openinference.span.kind': 'CHAIN', 'input.value': input, 'output.value': output }, children);

/** A model asks for a tool, and is called again with the history as `resent` spells it. */
const loop = ({ asked = '{"city":"Ghent"}', ran = asked, result = 'Sunny', resent = [asked, result] }) =>
  agent(
    'a',
    'guide',
    [0, 9],
    [
      chat('ask', [0, 1], { input: 'Weather?', output: asks('weather', asked) }),
      tool('call', 'weather', [2, 3], { args: ran, result }),
      chat('reply', [4, 5], {
        input: [
          ['user', 'Weather?'],
          ['assistant', asks('weather', resent[0])],
          ['tool', answers(resent[1])],
        ],
        output: 'Done.',
      }),
    ],
  );

test('resent history has one row per message, with who wrote it', async () => {
  const table = await tableIn(loop({}));
  expect(await rowsIn(loop({}))).toEqual(['user: Weather?', 'model: {"city":"Ghent"}', 'tool: Sunny', 'model: Done.']);
  expect(inputsOf(table, table.exchanges.at(-1))).toEqual(table.rows.slice(0, 3));
  expect(table.exchanges.find(({ kind }) => kind === 'tool').request).toBe(table.rows[1]);
});

test.each([
  ['spaced JSON', { resent: ['{"city": "Ghent"}', 'Sunny'] }],
  ['a result in JSON’s quotes', { resent: ['{"city":"Ghent"}', '"Sunny"'] }],
  ['a whole number as a float', { result: '3', resent: ['{"city":"Ghent"}', '3.0'] }],
  ['arguments as Python prints them, under input', { ran: `{"input":"{'city': 'Ghent'}"}` }],
  ['a lone argument without its name', { ran: 'Ghent' }],
])('%s is the same message', async (_, spelling) => {
  expect(await rowsIn(loop(spelling))).toHaveLength(4);
});

test.each([
  ['a tool that ran with other arguments', { ran: '{"city":"Gent"}' }, 'program: {"city":"Gent"}'],
  ['an argument under another name', { ran: '{"town":"Ghent"}' }, 'program: {"town":"Ghent"}'],
  ['a result that was changed on its way', { result: '3', resent: ['{"city":"Ghent"}', '30'] }, 'tool: 30'],
])('%s has a row of its own', async (_, spelling, row) => {
  expect(await rowsIn(loop(spelling))).toContain(row);
});

test('two calls that say the same make two rows', async () => {
  const calls = [0, 2].map((at) => chat(`c${at}`, [at, at + 1], { input: 'Ready?', output: 'No.' }));
  expect(await rowsIn(agent('a', 'guide', [0, 9], calls))).toEqual(['user: Ready?', 'model: No.', 'model: No.']);
});

test('a reply that is recorded in the pieces of its stream is one row', async () => {
  const pieces = Array.from({ length: 20 }, (_, at) => ['assistant', ` w${at}`]);
  const rows = await rowsIn(chat('c', [0, 1], { input: 'Count.', 'gen_ai.output.messages': messages(...pieces) }));
  expect(rows).toEqual(['user: Count.', `model: ${pieces.map(([, text]) => text).join('')}`]);
});

test('a step returns what the model call that is recorded beside it wrote', async () => {
  const beside = [step('node', [1, 6], undefined, 'Paris.'), chat('c', [2, 5], { input: 'Capital?', output: 'Paris.' })];
  expect(await rowsIn(span('root', 'request', [0, 9], {}, beside))).toEqual(['user: Capital?', 'model: Paris.']);
});

test('a span around an agent that is typed as a model call says nothing of its own', async () => {
  const inner = agent('a', 'guide', [1, 8], [chat('c', [2, 5], { input: 'Capital?', output: 'Paris.' })]);
  const attributes = { 'openinference.span.kind': 'LLM', 'input.value': 'Capital?', 'output.value': 'Paris.' };
  expect(await rowsIn(span('root', 'handle', [0, 9], attributes, [inner]))).toEqual(['user: Capital?', 'model: Paris.']);
});

test('the request is the user’s whichever of the agents that run side by side is first to get it', async () => {
  const worker = (name, from, callFrom) =>
    agent(name, name, [from, 9], [chat(`${name} call`, [callFrom, 8], { input: 'Why?', output: name })]);
  const rows = await rowsIn(agent('team', 'team', [0, 10], [worker('logs', 1, 4), worker('metrics', 2, 3)]));
  expect(rows[0]).toBe('user: Why?');
});

test('what a graph’s node says on a visit in which it calls no model is the program’s', async () => {
  const visit = (at, output, children = []) => {
    const metadata = JSON.stringify({ langgraph_node: 'review', langgraph_step: at, langgraph_checkpoint_ns: `review:${at}` });
    return span(
      `visit ${at}`,
      'review',
      [at, at + 1],
      { 'openinference.span.kind': 'CHAIN', metadata, 'output.value': output },
      children,
    );
  };
  const visits = [visit(1, 'Again.', [chat('c', [1, 2], { input: 'Good?', output: 'Again.' })]), visit(3, 'Too many rounds.')];
  expect(await rowsIn(span('graph', 'graph', [0, 9], {}, visits))).toEqual([
    'user: Good?',
    'model: Again.',
    'program: Too many rounds.',
  ]);
});

test('a record that a later step is given is not the user’s', async () => {
  const steps = [step('first', [0, 1], '{"query":"Why?"}', 'a'), step('second', [2, 3], '{"event":"Next","n":2}', 'b')];
  expect(await rowsIn(span('root', 'flow', [0, 9], {}, steps))).toContain('program: {"event":"Next","n":2}');
});
