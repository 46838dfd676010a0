import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { API_KEY, BREAKOUT, leakyRun, PASSWORD, PRIVATE_TEXT } from '../../src/testing/leaky-run';
import { idOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope } from '../command';
import { expect, test } from '../fixtures';
import { download } from '../share-dialog';
import { staticHost } from '../static-host';

const SAMPLE = 'public/samples/refund-desk.json';

function recordRequests(page) {
  const requests = [];
  page.context().on('request', (request) => /^(?:blob|data):/.test(request.url()) || requests.push(request.url()));
  return requests;
}

test('the app works from a static host under a sub-path, and shares a page that opens offline on the selection', async ({
  page,
  ui,
}) => {
  const policy = "default-src 'self'; img-src 'self' data:";
  const host = await staticHost('dist/app', '/tools/hopscope/', { 'content-security-policy': policy });
  const requests = recordRequests(page);
  await page.goto(`${host.address}?url=samples/refund-desk.json&span=${idOf('policy')}`);
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('policy'));
  await expect(ui.payload).toContainText('Find the refund rule');
  await ui.edge('orchestrator', 'billing').click();
  await page.getByRole('button', { name: 'Share' }).click();
  const file = await download(page, 'HTML page');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'Share' })).toBeFocused();
  await page.getByRole('link', { name: 'hopscope' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('See what');
  expect(requests.filter((address) => !address.startsWith(host.address))).toEqual([]);
  // The home page may still be asking for something.
  await page.goto('about:blank');
  host.stop();

  requests.length = 0;
  await page.goto(pathToFileURL(file).href);
  await expect(ui.edge('orchestrator', 'billing')).toHaveAttribute('aria-pressed', 'true');
  await expect(ui.payload).toContainText('88231');
  await expect(page.getByRole('region', { name: 'Detections' })).toContainText('policy');
  await expect(page.getByRole('banner').getByText(/^(?:Runs|Compare|Insights)$/)).toHaveCount(0);
  await page.getByRole('searchbox').fill('Malmö');
  await expect(page.getByRole('status', { name: 'Search results' })).toContainText(/\d/);
  await page.getByRole('link', { name: 'hopscope' }).click();
  await expect(ui.node('policy')).toBeVisible();
  await page.getByRole('button', { name: 'Share' }).click();
  expect(readFileSync(await download(page, 'Agents as CSV'), 'utf8')).toContain('\r\nbilling,1,');
  expect(requests).toEqual([pathToFileURL(file).href]);
});

test('the dialog says what will be removed, and neither that nor any markup is alive in the page', async ({ page, ui }) => {
  await page.goto('/');
  await page
    .getByLabel('Trace files')
    .setInputFiles({ name: 'run.json', mimeType: 'text/plain', buffer: Buffer.from(leakyRun()) });
  await page.getByRole('searchbox').fill(PASSWORD);
  await ui.node('lead').waitFor();
  await page.getByRole('button', { name: 'Share' }).click();
  const removed = page.getByRole('region', { name: 'What will be removed' });
  await expect(removed).toContainText('1 API key, 1 password will be redacted');
  await expect(removed.getByRole('listitem')).toHaveText([/handoff.payload/, /db.password/]);
  const whole = await download(page, 'HTML page');
  await page.getByRole('checkbox', { name: 'Leave out all payloads' }).check();
  await expect(removed).toContainText('6 payloads will be left out');
  const bare = await download(page, 'OTLP/JSON');
  expect(readFileSync(bare, 'utf8')).not.toContain(PRIVATE_TEXT);
  expect([basename(whole), basename(bare)]).toEqual([
    expect.stringMatching(/^hopscope-\w{16}\.html$/),
    expect.stringMatching(/-no-payloads\.json$/),
  ]);

  expect(readFileSync(whole, 'utf8')).not.toContain(PASSWORD);
  await page.goto(`${pathToFileURL(whole)}?span=${idOf('markup')}`);
  await expect(ui.payload).toContainText(PRIVATE_TEXT);
  await expect(ui.payload).toContainText('[REDACTED]');
  await expect(ui.side).not.toContainText(API_KEY);
  await expect(ui.side).toContainText('Text was removed from handoff.payload.');
  await expect(ui.topology).toContainText(BREAKOUT);
  await expect(page.locator('img')).toHaveCount(0);
});

test('hopscope export writes a page, and refuses to replace its input or to guess a format', async ({ page, ui }, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const [html, json] = [info.outputPath('run.html'), info.outputPath('run.json')];
  const written = await hopscope(['export', SAMPLE, '-o', html, '--span', idOf('writer')]);
  expect(written).toMatchObject({ code: 0, stdout: expect.stringContaining('Found no credentials.') });
  expect(readFileSync(html, 'utf8')).toMatch(
    /# Hopscope\s+MIT License[^]*## @fontsource-variable\/inter[^]*## comlink [^]*## react [^]*Permission is hereby granted/,
  );
  await page.goto(pathToFileURL(html).href);
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('writer'));

  writeFileSync(json, leakyRun());
  const refusals = [
    [[json, '-o', json], 'is one of the inputs'],
    [[json, '-o', info.outputPath('run.pdf')], 'End it in .html'],
    [[json, '-o', info.outputPath('missing', 'run.html')], 'could not be written'],
    [[json, SAMPLE, '-o', info.outputPath('graph.svg')], 'Choose one with --run'],
  ];
  for (const [args, cause] of refusals)
    expect(await hopscope(['export', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(readFileSync(json, 'utf8')).toBe(leakyRun());
});

test('a shared page says that its input was cut off, and does not name that input', async ({ page, openTrace }) => {
  await openTrace(`${readFileSync('public/samples/a2a-two-process.jsonl', 'utf8')}\n{"resourceSpans":[{"cut`);
  await page.getByRole('button', { name: 'Share' }).click();
  await page.goto(pathToFileURL(await download(page, 'HTML page')).href);
  await expect(page.getByRole('region', { name: 'Notices' })).toHaveText(
    'When this run was exported, some lines could not be read, so spans may be missing.',
  );
});
