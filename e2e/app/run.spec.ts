import { expect, test } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { COMMAND, hopscope, linksIn, scratchFolder, startServer } from '../command';

const node = (code) => [process.execPath, '--input-type=module', '--eval', code];

const answering = (...answers) =>
  node(`
    import { setup, withAgent, withTask } from 'hopscope/sdk';
    setup();
    for (const answer of ${JSON.stringify(answers)})
      console.log(await withTask({ goal: 'Who won?' }, () => withAgent({ id: 'lead' }, () => answer)));
  `);

const failingTool = (ending = '') =>
  node(`
    import { setup, withAgent, withTask, withToolCall } from 'hopscope/sdk';
    setup();
    await withTask({ goal: 'Who won?' }, () => withAgent({ id: 'lead' }, async () => {
      await withToolCall({ name: 'scores' }, async () => { throw new Error('No such match'); }).catch(() => {});
      return 'Ann';
    }));
    ${ending}
  `);

let data;
test.beforeEach(() => void (data = scratchFolder()));
test.afterEach(() => rmSync(data, { recursive: true, force: true }));

const run = (flags, command, options) => hopscope(['run', '--data', data, ...flags, '--', ...command], options);

test('with no Hopscope running, each run is stored and printed, and the program keeps its output', async () => {
  const { code, stdout, stderr } = await run([], answering('Ann', 'Bo \u001b[2J'));
  expect([code, stdout]).toEqual([0, 'Ann\nBo \u001b[2J\n']);
  expect(stderr).toMatch(/Who won\?[^]*> Ann[^]*Detections\n {2}None\.[^]*> Bo \\u001b\[2J/);
  expect(stderr).toContain(`Start it with: hopscope --data ${data}`);

  const ids = linksIn(stderr).map(({ searchParams }) => searchParams.get('id'));
  const { runs } = JSON.parse((await hopscope(['inspect', ...ids, '--data', data, '--json'])).stdout);
  expect(runs.map(({ answer }) => answer.text)).toEqual(['Ann', 'Bo \u001b[2J']);
});

test('a running Hopscope is found by its folder, applies its own patterns, and opens the link', async ({ page }) => {
  const server = await startServer(['--redact', 'CUST-\\d+']);
  try {
    const launch = (answer) => hopscope(['run', '--data', server.data, '--', ...answering(answer)]);
    const [{ stderr }, other] = await Promise.all([launch('Ann, or CUST-1234'), launch('Bo')]);
    expect(stderr).not.toMatch(/CUST-1234|> Bo|Start it with/);
    expect(other.stderr).toContain('> Bo');

    const [link] = linksIn(stderr);
    expect(link.origin).toBe(server.origin);
    await page.goto(link.href);
    await expect(page.getByRole('region', { name: 'Answer' })).toContainText('Ann, or [REDACTED]');
  } finally {
    await server.stop();
  }
});

test('--to names a Hopscope, and says so when it cannot be used', async () => {
  const env = { HOPSCOPE_TOKEN: 'a-token-for-this-test' };
  const server = await startServer([], env);
  try {
    const command = ['run', '--to', server.origin, '--', ...answering('Ann')];
    expect(await hopscope(command)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('HOPSCOPE_TOKEN') });
    expect(linksIn((await hopscope(command, { env })).stderr).map(({ origin }) => origin)).toEqual([server.origin]);
  } finally {
    await server.stop();
  }
});

test('a note that names another folder’s server is not followed', async () => {
  const server = await startServer();
  try {
    writeFileSync(join(data, 'server.json'), JSON.stringify({ origin: server.origin }));
    const { stderr } = await run(['--redact', 'CUST-\\d+'], answering('CUST-1234'));
    expect(stderr).toMatch(/> \[REDACTED\][^]*Start it with/);
    expect((await (await fetch(`${server.origin}/api/store/runs`)).json()).runs).toEqual([]);
  } finally {
    await server.stop();
  }
});

test('the exit code is the program’s, else 1 for --fail-on', async () => {
  const codeOf = async (flags, command) => (await run(flags, command)).code;
  expect(await codeOf([], failingTool())).toBe(0);
  expect(await codeOf(['--fail-on', 'ping-pong'], failingTool())).toBe(0);
  expect(await codeOf(['--fail-on', 'tool-error'], failingTool())).toBe(1);
  expect(await codeOf(['--fail-on', 'any'], failingTool('process.exit(7)'))).toBe(7);
  expect(await run(['--fail-on', 'tool-eror'], answering('Ann'))).toMatchObject({ code: 2, stdout: '' });
});

test('the program gets its arguments, its input and the exporters’ variables', async () => {
  const echo = node('console.log(JSON.stringify([process.argv.slice(1), process.env])); process.stdin.pipe(process.stdout)');
  const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'set by the user', OTEL_BSP_SCHEDULE_DELAY: '7' };
  const { stdout, stderr } = await run([], [...echo, '--', '--data', '$HOME; x'], { env, input: 'typed' });
  const [printed, typed] = stdout.split('\n');
  const [given, variables] = JSON.parse(printed);
  expect([given, typed]).toEqual([['--data', '$HOME; x'], 'typed']);
  expect(variables.OTEL_EXPORTER_OTLP_ENDPOINT).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect([variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, variables.OTEL_BSP_SCHEDULE_DELAY]).toEqual([undefined, '7']);
  expect(stderr).toContain('No run was recorded');
});

test('a command that cannot be started is named', async () => {
  expect(await run([], ['no-such-app.py'])).toMatchObject({ code: 2, stderr: expect.stringContaining('python no-such-app.py') });
});

test('SIGTERM is passed on, and the run so far is printed', async () => {
  const waiting = node(`
    import { setup, withTask } from 'hopscope/sdk';
    const { flush } = setup();
    await withTask({ goal: 'Who won?' }, () => flush().then(() => new Promise(() => setInterval(console.log, 50))));
  `);
  const child = spawn(process.execPath, [COMMAND, 'run', '--data', data, '--', ...waiting]);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect(code).toBe(143);
  expect(stderr).toMatch(/Who won\?\nincomplete/);
});
