import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf } from '../../api/transcript-wording';
import { transcriptReport } from '../../api/transcript';
import { analysisOf, sessionOf } from '../../testing/open-trace';
import { agent, chat, failing, otlp, span, tool } from '../../testing/otlp-builder.mjs';
import { transcriptOf } from './transcript';

/** Each row of the table has one item. Only a record that repeats another message may have none. */
async function expectEachRowOnce(analysis) {
  const { table, entries } = await transcriptOf(analysis);
  const shown = entries.flatMap(({ items }) => items.flatMap(({ row, isReference }) => (isReference ? [] : row)));
  expect(new Set(shown).size).toBe(shown.length);
  expect(table.rows.filter((row) => !shown.includes(row))).toEqual([]);
  for (const { items } of (await transcriptReport(analysis)).entries)
    for (const item of items)
      expect(
        piecesOf(item)
          .map(({ text }) => text)
          .join(''),
      ).toBe(item.text);
}

const TEXTS = ['Yes.', 'The net debt of Halden Marine is EUR 18.4M.', 'Check the dockets of Halden Marine, please.', '{"n":1}'];
const text = fc.array(fc.constantFrom(...TEXTS), { minLength: 1, maxLength: 2 }).map((texts) => texts.join('\n'));
const name = fc.constantFrom('lead', 'clerk', 'transfer_to_clerk', 'search');
const id = fc.constantFrom('c1', 'c2', undefined);
const content = fc.oneof(
  text,
  fc.record({ type: fc.constant('tool_call'), id, name, arguments: text }).map((part) => [part]),
  fc.record({ type: fc.constant('tool_call_response'), id, response: text }).map((part) => [part]),
);
const { node } = fc.letrec((tie) => ({
  node: fc.record({
    kind: fc.constantFrom('agent', 'chat', 'chat', 'tool', 'step'),
    name,
    start: fc.nat(12),
    length: fc.nat(12),
    input: fc.array(fc.tuple(fc.constantFrom('system', 'user', 'assistant', 'tool'), content), { maxLength: 4 }),
    output: fc.option(content, { nil: undefined }),
    text: fc.option(text, { nil: undefined }),
    children: fc.oneof({ maxDepth: 3, depthIdentifier: 'node' }, fc.constant([]), fc.array(tie('node'), { maxLength: 4 })),
  }),
}));

function spansOf(nodes, path = '') {
  return nodes.map(({ kind, name: called, start, length, input, output, text: said, children }, at) => {
    const [key, times] = [`${path}/${at}`, [start * 5, (start + length) * 5]];
    const below = spansOf(children, key);
    if (kind === 'agent') return agent(key, called, times, below);
    if (kind === 'chat') return chat(key, times, { input, output }, below);
    if (kind === 'tool') return tool(key, called, times, { args: said, result: said && `${said}!` }, below);
    return span(key, called, times, { 'openinference.span.kind': 'CHAIN', 'output.value': said }, below);
  });
}

test('no message is lost or shown twice, whatever the shape and the clocks of the run', async () => {
  const holds = async (nodes) => expectEachRowOnce(await analysisOf(otlp(spansOf(nodes))));
  await fc.assert(fc.asyncProperty(fc.array(node, { minLength: 1, maxLength: 3 }), holds), { seed: 14, numRuns: 300 });
});

const recordings = ['src/conventions/fixtures', 'e2e/recordings', 'public/samples'].flatMap((folder) =>
  readdirSync(folder).map((file) => `${folder}/${file}`),
);
test.each(recordings)('no message of %s is lost or shown twice', async (file) => {
  for (const { analysis } of (await sessionOf(readFileSync(file))).runs()) await expectEachRowOnce(analysis);
});

async function outlineOf(input) {
  const { entries } = await transcriptReport(await analysisOf(input));
  return entries.map(({ depth, kind, agent: who, handoff, branch }) => {
    const what = branch ? `branch ${branch.number}` : handoff ? `${handoff.from} > ${handoff.to}` : `${kind} ${who ?? ''}`;
    return '  '.repeat(depth) + what.trim();
  });
}
const asks = (called, args) => [{ type: 'tool_call', name: called, arguments: args }];

test('a branch reads as a block, with the step that took its output', async () => {
  const outline = await outlineOf(readFileSync('e2e/recordings/langgraph-langsmith-branches-wrong-number.json.gz'));
  expect(outline.filter((line) => /branch|>/.test(line))).toEqual([
    '  branch 1',
    '  supervisor > finance_research',
    '  finance_research > finance_review',
    '  branch 2',
    '  supervisor > legal_research',
    '  legal_research > legal_review',
    'finance_review,legal_review > writer',
  ]);
});

test('a delegate stands inside its call, though it is recorded beside its caller', async () => {
  const lead = agent(
    'lead',
    'lead',
    [0, 100],
    [
      chat('ask', [0, 10], { input: 'Stock?', output: asks('ask_clerk', '{}') }),
      tool('call', 'ask_clerk', [20, 60], { args: '{}', result: 'Twelve.' }),
      chat('reply', [70, 80], { output: 'We have twelve.' }),
    ],
  );
  const clerk = agent('clerk', 'clerk', [30, 50], [chat('count', [30, 50], { output: 'Twelve.' })]);
  expect(await outlineOf(otlp(span('root', 'run', [0, 100], {}, [lead, clerk])))).toEqual([
    'user',
    'tool lead',
    '  lead > clerk',
    '  agent clerk',
    'return lead',
    'agent lead',
  ]);
});

test('turns that answer one another while both are open are read in order of time', async () => {
  const says = (key, at, input, output) => chat(key, [at, at + 5], { input, output });
  const buyer = agent('b', 'buyer', [0, 100], [says('b1', 0, 'Buy.', 'I offer 5.'), says('b2', 40, 'I ask 9.', 'Then 7.')]);
  const seller = agent('s', 'seller', [1, 100], [says('s1', 20, 'I offer 5.', 'I ask 9.'), says('s2', 60, 'Then 7.', 'Sold.')]);
  const { entries } = await transcriptReport(await analysisOf(otlp(span('root', 'deal', [0, 100], {}, [buyer, seller]))));
  expect(entries.flatMap(({ items }) => items.flatMap((item) => (item.type === 'said' ? item.text : [])))).toEqual([
    'Buy.',
    'I offer 5.',
    'I ask 9.',
    'Then 7.',
    'Sold.',
  ]);
  expect(entries.map(({ kind }) => kind)).not.toContain('branch');
});

test('what was said before the request stands before it, and a result that only a prompt records with its call', async () => {
  const history = [
    ['user', 'Hello.'],
    ['assistant', 'Hi.'],
    ['user', 'Stock?'],
  ];
  const call = [{ type: 'tool_call', id: 'c', name: 'count', arguments: '{}' }];
  const result = [{ type: 'tool_call_response', id: 'c', response: '12' }];
  const calls = [
    chat('ask', [0, 1], { input: history, output: call }),
    chat('reply', [2, 3], { input: [...history, ['assistant', call], ['tool', result]], output: 'Twelve.' }),
  ];
  const { entries } = await transcriptReport(await analysisOf(otlp(agent('a', 'clerk', [0, 9], calls))));
  expect(entries.map(({ kind, items }) => [kind, ...items.map((item) => item.text)])).toEqual([
    ['history', 'Hello.', 'Hi.'],
    ['user', 'Stock?'],
    ['agent', '{}', '12'],
    ['agent', 'Twelve.'],
  ]);
});

test('the user’s messages stand between those of a turn that outlasts them, with times and without', async () => {
  const said = ['One?', 'Yes.', 'Two?', 'No.', 'Three?', 'Maybe.'];
  const log = JSON.stringify(said.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })));
  const timed = said.map((words, at) =>
    at % 2
      ? chat(words, [at * 10, at * 10 + 5], { output: words, 'gen_ai.agent.name': 'clerk' })
      : span(words, 'ask', [at * 10, at * 10], { 'openinference.span.kind': 'CHAIN', 'input.value': words }),
  );
  for (const input of [log, otlp(span('root', 'chat', [0, 60], {}, timed))]) {
    const { entries } = await transcriptReport(await analysisOf(input));
    expect(entries.flatMap(({ items }) => items.map((item) => item.text))).toEqual(said);
  }
});

test('an error is told once, where it arose, and a cut reply says so', async () => {
  const cut = chat('c', [0, 1], { input: 'Write.', output: 'Once upon', finish: 'length' });
  const inner = span('parse', 'parse', [2, 3], {}, [], failing('Bad JSON'));
  const { entries } = await transcriptReport(
    await analysisOf(otlp(agent('a', 'poet', [0, 9], [cut, inner], {}, failing('Bad JSON')))),
  );
  expect(entries.map(({ name: step, error, cut: how }) => (error ? `${step}: ${error}` : how))).toEqual([
    undefined,
    'limit',
    'parse: Bad JSON',
  ]);
});

test('calls may nest to any depth', async () => {
  let inner = [chat('c', [0, 1], { input: 'Deep?', output: 'Yes.' })];
  for (let at = 0; at < 6000; at++) inner = [tool(`t${at}`, `tool ${at}`, [0, 1], { args: String(at) }, inner)];
  const { entries } = await transcriptOf(await analysisOf(otlp(inner)));
  expect(entries.find(({ kind }) => kind === 'agent').depth).toBe(6000);
});

test('a reply that only the next prompt records stands with the call that gave it', async () => {
  const asked = [['user', 'Is the port open?']];
  const analysis = await analysisOf(
    otlp(
      agent(
        'a',
        'lead',
        [0, 30],
        [
          chat('first', [1, 5], { input: asked }),
          tool('t', 'look', [6, 9], { args: 'port', result: 'Open until six.' }),
          chat('second', [10, 15], { input: [...asked, ['assistant', 'I will look it up.']], output: 'Yes, until six.' }),
        ],
      ),
    ),
  );
  const { entries } = await transcriptOf(analysis);
  expect(entries.flatMap(({ items }) => items.map(({ row }) => row.text))).toEqual([
    'Is the port open?',
    'I will look it up.',
    'port',
    'Open until six.',
    'Yes, until six.',
  ]);
});

test('work of which nothing is recorded makes no branch', async () => {
  const calls = [
    agent('a', 'lead', [0, 9], [chat('said', [1, 8], { input: 'Is the port open?', output: 'Yes.' })]),
    chat('silent', [2, 7]),
  ];
  const { entries } = await transcriptOf(await analysisOf(otlp(span('root', 'POST /ask', [0, 9], {}, calls))));
  expect(entries.map(({ kind }) => kind)).toEqual(['user', 'agent']);
});
