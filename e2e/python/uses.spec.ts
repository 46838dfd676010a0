import { expect, test } from '@playwright/test';
import { delimiter, join } from 'node:path';
import { open } from 'hopscope/api';
import { hopscope, linksIn, startServer } from '../command';
import { PACKAGE, pythonWith, requirementsOf, succeed } from './environments';

const FRAMEWORKS = {
  langgraph: ['langchain', 'langchain-openai'],
  'openai-agents': [],
  smolagents: [],
  'llama-index': ['llama-index-llms-openai'],
  agno: [],
  crewai: [],
  autogen: ['autogen-ext[openai]'],
  'agent-framework': ['agent-framework-openai'],
  adk: [],
  strands: ['strands-agents[openai]'],
  'pydantic-ai': ['pydantic-ai-slim[openai]'],
};
/** The others show a tool's error to the model. */
const STOP_AT_TOOL_ERROR = ['langgraph', 'adk', 'pydantic-ai'];
/** No span names their agents, so inside `hopscope.agent` they take its name. */
const TAKE_OUTER_NAME = ['llama-index'];
const env = { PYTHONPATH: [join(PACKAGE, 'src'), join(PACKAGE, 'examples')].join(delimiter) };

/** Gives the command for one of the programs. The client's layer is installed too, and must add no second record of a call. */
async function commandFor(program, framework) {
  const python = await pythonWith(`${framework}-openai`, [
    ...requirementsOf([framework, 'openai']),
    ...(FRAMEWORKS[framework] ?? []),
  ]);
  return [python, join(PACKAGE, 'tests', 'uses', program), framework.replace('-', '_')];
}

const outputOf = ([python, ...args]) => succeed(python, args, { env: { ...process.env, ...env } });

/** What the program printed, and of each run its goal, its status, its answer, its agents and its input tokens. */
async function recorded(command) {
  const server = await startServer();
  try {
    const { code, stdout, stderr } = await hopscope(['run', '--data', server.data, '--', ...command], { env });
    expect(code, stderr).toBe(0);
    expect(stderr).not.toMatch(/^hopscope:|other traces?|Failed to detach/m);
    const runs = [];
    for (const link of linksIn(stderr)) {
      const trace = await (await fetch(`${server.origin}/v1/traces/${link.searchParams.get('id')}`)).text();
      const { goal, status, answer, agents, usage } = await (await open(Buffer.from(trace)))[0].report();
      runs.push([goal, status, answer?.text, agents.map(({ name, turns }) => `${name} ${turns}`).join(), usage.inputTokens]);
    }
    return { stdout, runs: runs.toSorted() };
  } finally {
    await server.stop();
  }
}

const answered = (goal) => [goal, 'completed', 'Found it.', 'clerk 1', 300];
const failed = (goal) => [goal, 'failed', undefined, 'clerk 1', 100];

for (const framework of Object.keys(FRAMEWORKS)) {
  test(`each run of ${framework} is one trace, however it is started and however it ends`, async () => {
    const { runs } = await recorded(await commandFor('uses.py', framework));
    const plain = ['plain', 'awaited', 'streamed', 'in_threads 1', 'in_threads 2', 'in_tasks 1', 'in_tasks 2'];
    expect(runs).toEqual(
      [
        ...plain.map(answered),
        (STOP_AT_TOOL_ERROR.includes(framework) ? failed : answered)('failing_tool'),
        failed('failing_model'),
        [
          'nested',
          'completed',
          'Found it.',
          TAKE_OUTER_NAME.includes(framework) ? 'desk 1,archive 1' : 'desk 1,clerk 1,archive 1,archivist 1',
          700,
        ],
      ].toSorted(),
    );
  });

  test(`a program that instruments ${framework} itself exports what it would alone, and is recorded once`, async () => {
    const command = await commandFor('own_tracing.py', framework);
    const { stdout, runs } = await recorded(command);
    expect(stdout).toMatch(/llm\.token_count\.prompt|gen_ai\.usage\.input_tokens/);
    expect(stdout).toBe(await outputOf(command));
    expect(runs).toEqual([answered('plain')]);
  });
}

test('the OpenAI Agents SDK is recorded in full, while a program’s processor hears what it would alone', async () => {
  const command = await commandFor('openai_agents_processors.py', 'openai-agents');
  const { stdout, runs } = await recorded(command);
  expect(stdout).toMatch(/^traced \[.*'response'.*\]\nuntraced run \[\]\n.*\nuntraced program \[\]\n$/);
  expect(stdout).toBe(await outputOf(command));
  expect(runs).toEqual([
    ['approved', 'completed', 'Found it.', 'clerk 1', 200],
    ['approved', 'stopped', undefined, 'clerk 1', 100],
    ...['traced', 'untraced program', 'untraced run'].map(answered),
  ]);
});

test('a LangGraph run that waits for a person is stopped, and has no answer yet', async () => {
  const { runs } = await recorded(await commandFor('langgraph_interrupt.py', 'langgraph'));
  expect(runs.map((run) => run.slice(0, 3))).toEqual([
    ['Refund order 1042?', 'stopped', undefined],
    ['approved', 'completed', 'It was approved.'],
  ]);
});

test('a call of Anthropic’s client is recorded once', async () => {
  const { runs } = await recorded(await commandFor('anthropic_client.py', 'anthropic'));
  expect(runs).toEqual(['plain', 'streamed'].map((goal) => [goal, 'completed', 'Found it.', '', 100]));
});

test('Microsoft Agent Framework is recorded in full, while its logs hold what they would alone', async () => {
  const command = await commandFor('agent_framework_logs.py', 'agent-framework');
  const { stdout, runs } = await recorded(command);
  expect(stdout).toContain('KeyError');
  expect(stdout).toBe(await outputOf(command));
  expect(runs).toEqual([answered('failing_tool'), answered('plain')]);
});
