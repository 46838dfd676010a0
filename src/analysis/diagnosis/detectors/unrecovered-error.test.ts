import { describe, expect, test } from 'vitest';
import { lead, reportOn, typesIn, typesWhileGrowing, worker } from '../../../testing/faults';
import { runOf } from '../../../testing/open-trace';
import { agent, chat, failing, idOf, pairs, span, tool } from '../../../testing/otlp-builder.mjs';

const call = (details, children) => tool('call', 'get_weather', [10, 20], { args: { city: 'Oslo' }, ...details }, children);
const then = (name, args) => tool('next', name, [30, 40], { args, result: 'fine' });
const says = (output) => chat('answer', [50, 60], { output });
const TIMEOUT = { error: 'timed out' };

test.each([
  { error: 'down', status: 504 },
  'Error: disk full',
  { isError: true, content: [] },
  { result: { status: 'error' } },
  { exit_code: 2 },
  'Failed to fetch the weather: connection refused',
  'Error fetching the weather: timeout',
  'HTTP 503 Service Unavailable',
  'Request failed with status code 500',
  'MCP error -32603: no answer',
  "{'error': 'timeout'}",
  "ValueError('bad city')",
  { status: 'failed', reason: 'timeout' },
  { ok: false, message: 'timeout' },
  { errors: [{ message: 'down' }], data: null },
  { errorMessage: 'timeout', errorType: 'Timeout' },
  { status_code: 401, message: 'Unauthorized' },
  { content: [{ type: 'text', text: 'Error: timeout' }] },
  { type: 'error-text', value: 'down' },
])('the result %j is an error under an OK status', async (result) =>
  expect(await typesIn(lead([call({ result })]))).toEqual(['tool-error']),
);

test.each([
  { error: null, value: 1 },
  { fit: 3, error: 0.02 },
  { errors: [] },
  'Errors fell by half. Error: is how such lines begin.',
  'exit code 0',
  'Error 404 is an HTTP status code.',
  'Failed to connect: ten causes\nThe first is a firewall.',
  { payment: 'p1', amount: 5, status: 'failed' },
  { errors: [{ message: 'one field is hidden' }], data: { city: 'Oslo' } },
  { exit_code: 1, stdout: '', stderr: '' },
])('the result %j is none', async (result) => expect(await typesIn(lead([call({ result })]))).toEqual([]));

test('an error is swallowed when the answer says nothing of it', async () => {
  const titleWith = async (output) => (await reportOn(lead([call(TIMEOUT), says(output)]))).detections.map(({ title }) => title);
  expect(await titleWith('It is sunny in Oslo.')).toEqual(['Swallowed error']);
  expect(await titleWith('I could not get the weather.')).toEqual(['Unrecovered error']);
});

test('an error that every span above repeats is reported once, at the call', async () => {
  const request = span('http', 'GET', [11, 19], {}, [], failing('503'));
  const run = await reportOn(
    lead([agent('w', 'weather', [5, 30], [call(TIMEOUT, [request])], {}, failing('timed out'))], {}, failing('timed out')),
  );
  expect(run.detections).toMatchObject([{ type: 'tool-error', agent: 'weather', spanIds: [idOf('call')] }]);
  expect(run.firstDivergence).toBe(idOf('call'));
});

test('an agent that fails by itself is an error too', async () => {
  expect(await typesIn(lead([], {}, failing('KeyError: plan')))).toEqual(['unrecovered-error']);
});

test.each([
  ['another errand with the same tool', then('get_weather', { city: 'Rome' })],
  ['a write about the same thing', then('send_email', { city: 'Oslo' })],
])('%s is no recovery', async (_, next) => expect(await typesIn(lead([call(TIMEOUT), next]))).toEqual(['tool-error']));

test('a retry may still come while the run grows', async () =>
  expect(await typesWhileGrowing(lead([call(TIMEOUT)]))).toEqual([]));

test.each([
  ['a retry', [call(TIMEOUT), then('get_weather', { city: 'Oslo' })]],
  ['corrected arguments', [call({ error: 'unknown city' }), then('get_weather', { city: 'Christiania' })]],
  ['a fallback', [call(TIMEOUT), then('ask_met_office', { place: 'Oslo' })]],
  ['another agent’s fallback', [call(TIMEOUT), agent('b', 'backup', [25, 45], [then('get_cached_weather', { city: 'Oslo' })])]],
  ['a probe', [call({ error: 'not found' }), then('create_city', { name: 'x' })]],
  ['a cancelled rival', [call({ error: 'CancelledError' })]],
  ['a request that the tool tried again', [call({ result: 'sunny' }, [span('http', 'GET', [11, 12], {}, [], failing('429'))])]],
  ['another model', [chat('m', [1, 5], { 'error.type': 'overloaded' }), says('Sunny.')]],
  [
    'a second attempt by the worker',
    [agent('w', 'weather', [1, 9], [], {}, failing('crashed')), worker('w2', 'weather', [10, 20], { output: 'Sunny.' })],
  ],
])('%s leaves a healthy run', async (_, children) => {
  expect(await reportOn(lead(children))).toMatchObject({ detections: [], firstDivergence: null });
});

describe('in a chat log', () => {
  const chatOf = (...list) =>
    runOf(
      JSON.stringify({
        question: 'How much rain fell?',
        history: list.map(([name, content]) => ({ role: 'assistant', name, content })),
      }),
    );
  const code = (text) => ['coder', `Run this:\n\`\`\`python\n${text}\n\`\`\``];
  const PROGRAM = 'import pandas as pd\nrain = pd.read_csv("rain.csv")\nprint(rain.groupby("year").sum())';
  const CRASH = ['shell', 'exitcode: 1 (execution failed)\nTraceback (most recent call last):\nKeyError: year'];
  const OK = ['shell', 'exitcode: 0 (execution succeeded)\n812'];

  test('a crash begins at the step that wrote the code', async () => {
    expect(await chatOf(code(PROGRAM), CRASH, ['judge', 'About 800 mm.'])).toMatchObject({
      detections: [{ type: 'tool-error', spanIds: ['step-1'] }],
      firstDivergence: 'step-0',
    });
  });

  test('code that runs only once it is given made-up data was not corrected', async () => {
    const run = await chatOf(code(PROGRAM), CRASH, code(`# Create mock data\nwrite_rows()\n${PROGRAM}`), OK);
    expect(run).toMatchObject({ detections: [], divergences: [{ spanId: 'step-0' }, { spanId: 'step-2' }] });
  });

  test('corrected code is healthy, while abandoned code and made-up data are leads but no detections', async () => {
    expect((await chatOf(code(PROGRAM), CRASH, code(`${PROGRAM}\nprint(1)`), OK)).firstDivergence).toBeNull();
    const run = await chatOf(code(PROGRAM), CRASH, code('# Mock data for the years\nprint(812)'), OK);
    expect(run).toMatchObject({ detections: [], divergences: [{ spanId: 'step-0' }, { spanId: 'step-2' }] });
  });
});

const inTurn = (...calls) => lead(calls.map(([name, details], at) => tool(`c${at}`, name, [at * 10, at * 10 + 5], details)));
const ran = (command, error) => ['shell', { args: { command }, error, result: error ?? 'ok' }];

test.each([
  ['a search that finds nothing', [ran('cd src && grep -rn "TODO;" .', 'Exit code 1')]],
  ['a look in place of a script', [ran('python3 - <<E\nsave rows\nE', 'Exit code 1'), ran('cat rows.json')]],
  ['files that differ', [ran('diff a b', 'Exit code 1\n1c1')]],
  ['another command after a timeout', [ran('npm run dev', 'Command timed out'), ran('node server.js &')]],
  [
    'a command in place of an edit',
    [['edit', { args: { path: 'app/cart.ts' }, error: 'No match' }], ran('sed -i 1d app/cart.ts')],
  ],
  [
    'a search in other words after an outage',
    [
      ['web_search', { args: { q: 'tidal power capacity' }, ...TIMEOUT }],
      ['web_search', { args: { q: 'installed marine energy' }, result: '1 GW' }],
    ],
  ],
  ['a log that was asked for', [['read_file', { args: { path: 'app.log' }, result: 'ERROR: disk full\nERROR: write failed' }]]],
  ['the record of a failed job', [['get_job', { args: { id: 12 }, result: { job_id: 12, node: 'b', error: 'OOMKilled' } }]]],
])('%s is no error left standing', async (_, calls) => expect(await typesIn(inTurn(...calls))).toEqual([]));

test.each([
  ['a script that fails in silence', [ran('./release.sh', 'Exit code 1')]],
  ['a search that is refused', [ran('grep -r x /root', 'Exit code 2')]],
  ['a push after which the agent only looks', [ran('git push origin main', 'Exit code 1\nrejected'), ran('git log -1')]],
  ['a log that cannot be had', [['get_logs', { args: { pod: 'api' }, result: 'Error: connection timed out' }]]],
  ['a record that cannot be had', [['get_job', { args: { id: 12 }, result: { job_id: 12, error: 'Forbidden' } }]]],
])('%s is an error', async (_, calls) => expect(await typesIn(inTurn(...calls))).toEqual(['tool-error']));

test('a run has failed if its last agent has and nothing gave a result, or if an exception escaped from it', async () => {
  const crashed = agent('a', 'a', [0, 90], [], {}, failing('boom'));
  const statusOf = async (children, fields) => (await reportOn(span('main', 'main', [0, 900], {}, children, fields))).status;
  const thrown = (escaped) => ({ events: [{ name: 'exception', attributes: pairs({ 'exception.escaped': escaped }) }] });
  expect(await statusOf([crashed])).toBe('failed');
  expect(await statusOf([crashed, worker('b', 'b', [100, 200], { output: 'Hello.' })])).toBe('completed');
  expect([await statusOf([], thrown(true)), await statusOf([], thrown(false))]).toEqual(['failed', 'completed']);
});
