import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { addingNote, marking } from '../../src/notes/changes';
import { NO_TRACE } from '../../src/notes/note';
import {
  agent,
  chat,
  idOf,
  nanos,
  otlp,
  pairs,
  records,
  request as otlpRequest,
  span,
  tool,
  traceIdOf,
} from '../../src/testing/otlp-builder.mjs';
import { hopscope, startServer } from '../command';
import { expect, test as base } from '../fixtures';
import { dragOver } from '../select-text';
import { download, saved } from '../share-dialog';
import { staticHost } from '../static-host';

const SAMPLE = 'public/samples/refund-desk.json';
const OPEN = '?url=samples/refund-desk.json';
const POLICY = idOf('policy');

/** Notes stay in a store, so each test has its own. */
const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern
  async own({}, provide) {
    const own = { server: await startServer() };
    await provide(own);
    await own.server.stop();
  },
  baseURL: ({ own }, provide) => provide(own.server.origin),
});

async function restart(own) {
  const { child, data } = own.server;
  child.kill();
  await once(child, 'exit');
  own.server = await startServer([], {}, data);
  return own.server.origin;
}

const button = (holder, name) => holder.getByRole('button', { name, exact: true });
const listed = (page) => page.getByRole('region', { name: 'Notes' }).getByRole('article');
const showList = (page) => page.getByRole('tab', { name: /^Notes/ }).click();

async function write(page, text) {
  await expect(page.getByRole('textbox', { name: 'Note' })).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

async function noteOnRun(page, text) {
  await button(page, 'Add a note to the run').click();
  await write(page, text);
}

test('notes on a run, a span and a text, and a verdict, outlast a restart and reach inspect', async ({ page, ui, own }) => {
  await page.goto(`/${OPEN}&span=${POLICY}`);
  await button(page, 'Wrong').click();
  await noteOnRun(page, 'Refund is too high');
  await button(ui.side, 'Note…').click();
  await write(page, '<b>Policy</b> never saw the date');
  await expect(ui.side.getByRole('article', { name: 'Note' })).toContainText('<b>Policy</b> never saw the date');
  await dragOver(ui.answer, 'sorry');
  await button(page, 'Add a note').click();
  await write(page, 'This word');

  await page.goto(`${await restart(own)}/${OPEN}`);
  await expect(button(page, 'Wrong')).toHaveAttribute('aria-pressed', 'true');
  await expect(ui.row(POLICY).getByRole('img', { name: '1 note' })).toBeVisible();
  await button(page, '3 notes').click();
  await expect(listed(page)).toContainText(['The whole run', 'never saw', /sorry\s*This word/]);
  await button(listed(page).nth(1), 'policy').click();
  await expect(ui.row(POLICY)).toHaveAttribute('aria-selected', 'true');

  const inspect = (...flags) => hopscope(['inspect', SAMPLE, '--data', own.server.data, ...flags]);
  expect(JSON.parse((await inspect('--json')).stdout).runs[0]).toMatchObject({
    verdict: 'wrong',
    notes: [{ text: 'Refund is too high', spanId: null }, { spanId: POLICY, quote: null }, { quote: 'sorry' }],
  });
  expect((await inspect()).stdout).toMatch(/marked wrong.*Notes\n {2}Refund is too high/s);
});

test('all of it works by keyboard', async ({ page, ui }) => {
  await page.goto(`/${OPEN}&span=${POLICY}`);
  await expect(button(page, 'Right')).toBeEnabled();
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await page.keyboard.press('R');
  await expect(button(page, 'Right')).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('R');
  await expect(button(page, 'Right')).toHaveAttribute('aria-pressed', 'false');

  await page.keyboard.press('m');
  await expect(page.getByRole('textbox', { name: 'Note' })).toBeFocused();
  await page.keyboard.type('Half a thought');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.keyboard.press('m');
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('Half a thought');
  await write(page, 'A whole one');

  const card = ui.side.getByRole('article', { name: 'Note' });
  await button(card, 'Edit').press('Enter');
  await write(page, 'A better one');
  await expect(card).toContainText(/edited.*A better one/);
  await button(card, 'Delete').press('Enter');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  await expect(card).toHaveCount(0);

  await page.keyboard.press('v');
  await expect(button(page, 'Add a note')).toBeVisible();
  await page.keyboard.press('m');
  await expect(page.getByRole('dialog').getByRole('blockquote')).not.toBeEmpty();
});

async function inTwoTabs(page, address) {
  const other = await page.context().newPage();
  for (const tab of [page, other]) await tab.goto(`${address}${OPEN}&panel=notes`);
  await noteOnRun(page, 'From the first');
  await noteOnRun(other, 'From the second');
  for (const tab of [page, other]) await expect(listed(tab)).toContainText(['From the first', 'From the second']);

  for (const tab of [page, other]) await button(listed(tab).first(), 'Edit').click();
  await write(page, 'Edited first');
  await other.getByRole('textbox', { name: 'Note' }).fill('Edited second');
  await button(other, 'Save').click();
  await expect(other.getByRole('dialog')).toContainText(/changed elsewhere.*Edited first/);
  await expect(listed(page).first()).toContainText('Edited first');
  await button(other, 'Replace it').click();
  await expect(listed(page).first()).toContainText('Edited second');
}

test('two tabs see each other’s notes, and neither overwrites the other unawares', async ({ page }) => {
  await inTwoTabs(page, '/');
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText('kept in Hopscope’s store');
});

test('with no server they are kept in the browser, and the page says so', async ({ page }) => {
  const host = await staticHost('dist/app');
  await inTwoTabs(page, host.address);
  await button(page, 'Right').click();
  await page.reload();
  await expect(listed(page)).toHaveCount(2);
  await expect(button(page, 'Right')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText('only in this browser');
  await expect(page.getByRole('group', { name: 'Verdict' })).toContainText('kept in this browser');
  host.stop();
});

test('they travel in a page, in OTLP/JSON and in an eval case', async ({ page, ui, own }) => {
  await page.goto(`/${OPEN}&span=${POLICY}`);
  await button(page, 'Wrong').click();
  await dragOver(ui.answer, 'sorry');
  await page.keyboard.press('m');
  await write(page, 'On a word');
  await button(ui.side, 'Note…').click();
  await write(page, 'On the turn');

  await button(ui.side, 'Eval case…').click();
  const evalCase = await saved(page, () =>
    page
      .getByRole('dialog')
      .getByRole('button', { name: /^Download/ })
      .click(),
  );
  expect(JSON.parse(readFileSync(evalCase, 'utf8'))).toMatchObject({
    verdict: 'wrong',
    notes: [{ text: 'On the turn', spanId: POLICY }],
  });
  await page.keyboard.press('Escape');

  await button(page, 'Share').click();
  await expect(page.getByRole('checkbox', { name: 'Include 2 notes and 1 verdict' })).toBeChecked();
  const html = await download(page, 'HTML page');
  await page.getByRole('checkbox', { name: 'Leave out all payloads' }).check();
  const json = await download(page, 'OTLP/JSON');
  const elsewhere = await hopscope(['inspect', json, '--json', '--data', test.info().outputPath('empty')]);
  expect(JSON.parse(elsewhere.stdout).runs[0]).toMatchObject({
    verdict: 'wrong',
    notes: [{ text: 'On a word', quote: '[payload left out]' }, { text: 'On the turn' }],
  });

  const exported = test.info().outputPath('exported.json');
  const exportWith = (...flags) => hopscope(['export', SAMPLE, '-o', exported, '--data', own.server.data, ...flags]);
  expect((await exportWith()).stdout).toContain('It holds 2 notes and 1 verdict.');
  expect(readFileSync(exported, 'utf8')).toContain('On the turn');
  await exportWith('--no-notes');
  expect(readFileSync(exported, 'utf8')).not.toContain('On the turn');

  await page.goto(pathToFileURL(html).href);
  await expect(page.getByRole('region', { name: 'Run', exact: true })).toContainText('marked wrong in the file');
  await noteOnRun(page, 'The recipient’s own');
  await showList(page);
  await expect(listed(page)).toContainText([/from the file.*sorry.*On a word/, /from the file.*On the turn/, /Edit.*recipient/]);
});

test('the list of a shared file’s runs shows the notes that it carries', async ({ page, openTrace }) => {
  const notes = [marking(traceIdOf('two'), 'wrong').note, addingNote({ traceId: traceIdOf('two'), text: 'Here' }).note];
  const spans = ['one', 'two'].flatMap((trace) => records(agent('a', trace, [0, 9], [chat('m', [1, 2])]), trace));
  await openTrace(JSON.stringify({ ...otlpRequest(spans), hopscope: { notes } }));
  await expect(page.getByText('marked wrong', { exact: true })).toHaveCount(1);
  await expect(page.getByText('1 note', { exact: true })).toBeVisible();
});

test('two files of one name and with no ids share no notes', async ({ page }) => {
  const file = (output) => ({
    name: 'run.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify({ spans: [{ id: 'a', name: 'step', start: 1_800_000_000, end: 1_800_000_001, output }] })),
  });
  async function open(chosen) {
    await page.goto('/');
    await page.locator('input[type=file]').first().setInputFiles(chosen);
    await showList(page);
  }
  await open(file('one'));
  await noteOnRun(page, 'About one');
  await open(file('two'));
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText('No notes yet');
  await open({ ...file('one'), name: 'renamed.json' });
  await expect(listed(page)).toContainText(['About one']);
});

test('the reader’s prices outlast a restart, until they are reset', async ({ page, own }) => {
  await page.goto(`/${OPEN}&panel=agents`);
  const price = page.getByRole('form', { name: /^Price of/ }).first();
  const kept = () => page.waitForResponse((response) => response.url().endsWith('/api/notes'));
  await price.getByLabel('Input', { exact: true }).fill('123');
  await Promise.all([kept(), button(price, 'Apply').click()]);
  const origin = await restart(own);
  await page.goto(`${origin}/${OPEN}&panel=agents`);
  await expect(price.getByLabel('Input', { exact: true })).toHaveValue('123');
  await Promise.all([kept(), button(price, 'Reset').click()]);
  const left = await page.request.post(`${origin}/api/notes/read`, { data: { traceIds: [NO_TRACE] } });
  expect(await left.json()).toEqual([]);
});

test('a trace’s scores show on its rows, in the span panel and in one list', async ({ page, ui }) => {
  const result = {
    'gen_ai.evaluation.name': 'grounded',
    'gen_ai.evaluation.score.value': 0.2,
    'gen_ai.evaluation.explanation': 'Invents a date',
  };
  const events = [{ name: 'gen_ai.evaluation.result', timeUnixNano: nanos(5), attributes: pairs(result) }];
  const children = [chat('m', [1, 2]), tool('t', 'look', [2, 3]), span('s', 'draft', [3, 5], {}, [], { events })];
  const path = test.info().outputPath('scored.json');
  writeFileSync(path, otlp(agent('a', 'solo', [0, 9], children)));
  await page.goto('/');
  await page.locator('input[type=file]').first().setInputFiles(path);
  await expect(ui.row(idOf('s'))).toContainText('grounded: 0.2');
  await button(page, '1 score').click();
  await button(page.getByRole('group', { name: 'Scores in the trace' }), 'draft').click();
  await expect(ui.side.getByRole('group', { name: 'Scores in the trace' })).toContainText(/grounded\s*0.2.*Invents a date/);
});

test('a request that is no note is refused, and asking makes no store', async ({ request, own }) => {
  expect((await request.post('/api/notes', { data: { note: { text: 'x' } } })).status()).toBe(400);
  expect((await request.post('/api/notes/read', { data: 'nonsense' })).status()).toBe(400);
  expect(await (await request.post('/api/notes/read', { data: { traceIds: ['a'] } })).json()).toEqual([]);
  expect(() => readFileSync(`${own.server.data}/hopscope.db`)).toThrow('ENOENT');
});
