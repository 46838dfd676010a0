import { expect, test } from 'vitest';
import { describedSpan, said, troubleIn } from '../../testing/framework-spans';
import { analysisOf, edgesOf, runOf } from '../../testing/open-trace';
import { failing, otlp, pairs, span } from '../../testing/otlp-builder.mjs';

const event = (name, attributes) => ({ name, attributes: pairs(attributes) });
const typed = (type, attributes = {}) => ({ 'monocle_apptrace.version': '1', 'span.type': type, ...attributes });

test('a model call’s messages and tokens are in events', async () => {
  const events = [
    event('data.input', { input: ['{"system":"Be brief"}', '{"HumanMessage":"Hi"}'] }),
    event('metadata', { prompt_tokens: 9, completion_tokens: 2 }),
  ];
  expect(await describedSpan('create', typed('inference'), { events })).toMatchObject({
    input: { messages: [said('system', 'Be brief'), said('user', 'Hi')] },
    tokens: { input: 9, output: 2 },
  });
});

test('a transfer is one hand-off, and the exception that carries it is no error', async () => {
  const transfer = span('d', 'tool', [1, 2], typed('agentic.delegation', { 'entity.1.to_agent': 'hotel' }));
  const raised = { ...failing('Error occurred'), events: [event('data.output', { response: 'ParentCommand' })] };
  const trace = otlp(
    span('w', 'workflow', [0, 9], typed('workflow'), [
      span('a', 'invoke', [0, 3], typed('agentic.invocation', { 'entity.1.name': 'lead' }), [transfer], raised),
      span('b', 'invoke', [4, 8], typed('agentic.invocation', { 'entity.1.name': 'hotel' })),
    ]),
  );
  expect(edgesOf(await runOf(trace))).toEqual(['lead>hotel']);
  expect(troubleIn(await analysisOf(trace))).toEqual([]);
});

test('tool calls and their results are part of the conversation', async () => {
  const input = [
    { user: 'Hi' },
    { tool_function: 'look', tool_arguments: '{}', call_id: 'c1' },
    { call_id: 'c1', output: 'Sun' },
  ];
  const events = [
    event('data.input', { input: input.map((item) => JSON.stringify(item)) }),
    event('data.output', { response: JSON.stringify({ tools: [{ tool_id: 'c2', tool_name: 'book', tool_arguments: '{}' }] }) }),
  ];
  expect(await describedSpan('create', typed('inference'), { events })).toMatchObject({
    input: { messages: [said('user', 'Hi'), { parts: [{ id: 'c1', name: 'look' }] }, { parts: [{ id: 'c1', result: 'Sun' }] }] },
    output: { messages: [{ parts: [{ type: 'tool-call', id: 'c2', name: 'book' }] }] },
  });
});

test('entities that an export has gathered in a list still name the agent', async () => {
  expect(await describedSpan('invoke', typed('agentic.invocation', { entity: [{ name: 'lead' }] }))).toMatchObject({
    agent: 'lead',
  });
});

test('calls that are listed as texts in the assistant’s name are calls', async () => {
  const input = [JSON.stringify({ assistant: ['{"tool_function":"book","tool_arguments":"{}"}'] })];
  const { input: read } = await describedSpan('create', typed('inference'), { events: [event('data.input', { input })] });
  expect(read.messages[0].parts).toMatchObject([{ type: 'tool-call', name: 'book', arguments: '{}' }]);
});

test('a conversation that Python printed as one text is read as messages', async () => {
  const events = [event('data.input', { input: "[{'system': 'Be brief'}, {Role(value='user'): 'Hi'}]" })];
  const { input } = await describedSpan('create', typed('inference'), { events });
  expect(input.messages).toMatchObject([said('system', 'Be brief'), said('user', 'Hi')]);
});

test('a CrewAI task is a step, and its agent follows that of the task before', async () => {
  const invoked = (id, method, name, times, children) =>
    span(id, `crewai.${method}`, times, typed('agentic.invocation', { 'entity.1.name': name }), children);
  const task = (name, times) =>
    invoked(`task-${name}`, 'task.Task.execute_sync', `${name} task`, times, [
      invoked(name, 'agent.Agent.execute_task', name, times),
    ]);
  const crew = span('c', 'crewai.crew.Crew.kickoff', [0, 90], typed('agentic.turn'), [
    task('hotel', [0, 40]),
    task('flight', [50, 90]),
  ]);
  expect(edgesOf(await runOf(otlp(crew)))).toEqual(['hotel>flight']);
});
