import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { agent, chat, idOf, otlp, records, request, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test } from '../fixtures';

const send = (origin, body) =>
  fetch(`${origin}/v1/traces`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
const line = (spans) => `${JSON.stringify(request(spans))}\n`;

test('the example’s run appears in the list, and its graph and panels grow on the page', async ({ page, ui }) => {
  const server = await startServer();
  await page.goto(server.origin);
  const example = spawn(process.execPath, ['examples/refund-desk/run.mjs'], {
    env: { ...process.env, OTEL_EXPORTER_OTLP_ENDPOINT: server.origin },
  });
  const exited = once(example, 'exit');
  await page.getByRole('link', { name: /Order 1042/ }).click();
  for (const worker of ['policy', 'faq', 'orders', 'fraud']) await expect(ui.edge('orchestrator', worker)).toBeAttached();
  await ui.side.getByRole('tab', { name: /^Conflicts/ }).click();
  await expect(ui.side).toContainText('The policy allows 60 days');
  await ui.side.getByRole('tab', { name: /^Exclusions/ }).click();
  await expect(ui.side).toContainText('It rests on edition 5');
  expect(await exited).toEqual([0, null]);
  await expect(page.getByRole('region', { name: 'Run' })).toContainText('completed');
  await server.stop();
});

test('a late parent replaces its running placeholder, and the selected row stays where it is', async ({ page, ui, server }) => {
  const calls = (prefix, from) => Array.from({ length: 100 }, (_, at) => chat(`${prefix}${at}`, [from + at, from + at + 1]));
  const all = records(
    agent(
      'root',
      'lead',
      [0, 999],
      [agent('early', 'first', [0, 200], calls('e', 0)), agent('late', 'second', [500, 700], calls('l', 500))],
    ),
    'late parent',
  );
  const isFirst = ({ parentSpanId }) => parentSpanId === idOf('late');
  await send(server.origin, line(all.filter(isFirst)));
  await page.goto(`/?source=local&id=${traceIdOf('late parent')}`);
  await expect(ui.row(idOf('late'))).toContainText('running');
  await expect(page.getByRole('region', { name: 'Notices' })).toHaveCount(0);
  await ui.row(idOf('l5')).click();
  await ui.grid.evaluate((grid) => grid.scrollTo(0, 60));
  const offsetInGrid = async () => (await ui.selected.boundingBox()).y - (await ui.grid.boundingBox()).y;
  const before = await offsetInGrid();

  await send(server.origin, line(all.filter((span) => !isFirst(span))));
  await expect(ui.grid).toHaveAttribute('data-span-count', '203');
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('l5'));
  await expect.poll(offsetInGrid).toBe(before);
});

test('a file named on the command line is followed, through a half-written line and a rewrite', async ({ page, ui }) => {
  const folder = scratchFolder();
  const path = join(folder, 'growing trace.jsonl');
  const spans = records(
    agent(
      'root',
      'lead',
      [0, 99],
      [1, 2, 3].map((at) => chat(`m${at}`, [at, at + 1])),
    ),
  );
  const lines = spans.map((span) => line([span]));
  writeFileSync(path, lines[0]);
  const server = await startServer([path]);
  await page.goto(server.address);
  await expect(ui.grid).toHaveAttribute('data-span-count', '1');
  appendFileSync(path, lines[1] + lines[2].slice(0, 60));
  await expect(ui.grid).toHaveAttribute('data-span-count', '2');
  appendFileSync(path, lines[2].slice(60));
  await expect(ui.grid).toHaveAttribute('data-span-count', '3');
  writeFileSync(path, JSON.stringify(request(spans), null, 2));
  await expect(ui.grid).toHaveAttribute('data-span-count', '4');
  await expect(page.getByRole('region', { name: 'Notices' })).toHaveCount(0);
  await server.stop();
  rmSync(folder, { recursive: true });
});

test('an expired payload says so on the page', async ({ page, ui }) => {
  const server = await startServer(['--keep-payloads', '0s']);
  const id = traceIdOf('refund-desk');
  await send(server.origin, readFileSync('public/samples/refund-desk.json'));
  await expect.poll(async () => (await fetch(`${server.origin}/v1/traces/${id}`)).text()).not.toContain('88231');
  await page.goto(`${server.origin}/?source=local&id=${id}&span=${idOf('billing')}`);
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('expired');
  await expect(ui.payload).toContainText('expired');
  await server.stop();
});

test('a stored conversation opens as one run, follows another server on its folder, and says when it is deleted', async ({
  page,
  ui,
}) => {
  const data = scratchFolder();
  const [server, other] = await Promise.all([startServer(['--data', data]), startServer(['--data', data])]);
  const turn = (name, at) => otlp(agent(name, name, [at, at + 9], [], { 'gen_ai.conversation.id': 'chat/7' }), name);
  await send(server.origin, turn('first', 0));
  await page.goto(server.origin);
  await send(other.origin, turn('second', 10));
  await page.getByRole('link', { name: 'Open the conversation' }).first().click();
  await expect(ui.grid).toHaveAttribute('data-span-count', '2');
  await send(other.origin, turn('third', 20));
  await expect(ui.grid).toHaveAttribute('data-span-count', '3');

  const inspect = (...args) => hopscope(['inspect', traceIdOf('first'), '--data', data, '--json', ...args]);
  const reports = await Promise.all([inspect(), inspect('--conversation', 'chat/7')]);
  expect(reports.map(({ stdout }) => JSON.parse(stdout).runs[0].spanCount)).toEqual([1, 3]);

  await page.goto(`${server.origin}/?source=local&id=${traceIdOf('first')}`);
  await expect(ui.grid).toHaveAttribute('data-span-count', '1');
  await fetch(`${server.origin}/api/store/runs/${traceIdOf('first')}`, { method: 'DELETE' });
  await expect(page.getByRole('alert')).toContainText('has been deleted');
  expect(await inspect()).toMatchObject({ code: 2, stderr: expect.stringContaining('is stored in') });
  await Promise.all([server.stop(), other.stop()]);
  rmSync(data, { recursive: true });
});

test('an export that offers an upgrade to HTTP/2, as Java’s client does, is stored', async () => {
  const server = await startServer();
  const headers = {
    'content-type': 'application/json',
    connection: 'Upgrade, HTTP2-Settings',
    upgrade: 'h2c',
    'http2-settings': '',
  };
  const sending = httpRequest(`${server.origin}/v1/traces`, { method: 'POST', headers });
  const [reply] = await once(sending.end(otlp(chat('m', [0, 1]), 'java')), 'response');
  expect([reply.statusCode, (await fetch(`${server.origin}/v1/traces/${traceIdOf('java')}`)).status]).toEqual([200, 200]);
  await server.stop();
});

test('a store that cannot be opened is reported in the terminal', async () => {
  const server = await startServer(['--data', 'package.json']);
  expect((await send(server.origin, otlp(chat('m', [0, 1])))).status).toBe(503);
  await server.printed(/could not be stored.*package\.json.*--data/);
  await server.stop();
});

test('the selected row stays in view when rows go in above it and the graph takes its room', async ({ page, ui, server }) => {
  const calls = (prefix, from, length) => Array.from({ length }, (_, at) => chat(`${prefix}${at}`, [from + at, from + at + 1]));
  const all = records(
    agent('root', 'lead', [0, 999], [...calls('early', 0, 60), ...calls('own', 500, 20), agent('helper', 'helper', [800, 900])]),
    'growing above',
  );
  const named = (...names) => all.filter(({ spanId }) => names.map(idOf).includes(spanId));
  const numbered = (prefix, length) => Array.from({ length }, (_, at) => `${prefix}${at}`);
  await send(server.origin, line(named('root', ...numbered('own', 20))));
  await page.goto(`/?source=local&id=${traceIdOf('growing above')}`);
  await ui.row(idOf('own18')).click();

  await send(server.origin, line(named(...numbered('early', 60))));
  await expect(ui.grid).toHaveAttribute('data-span-count', '81');
  await expect(ui.row(idOf('own18'))).toBeInViewport({ ratio: 0.9 });
  await send(server.origin, line(named('helper')));
  await expect(ui.node('helper')).toBeVisible();
  await expect(ui.row(idOf('own18'))).toBeInViewport({ ratio: 0.9 });
});
