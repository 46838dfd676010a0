import { describe, expect, test } from 'vitest';
import { handoffComparison } from '../../api/handoff-comparison';
import { Run } from '../../api/run';
import { analysisOf, runOf, sessionOf } from '../../testing/open-trace';
import { agent, chat, idOf, messages, otlp, span, tool } from '../../testing/otlp-builder.mjs';

const calling = (name, args) => [{ type: 'tool_call', name, arguments: args }];
const returning = (response) => [{ type: 'tool_call_response', response }];
const asked = (text) => ({ 'gen_ai.input.messages': messages(['user', text]) });
const workflow = (children, attributes) =>
  span('run', 'run', [0, 1000], { 'gen_ai.operation.name': 'invoke_workflow', ...attributes }, children);

const traced = async (roots, text, at) => new Run(await analysisOf(otlp(roots)), []).origin(text, { span: at && idOf(at) });
const from = (source, id) => ({ source, spanId: idOf(id) });

const QUESTION = 'Refund order A-10442 by May 20, please. Keep the gift wrap.';
const ORDER = '{"order":"A-10442","paid":1900.00}';
const desk = (reply, args = { order: 'A-10442' }) =>
  agent(
    'desk',
    'desk',
    [0, 100],
    [
      chat('ask', [1, 9], {
        input: [
          ['system', 'Refunds take 14 days. Rule 1900.'],
          ['user', QUESTION],
        ],
        output: calling('lookup', args),
      }),
      tool('lookup', 'lookup', [10, 19], { args, result: ORDER }),
      chat('reply', [20, 29], {
        input: [
          ['system', 'Refunds take 14 days. Rule 1900.'],
          ['user', QUESTION],
          ['assistant', calling('lookup', args)],
          ['tool', returning(ORDER)],
        ],
        output: reply,
      }),
    ],
  );

describe('the source of a text', () => {
  const run = desk('A-10442: 1,900 EUR on 2027-05-20, in 14 days. Reference RF-7731, fee 190.');

  test.each([
    ['A-10442', 'user', 'ask'],
    ['2027-05-20', 'user', 'ask'],
    ['1,900', 'tool', 'lookup'],
    ['14 days', 'program', 'ask'],
    ['RF-7731', 'model', 'reply'],
  ])('%s is from the %s', async (text, source, id) => expect(await traced(run, text)).toMatchObject(from(source, id)));

  test('instructions that hold it by chance are listed, and rank last', async () => {
    expect((await traced(run, '1,900')).others).toMatchObject([from('program', 'ask')]);
  });

  test('a model’s own value comes with the nearest that it was given, and that one’s path', async () => {
    expect((await traced(run, '190')).nearest).toMatchObject({ text: '1900.00', spanId: idOf('lookup') });
  });

  test('of a phrase that a model put together comes with its like and with the sources of its values', async () => {
    expect(await traced(desk('The refund for the order A-10442 is sent.'), 'refund for the order A-10442')).toMatchObject({
      ...from('model', 'reply'),
      nearest: { text: 'Refund order A-10442' },
      values: [{ text: 'A-10442', source: 'user' }],
    });
  });

  test('of a call as it is shown, with its tool’s name, is the model that made it', async () => {
    expect(await traced(run, 'lookup(order: "A-10442")')).toMatchObject(from('model', 'ask'));
  });

  test('is null for a text that the run lacks, or has only inside another value', async () => {
    expect([await traced(run, 'Lisbon'), await traced(run, '773')]).toEqual([null, null]);
  });

  test('is no tool that echoes its arguments', async () => {
    const failed = agent(
      'a',
      'a',
      [0, 50],
      [
        chat('ask', [1, 9], { input: 'Cancel my order.', output: calling('cancel', { id: 'Z-4410' }) }),
        tool('cancel', 'cancel', [10, 19], { args: { id: 'Z-4410' }, result: 'Error: Z-4410 not found' }),
      ],
    );
    expect(await traced(failed, 'Z-4410', 'cancel')).toMatchObject(from('model', 'ask'));
  });

  test.each([
    ['not recorded', {}],
    ['redacted', { input: '__REDACTED__ and more' }],
    ['only what was new', { input: 'And then?', 'gen_ai.request.previous_response_id': 'resp_1' }],
    ['a picture', { input: [['user', [{ type: 'blob', mime_type: 'image/png', content: 'AAAA' }]]] }],
  ])('is unknown, and no hint is given, where the prompt is %s', async (_, prompt) => {
    const roots = agent('a', 'a', [0, 50], [chat('call', [1, 9], { ...prompt, output: 'It costs 4,210.' })]);
    expect(await traced(roots, '4210')).toMatchObject({ ...from('unknown', 'call'), reason: expect.any(String) });
    expect((await runOf(otlp(roots))).unsourced).toEqual([]);
  });

  test('is unknown for arguments whose model call is not recorded', async () => {
    const roots = agent('a', 'a', [0, 50], [tool('pay', 'pay', [1, 9], { args: { to: 'DE-7781' }, result: 'done' })]);
    expect(await traced(roots, 'DE-7781')).toMatchObject(from('unknown', 'pay'));
  });

  test('is not a parallel branch, whose value never entered the prompt', async () => {
    const roots = workflow([
      agent('left', 'left', [0, 20], [tool('price', 'price', [1, 5], { args: {}, result: 'costs 4210' })]),
      agent('right', 'right', [0, 40], [chat('guess', [10, 30], { input: 'Guess the cost.', output: 'About 4210.' })]),
    ]);
    expect(await traced(roots, '4210', 'guess')).toMatchObject(from('model', 'guess'));
  });

  test('is found through a prompt into which code pasted it, though clocks overlap', async () => {
    const roots = workflow([
      agent(
        'finder',
        'finder',
        [0, 21],
        [chat('found', [1, 21], { input: 'Find the cost.', output: 'The roof will cost 4210 in all.' })],
      ),
      agent(
        'writer',
        'writer',
        [20, 40],
        [chat('wrote', [20, 30], { input: 'Write up these notes:\nThe roof will cost 4210 in all.', output: 'Budget 4,210.' })],
      ),
    ]);
    expect(await traced(roots, '4,210')).toMatchObject({ ...from('model', 'found'), seenBy: ['writer'] });
  });

  test('is the program for a template’s own words, whatever their role', async () => {
    const roots = workflow(
      [agent('a', 'a', [0, 40], [chat('call', [1, 30], { input: `Answer in under 80 words: ${QUESTION}`, output: 'Done.' })])],
      asked(QUESTION),
    );
    expect([(await traced(roots, 'under 80 words')).source, (await traced(roots, 'gift wrap')).source]).toEqual([
      'program',
      'user',
    ]);
  });

  test('is not the user for what a loop feeds back in the user’s role', async () => {
    const history = [
      ['user', 'Find the cost.'],
      ['assistant', 'Action: search'],
      ['user', 'Observation: 4210'],
    ];
    const roots = agent(
      'a',
      'a',
      [0, 40],
      [
        chat('first', [1, 9], { input: 'Find the cost.', output: 'Action: search' }),
        chat('second', [10, 19], { input: history, output: 'Next.' }),
        chat('third', [20, 29], { input: 'The page shows a fee of 7731.', output: '4210 and 7731.' }),
      ],
    );
    expect([(await traced(roots, '4210', 'second')).source, (await traced(roots, '7731')).source]).toEqual(['tool', 'program']);
  });

  test('in a list of chat messages is any message before the call', async () => {
    const log = [
      ['user', 'I am mia_li_3668.'],
      ['assistant', 'Hello.'],
      ['user', 'Go on.'],
      ['assistant', 'Booked for mia_li_3668.'],
    ];
    const run = new Run(await analysisOf(JSON.stringify(log.map(([role, content]) => ({ role, content })))), []);
    expect(await run.origin('mia_li_3668')).toMatchObject({ source: 'user', spanId: 'step-0' });
  });

  test('may lie in an earlier run of the conversation', async () => {
    const thread = { 'gen_ai.conversation.id': 'c1' };
    const history = [
      ['user', 'Which flight?'],
      ['assistant', 'Take flight TP761 at noon.'],
      ['user', 'Book it.'],
    ];
    const session = await sessionOf([
      otlp(agent('one', 'a', [0, 9], [chat('first', [1, 8], { input: 'Which flight?', output: history[1][1] })], thread), 'one'),
      otlp(
        agent('two', 'a', [20, 29], [chat('second', [21, 28], { input: history, output: 'TP761 is booked.' })], thread),
        'two',
      ),
    ]);
    const [earlier, later] = session.runs().map(({ analysis }) => analysis);
    expect(await new Run(later, []).origin('TP761')).toMatchObject({ ...from('model', 'first'), run: earlier.run.traceIds[0] });
  });

  describe('in a graph', () => {
    const node = (name, step, state, update, children = []) => {
      const values = { 'input.value': JSON.stringify(state), 'output.value': JSON.stringify(update) };
      const metadata = JSON.stringify({ langgraph_node: name, langgraph_step: step });
      return span(name, name, [step * 10, step * 10 + 9], { 'openinference.span.kind': 'CHAIN', metadata, ...values }, children);
    };
    const state = { city: 'Lisbon', budget: 4210 };
    const graph = workflow([
      node('router', 1, {}, state, [chat('routed', [11, 18], { input: 'Pick a city.', output: 'I pick Lisbon.' })]),
      node('guide', 2, state, { ...state, tip: 'Lisbon is hilly.' }, [
        chat('tipped', [21, 28], { input: 'Name a hilly town.', output: 'Lisbon is hilly.' }),
      ]),
      node('hotel', 3, state, { hotel: 'Casa' }, [
        chat('booked', [31, 38], { input: 'Book in Lisbon under 4210.', output: 'Casa, in Lisbon, under 4210.' }),
      ]),
    ]);

    test('follows the state to the step that wrote the key', async () => {
      const { path } = await traced(graph, 'Lisbon', 'booked');
      expect(path.map(({ spanId, act, inferred }) => [spanId, act, inferred])).toEqual([
        [idOf('routed'), 'wrote', false],
        [idOf('router'), 'stored', false],
        [idOf('booked'), 'wrote', false],
      ]);
    });

    test('is the program where a node’s own code made the value', async () => {
      expect(await traced(graph, '4210', 'booked')).toMatchObject(from('program', 'router'));
    });
  });

  test('is found along a path of thousands of steps', async () => {
    const relay = Array.from({ length: 4000 }, (_, at) =>
      agent(
        `t${at}`,
        `a${at % 3}`,
        [at, at + 0.9],
        [chat(`c${at}`, [at + 0.1, at + 0.8], { input: at ? `Leg ${at}: X-9917` : 'Begin.', output: `Leg ${at + 1}: X-9917` })],
      ),
    );
    const found = await traced(span('run', 'run', [0, 5000], {}, relay), 'X-9917');
    expect([found.spanId, found.path.length + found.omittedSteps]).toEqual([idOf('c0'), 4000]);
  });
});

describe('a delegated task', () => {
  const TASK = 'Find a venue in Ghent for 24 people. It must have wheelchair access.';
  const BRIEF = 'Find a venue in Ghent.';
  const CODE = `Thought: delegate.\nprint(scout(task="${BRIEF}"))`;
  const team = (isBeside, output = calling('scout', { task: BRIEF })) => {
    const scout = agent(
      'scout',
      'scout',
      [11, 38],
      [chat('scouted', [12, 30], { input: BRIEF, output: 'De Kelder, at 48 a head.' })],
    );
    const lead = agent(
      'lead',
      'lead',
      [0, 100],
      [
        chat('briefed', [1, 9], { input: TASK, output }),
        tool('call', 'scout', [10, 39], { args: { task: BRIEF }, result: 'De Kelder, at 48 a head.' }, isBeside ? [] : [scout]),
        chat('final', [40, 49], {
          input: [
            ['user', TASK],
            ['assistant', output],
            ['tool', returning('De Kelder, at 48 a head.')],
          ],
          output: 'Book De Kelder.',
        }),
      ],
    );
    return workflow(isBeside ? [lead, scout] : [lead]);
  };

  test.each([false, true])('is followed into the agent (recorded beside its caller: %s)', async (isBeside) => {
    expect(await traced(team(isBeside), 'De Kelder')).toMatchObject({ ...from('model', 'scouted'), agent: 'scout' });
  });

  test('shows the hand-off that dropped a constraint', async () => {
    expect(await traced(team(false), 'wheelchair access')).toMatchObject({
      source: 'user',
      seenBy: ['lead'],
      droppedAt: [{ from: 'lead', to: 'scout', spanId: idOf('briefed') }],
    });
    for (const kept of ['Ghent', 'venue in Ghent for']) expect((await traced(team(false), kept)).droppedAt).toEqual([]);
  });

  test('shows what its sender was told and left out, and no scaffolding as lost', async () => {
    const { told, produced } = await handoffComparison(await analysisOf(otlp(team(false, CODE))), 0);
    expect(told.ranges.map((range) => told.text.slice(...range))).toEqual(['24', 'It must have wheelchair access']);
    expect(produced).toMatchObject({ text: CODE, ranges: [] });
  });
});

describe('a value with no source', () => {
  const reportOn = (reply, args) => runOf(otlp(desk(reply, args)));
  const types = ({ detections }) => detections.map(({ type }) => type);

  test('is a hint, and no fault', async () => {
    const report = await reportOn('1. You get 1,900 for A-10442 on 20 May, as RF-7731.');
    expect([report.unsourced, types(report)]).toEqual([
      [{ text: 'RF-7731', spanId: idOf('reply'), nearest: null, inAnswer: true }],
      [],
    ]);
  });

  test.each(['A-10424', 'A-1042', 'A-70442'])('is an altered value where a tool got %s', async (order) => {
    expect((await reportOn('Done.', { order })).detections).toMatchObject([{ type: 'altered-value', spanIds: [idOf('ask')] }]);
  });

  test.each([
    ['the same id, spelled anew', { order: 'a10442' }],
    ['the next id', { order: 'A-10443' }],
    ['another id beside the right one', { orders: ['A-10442', 'A-10424'] }],
    ['a query that names a neighbour', { q: 'compare with A-70442 please' }],
    ['an id like no other', { order: 'B-99107' }],
  ])('is no altered value where a tool got %s', async (_, args) => expect(types(await reportOn('Done.', args))).toEqual([]));
});
