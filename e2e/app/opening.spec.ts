import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { http, HttpResponse } from 'msw';
import { otlp, span } from '../../src/testing/otlp-builder.mjs';
import { SAMPLES } from '../../src/ui/app/home/samples';
import { scratchFolder, startServer } from '../command';
import { CORS, expect, REMOTE, test } from '../fixtures';

const PATH = 'public/samples/refund-desk.json';
const TEXT = readFileSync(PATH, 'utf8');
const expectOpen = (ui) => expect(ui.grid).toHaveAttribute('data-span-count', '25');

test('every sample opens in one click', async ({ page, ui }) => {
  await page.goto('/');
  await expect(page.getByText(/replies in these samples were scripted/)).toBeVisible();
  for (const { title } of SAMPLES) {
    await page.getByRole('link', { name: title }).click();
    await expect(ui.rows.or(page.locator('[data-run]')).first()).toBeVisible();
    await page.goBack();
  }
});

test('a typed address opens', async ({ page, ui, network }) => {
  network.use(http.get(`${REMOTE}/t`, () => new HttpResponse(TEXT, { headers: CORS })));
  await page.goto('/');
  await page.getByLabel('Trace address or text').fill(`${REMOTE}/t`);
  await page.keyboard.press('Enter');
  await expectOpen(ui);
});

test('a picked file opens, and after a reload the page says why it is gone', async ({ page, ui }) => {
  await page.goto('/');
  await page.getByLabel('Trace files').setInputFiles(PATH);
  await expectOpen(ui);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('Drop the file here again');
});

for (const way of ['drop', 'paste']) {
  test(`a trace opens by ${way}`, async ({ page, ui }) => {
    await page.goto('/');
    await page.getByRole('heading', { level: 1 }).evaluate(
      (element, [text, isDrop]) => {
        const data = new DataTransfer();
        if (isDrop) data.items.add(new File([text], 'trace'));
        else data.setData('text', text);
        element.dispatchEvent(
          isDrop
            ? new DragEvent('drop', { dataTransfer: data, bubbles: true })
            : new ClipboardEvent('paste', { clipboardData: data, bubbles: true }),
        );
      },
      [TEXT, way === 'drop'],
    );
    await expectOpen(ui);
  });
}

test('a file with several runs gives a list, and each run has its own link', async ({ page, ui, openSample }) => {
  await openSample('openai-agents-triage.json');
  await expect(page.locator('[data-run]')).toHaveCount(3);
  await page.getByRole('link', { name: /Baggage Agent/ }).click();
  await page.reload();
  await expect(ui.edge('Triage Agent', 'Baggage Agent')).toBeVisible();
});

test('hopscope FILE, hopscope URL and hopscope FOLDER print an address that shows them', async ({ page, ui, server }) => {
  const runs = page.locator('[data-run]');
  for (const [input, shown] of [
    [PATH, ui.rows],
    [`${server.origin}/samples/refund-desk.json`, ui.rows],
    ['public/samples', runs],
  ]) {
    const { address, stop } = await startServer([input]);
    await page.goto(address);
    await expect(shown.first()).toBeVisible().finally(stop);
  }
});

for (const [name, reply, message] of [
  ['an empty file', [''], /is empty.*export finished/],
  ['a cut file', [TEXT.slice(0, 5000)], /is cut off.*again/],
  ['another kind of JSON', ['{"name":"app"}'], /not a trace.*OTLP/],
  ['a 404', [null, 404], /was not found.*Check the address/],
  ['a login page', ['<!doctype html><form><input type=password>'], /login page.*Sign in/],
]) {
  test(`${name} gets its cause and a next step`, async ({ page, network }) => {
    network.use(http.get(`${REMOTE}/t`, () => new HttpResponse(reply[0], { status: reply[1], headers: CORS })));
    await page.goto(`/?url=${REMOTE}/t`);
    await expect(page.getByRole('alert')).toContainText(message);
  });
}

// Only a real server can leave out the header: an intercepted reply always gets it.
test('a refused cross-origin request is told from a dead host', async ({ page }) => {
  const host = createServer((_, response) => response.end(TEXT)).listen(0, '127.0.0.1');
  await once(host, 'listening');
  await page.goto(`/?url=http://127.0.0.1:${host.address().port}/t`);
  await expect(page.getByRole('alert')).toContainText(/refused a cross-origin request.*Run hopscope/);
  host.close().closeAllConnections();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('alert')).toContainText('could not be reached');
});

/** Drops a real path, as a file manager does. An event made in the page cannot carry a folder. */
async function drop(page, path) {
  await expect(page.getByLabel('Trace address or text')).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
}

test('a dropped folder opens with all that lies below it, apart from hidden files', async ({ page }) => {
  const folder = scratchFolder();
  await page.goto('/');
  await drop(page, folder);
  await expect(page.getByRole('alert')).toContainText('holds no files');

  const names = [...Array.from({ length: 120 }, (_, at) => `deep/er/${at}.json`), '.cache/old.json', 'node_modules/a.json'];
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), otlp(span('root', name, [0, 1]), name));
  }
  await page.goto('/');
  await drop(page, folder);
  await expect(page.getByRole('main')).toContainText('120 runs');
});

test('a typed local path is told why it cannot be read, and what to do', async ({ page, ui }) => {
  const type = async (text) => {
    await page.goto('/');
    await page.getByLabel('Trace address or text').fill(text);
    await page.keyboard.press('Enter');
  };
  for (const path of [
    '/home/me/run.json',
    '/Users/me/My Traces',
    '~/run.json',
    '../out/run.jsonl',
    'run.json',
    '"C:\\runs\\a.json"',
    'file:///tmp/a.json',
  ]) {
    await type(path);
    await expect(page.getByRole('alert')).toContainText(path.replaceAll('"', ''));
    await expect(page.getByRole('alert')).toContainText(/path on your computer.*Drop the file or folder/);
  }
  await type('/samples/refund-desk.json');
  await expectOpen(ui);
});

test('a host that never answers is named, and Cancel ends the request', async ({ page }) => {
  const host = createServer().listen(0, '127.0.0.1');
  await once(host, 'listening');
  const address = `http://127.0.0.1:${host.address().port}/t`;
  const asked = once(host, 'request');
  await page.goto(`/?url=${encodeURIComponent(`${address}?token=secret`)}`);
  await expect(page.getByRole('main')).toContainText(`Opening ${address}…No answer yet.`);
  const ended = once((await asked)[1], 'close');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await ended;
  await expect(page.getByLabel('Trace address or text')).toBeVisible();
  host.close().closeAllConnections();
});
