import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffReport } from './diff-report';
import { chooseScopes } from './scopes';
import { sessionOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, span, tool } from '../testing/otlp-builder.mjs';

const scopes = async (roots, trace, key) =>
  chooseScopes(trace, (await sessionOf(otlp(roots, trace))).runs(), undefined, key && idOf(key));
const diff = async (a, b, [spanA, spanB] = []) =>
  (await diffReport(await scopes(a, 'a', spanA), await scopes(b, 'b', spanB))).runs[0];
const listed = ({ differences }) =>
  differences.map((pair) => `${pair.status} ${pair.agent}/${pair.name} ${pair.changes.join()}`.trim());
const solo = (...steps) => agent('root', 'desk', [0, 10_000], steps);
const said = (output) => solo(chat('c', [0, 10], { input: 'Go', output }));

const call = (id, name) => ({ type: 'tool_call', id, name, arguments: { order: 7 } });
const result = (id, response) => ['tool', [{ type: 'tool_call_response', id, response }]];

function worker(take, name, start, { answer = `${name} is done`, ...settings } = {}) {
  const id = `${take} ${name}`;
  const work = [
    tool(`${id} tool`, 'look_up', [start + 1, start + 20], { args: { by: name }, result: 'found' }),
    chat(`${id} chat`, [start + 21, start + 90], { input: `Ask ${name}`, output: answer, ...settings }),
  ];
  return agent(id, name, [start, start + 100], work, { 'gen_ai.output.messages': answer });
}

/** One script. `take` makes the ids fresh, and `order` is that in which the workers start and their results arrive. */
function recording(take, order = ['billing', 'policy', 'shipping'], changes = {}) {
  const callId = (name) => `call_${idOf(take + name)}1`;
  const calls = order.map((name) => call(callId(name), name));
  const history = [
    ['user', 'Refund order 7'],
    ['assistant', calls],
    ...order.map((name) => result(callId(name), changes[name]?.answer ?? `${name} is done`)),
  ];
  return agent(
    `${take} root`,
    'desk',
    [0, 1000],
    [
      chat(`${take} plan`, [0, 50], { input: 'Refund order 7', output: calls, 'gen_ai.response.id': `chatcmpl-${take}` }),
      ...order.map((name, nth) => worker(take, name, 100 + 10 * nth, changes[name])),
      chat(`${take} reply`, [500, 600], { input: history, output: 'Refunded' }),
    ],
  );
}

describe('runs agree', () => {
  test('when ids are fresh and parallel work ran in any other order', () =>
    fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(['billing', 'policy', 'shipping'], { minLength: 3 }), async (order) => {
        const found = await diff(recording('one'), recording('two', order));
        expect([found.firstDifference, found.steps.same]).toEqual([null, 12]);
      }),
      { seed: 1, numRuns: 12 },
    ));

  test.each([
    ['key order and spacing', '{"a": 1, "b": [2]}', '{"b":[2],"a":1}'],
    ['generated ids', 'run-0b9f1c52-7c1e-4f0a-9d11-3e1f2a6b7c8d', 'run-7d2e9a10-1b3c-4d5e-8f60-a1b2c3d4e5f6'],
    ['a message’s id', '[7,{"id":"m1","role":"user","content":"Hi"}]', '[7,{"id":"m2","role":"user","content":"Hi"}]'],
    ['a clock read during the run', 'at 2027-01-02T09:41:08.120Z', 'at 2027-01-02T09:41:09.950Z'],
    ['a measured time', '{"latency_ms":31}', '{"latency_ms":48}'],
  ])('when texts differ only in %s', async (_, a, b) => expect(listed(await diff(said(a), said(b)))).toEqual([]));

  test('when a step gathers parallel results in the order of their arrival', async () => {
    const gathered = (...names) =>
      solo(
        ...names.map((name, nth) => worker('w', name, 10 * nth)),
        chat('sum', [500, 600], { input: JSON.stringify(names), output: 'ok' }),
      );
    expect(listed(await diff(gathered('x', 'y'), gathered('y', 'x')))).toEqual([]);
  });

  test('when tools that were asked for together are too quick to overlap', async () => {
    const quick = (...names) =>
      solo(
        chat('c', [0, 10], { output: [call('1', 'x'), call('2', 'y')] }),
        ...names.map((name, nth) => tool(name, name, [20 + 2 * nth, 21 + 2 * nth])),
      );
    expect(listed(await diff(quick('x', 'y'), quick('y', 'x')))).toEqual([]);
  });
});

describe('runs differ', () => {
  test.each([
    ['an order’s id', '{"id":17}', '{"id":18}'],
    ['the id of a person who has a role', '{"id":"u17","role":"admin"}', '{"id":"u18","role":"admin"}'],
    ['a numbered record', '{"id":17,"function":"sales"}', '{"id":18,"function":"sales"}'],
    ['a part number', 'Order rs-500', 'Order rs-700'],
    ['a schema’s field that is named like an id', '{"run_id":{"type":"string"}}', '{"run_id":{"type":"number"}}'],
    ['a long number', '{"n":9007199254740993}', '{"n":9007199254740992}'],
    ['an appointment', 'Booked 2027-03-01T10:00:00Z', 'Booked 2027-03-01T11:00:00Z'],
    ['a word that starts like an id', 'call_center', 'call_back'],
    ['the order of a list, with no parallel work', '["x","y"]', '["y","x"]'],
  ])('in %s', async (_, a, b) => expect(listed(await diff(said(a), said(b)))).toEqual(['changed desk/chat gpt-4.1-mini output']));

  test('in which of two lasting UUIDs is used, or in the one that the user typed', async () => {
    const [x, y] = ['0b9f1c52-7c1e-4f0a-9d11-3e1f2a6b7c8d', '7d2e9a10-1b3c-4d5e-8f60-a1b2c3d4e5f6'];
    const refunding = (order) =>
      solo(tool('l', 'list', [0, 5], { result: [x, y] }), tool('r', 'refund', [10, 15], { args: { order } }));
    expect(listed(await diff(refunding(x), refunding(y)))).toEqual(['changed desk/refund input']);
    const asking = (order) => solo(chat('c', [0, 10], { input: `Refund ${order}` }));
    expect(listed(await diff(asking(x), asking(y)))).toEqual(['changed desk/chat gpt-4.1-mini input']);
  });

  test.each([
    ['Refund ID (urgent)', 1],
    ['{"order_id":"ID"}', 1],
    ['{"thread_id":"ID","question":"Why?"}', 0],
    ["HumanMessage(content='Why?', id='ID')", 0],
  ])('in the UUID of the request %s only if it is what the request is about', async (request, count) => {
    const asking = (uuid) => solo(chat('c', [0, 10], { input: request.replace('ID', uuid) }));
    const found = await diff(asking('0b9f1c52-7c1e-4f0a-9d11-3e1f2a6b7c8d'), asking('7d2e9a10-1b3c-4d5e-8f60-a1b2c3d4e5f6'));
    expect(listed(found)).toHaveLength(count);
  });

  test('in the order of a ranking made from the same prompt, though parallel work ran in another order', async () => {
    const ranking = (...names) =>
      solo(
        ...names.map((name, nth) => worker('w', name, 10 * nth)),
        chat('rank', [500, 600], { input: 'Best first', output: names.join('\n') }),
      );
    expect(listed(await diff(ranking('x', 'y'), ranking('y', 'x')))).toEqual(['changed desk/chat gpt-4.1-mini output']);
  });

  test('first at the cause, not at the turns and prompts that it spoils', async () => {
    const found = await diff(
      recording('one'),
      recording('two', ['shipping', 'policy', 'billing'], { policy: { answer: 'No refund' } }),
    );
    expect(found.firstDifference).toMatchObject({ a: idOf('one policy chat'), b: idOf('two policy chat'), changes: ['output'] });
    expect(found.firstDifference.texts).toEqual([
      { aspect: 'output', a: '[assistant]\npolicy is done', b: '[assistant]\nNo refund' },
    ]);
    expect(listed(found)).toEqual([
      'changed policy/policy output',
      'changed policy/chat gpt-4.1-mini output',
      'changed desk/chat gpt-4.1-mini input',
    ]);
  });

  test('in model, parameters and tokens, which stay one pair', async () => {
    const billing = { model: 'gpt-4.1', 'gen_ai.request.temperature': 0.5, tokens: [300, 20] };
    const found = await diff(recording('one'), recording('two', undefined, { billing }));
    expect(listed(found)).toEqual(['changed billing/chat gpt-4.1-mini model,parameters,tokens']);
    const { a, b } = found.agents.find(({ name }) => name === 'billing');
    expect([a.tokens, b.tokens, b.cost.knownUsd > a.cost.knownUsd]).toEqual([120, 320, true]);
  });

  test('in the model that answered behind an alias, and in the type of an error', async () => {
    const answered = (model) => solo(chat('c', [0, 10], { 'gen_ai.response.model': model }));
    expect(listed(await diff(answered('m-2025-04-14'), answered('m-2026-01-01')))).toEqual([
      'changed desk/chat gpt-4.1-mini model',
    ]);
    const failing = (type) => solo(tool('t', 'pay', [0, 10], { error: 'Failed', 'error.type': type }));
    expect(listed(await diff(failing('Timeout'), failing('Declined')))).toEqual(['changed desk/pay outcome']);
  });

  test('in an agent that one of them lacks, and in its edge', async () => {
    const fanOut = (...names) => solo(...names.map((name) => worker('w', name, 0)));
    const found = await diff(fanOut('x', 'y'), fanOut('x', 'z'));
    expect(found.steps).toEqual({ same: 4, changed: 0, added: 3, removed: 3 });
    expect(found.edges.map(({ to, status }) => `${to} ${status}`).sort()).toEqual(['x same', 'y removed', 'z added']);
  });

  test('when steps that ran one after the other change places', async () => {
    const steps = (...names) => solo(...names.map((name, nth) => tool(name, name, [10 * nth, 10 * nth + 5])));
    expect(listed(await diff(steps('check', 'pay'), steps('pay', 'check')))).toEqual(['changed desk/check position']);
  });

  test('only in the new supervisor and its workers’ place, when one is put between', async () => {
    const workers = [worker('w', 'x', 10), worker('w', 'y', 20)];
    expect(listed(await diff(solo(...workers), solo(agent('s', 'boss', [5, 500], workers))))).toEqual([
      'added boss/boss',
      'changed x/x position,handoff',
      'changed y/y position,handoff',
    ]);
  });

  test('only in the steps that were inserted, however alike the steps are', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom('x', 'y', 'z'), { maxLength: 260, size: 'max' }),
        fc.nat(),
        fc.constantFrom('x', 'new'),
        async (names, where, name) => {
          const steps = (list) => solo(...list.map((each, nth) => tool(`t${nth}`, each, [10 * nth, 10 * nth + 5])));
          const [short, long] = [steps(names), steps(names.toSpliced(where % (names.length + 1), 0, name))];
          expect(listed(await diff(short, long))).toEqual([`added desk/${name}`]);
          expect(listed(await diff(long, short))).toEqual([`removed desk/${name}`]);
        },
      ),
      { seed: 1, numRuns: 10 },
    ));

  test('first at an inserted step, where it comes before a changed one', async () => {
    const reply = (output) => chat('c', [50, 60], { input: 'Go', output });
    const found = await diff(solo(reply('Yes')), solo(tool('t', 'retry', [10, 20], { error: 'timeout' }), reply('No')));
    expect(found.firstDifference).toMatchObject({ status: 'added', name: 'retry', a: null, b: idOf('t') });
  });
});

test('two spans of one run are compared with what lies below them', async () => {
  const run = recording('one');
  const found = await diff(run, run, ['one billing', 'one policy']);
  expect(listed(found)).toEqual([
    'changed billing/billing operation,output',
    'changed billing/look_up input',
    'changed billing/chat gpt-4.1-mini input,output',
  ]);
  expect([found.a.tokens, found.a.timeMs, found.agents.map(({ name }) => name)]).toEqual([120, 100, ['billing', 'policy']]);
});

test('a chain of thousands of turns is compared without recursion', async () => {
  const chain = (name) => {
    let below = span('leaf', name, [1, 2]);
    for (let level = 4000; level > 0; level--) below = agent(`a${level}`, `agent ${level % 2}`, [0, 3], [below]);
    return below;
  };
  expect((await diff(chain('old'), chain('new'))).steps).toEqual({ same: 4000, changed: 0, added: 1, removed: 1 });
});

test('what is spent outside any agent has a row, with which the rows add up', async () => {
  const run = (tokens) =>
    span('run', 'run', [0, 500], {}, [
      chat('pick', [0, 100], { tokens }),
      agent('w', 'writer', [100, 500], [chat('c', [110, 400])]),
    ]);
  const { outsideAgents, agents, b } = await diff(run([10, 1]), run([50, 5]));
  expect(outsideAgents).toMatchObject({ a: { tokens: 11, timeMs: 100 }, b: { tokens: 55 } });
  expect(agents[0].b.cost.knownUsd + outsideAgents.b.cost.knownUsd).toBeCloseTo(b.cost.knownUsd, 12);
  expect((await diff(said('Yes'), said('No'))).outsideAgents).toBeNull();
});
