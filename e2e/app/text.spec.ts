import { agent, chat, idOf, otlp, pairs, span, tool } from '../../src/testing/otlp-builder.mjs';
import { expect, test } from '../fixtures';

const statusOf = (page) => page.getByRole('status', { name: 'Search results' });
const firstMatch = (ui) => ui.side.locator('mark[data-tone=match]').first();
const selectionOf = (locator) =>
  locator.evaluate((element) => {
    getSelection().selectAllChildren(element);
    return getSelection().toString();
  });

const SOURCE = '- Compute 2*3*4 and 5**2 + 6**2\n- Edit  src/__init__.py, a **bold** word\n\n1. first\n7. seventh\u202e.';

test('a message keeps every character, until the reader asks for Markdown', async ({ page, ui, openTrace }) => {
  await openTrace(otlp(agent('a', 'solo', [0, 9], [chat('m', [1, 2], { output: SOURCE })])), `&span=${idOf('m')}`);
  const text = ui.side.getByText('Compute 2');
  expect(await selectionOf(text)).toBe(SOURCE);
  await expect(text.locator('[data-code]')).toHaveAttribute('data-code', '202E');

  await ui.side.getByRole('button', { name: 'Format as Markdown' }).click();
  await expect(ui.side.locator('strong').last()).toHaveText('bold');
  await page.getByRole('searchbox').fill('a bold word');
  await expect(firstMatch(ui)).toHaveText('a **bold** word');
  expect(await selectionOf(text)).toBe(SOURCE);
});

test('each step opens whatever hides the match, and brings it into view', async ({ page, ui, openTrace }) => {
  const filler = 'Nothing of note.\n'.repeat(3000);
  const history = [['system', `${filler}a golden\nneedle`], ...Array.from({ length: 60 }, (_, at) => ['user', `Turn ${at}`])];
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`app.field${at}`, at < 149 ? 'no' : 'golden needle']));
  const events = Array.from({ length: 50 }, (_, at) => ({
    name: 'log',
    attributes: pairs({ say: at < 49 ? 'no' : 'golden needle' }),
  }));
  const calls = [
    chat('system', [1, 2], { input: history }),
    chat('resent', [3, 4], { input: [...history, ['user', 'Go on']] }),
    span('attribute', 'step', [5, 6], many),
    tool('tree', 'list', [7, 8], { result: [...Array(5000).keys(), { find: 'golden needle' }] }),
    span('event', 'step', [9, 10], {}, [], { events }),
    tool('cut', 'read', [11, 12], { result: String.raw`{"text": "golden\nneedle and th` }),
  ];
  await openTrace(otlp(agent('a', 'solo', [0, 20], calls)));
  await page.getByRole('searchbox').fill('golden needle');
  const sections = ['Input and output', 'Input and output', 'Attributes', 'Input and output', 'Events', 'Input and output'];
  for (const [at, section] of sections.entries()) {
    await expect(statusOf(page)).toHaveText(`${at + 1} of 6`);
    await expect(ui.side.getByRole('tab', { name: section })).toHaveAttribute('aria-selected', 'true');
    await expect(firstMatch(ui)).toBeInViewport();
    await page.keyboard.press('Enter');
  }
});

test('a new search opens JSON that the reader has folded, and the reader can still choose another section', async ({
  page,
  ui,
  openTrace,
}) => {
  const call = tool('t', 'look', [1, 2], { result: { order: { note: 'late parcel' } } });
  await openTrace(otlp(agent('a', 'solo', [0, 9], [call])), `&span=${idOf('t')}`);
  await ui.side.getByRole('button', { name: 'order' }).click();
  await expect(ui.side).not.toContainText('late parcel');
  await page.getByRole('searchbox').fill('parcel');
  await expect(firstMatch(ui)).toBeInViewport();
  await ui.side.getByRole('tab', { name: 'Events' }).click();
  await page.reload();
  await expect(statusOf(page)).toHaveText('1 of 1');
  await expect(ui.side).toContainText('no events');
  await page.getByRole('button', { name: 'Next match' }).click();
  await expect(firstMatch(ui)).toBeInViewport();
});

test('JSON is found as it is laid out, and so is the service', async ({ page, ui, openSample }) => {
  await openSample();
  await page.getByRole('searchbox').fill('"task": "Write the reply"');
  await expect(firstMatch(ui)).toBeInViewport();
  await expect(firstMatch(ui).locator('../..').locator('mark')).toHaveText(['"task": ', '"Write the reply"']);
  await page.getByRole('searchbox').fill('service.name');
  await expect(statusOf(page)).toHaveText('1 of 1');
  await expect(firstMatch(ui)).toHaveText('service.name');
  await expect(firstMatch(ui)).toBeInViewport();
});

const lookUps = (result) =>
  agent(
    'lead',
    'lead',
    [0, 9],
    ['left', 'right'].map((name, at) => agent(name, name, [1 + at, 4], [tool(`${name} call`, 'look', [2, 3], { result })])),
  );

test('search keeps to the filters, and says what they hide', async ({ page, ui, openTrace }) => {
  await openTrace(otlp(lookUps('sold out')), '&agent=right');
  await page.getByRole('searchbox').fill('sold out');
  await expect(statusOf(page)).toHaveText('1 of 1');
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('right call'));
  await page.getByRole('button', { name: '1 hidden by filters' }).click();
  await expect(statusOf(page)).toHaveText('2 of 2');
});

test('search reaches the other runs of a file, from a run and from their list', async ({ page, ui, openTrace }) => {
  await openTrace(['in stock', 'sold out', 'sold out too'].map((result) => otlp(lookUps(result), result)).join('\n'));
  const runs = page.locator('[data-run]');
  await page.getByRole('searchbox').fill('in stock');
  await expect(runs).toHaveText([/2 matching spans/]);
  await runs.click();
  await expect(firstMatch(ui)).toHaveText('in stock');

  await page.getByRole('searchbox').fill('sold out');
  await expect(statusOf(page)).toHaveText('No matches');
  await page.getByRole('link', { name: '4 in 2 other runs' }).click();
  await expect(runs).toHaveCount(2);
  await runs.first().click();
  await expect(statusOf(page)).toHaveText('1 of 2');
  await page.getByRole('link', { name: '2 in 1 other run' }).click();
  await expect(page.getByRole('link', { name: '2 in 1 other run' })).toBeVisible();
  await expect(firstMatch(ui)).toHaveText('sold out');
});

test('a merge shows raw results on request, a cut conflict as cut, and a worker that it does not name', async ({
  ui,
  openTrace,
}) => {
  const workers = ['coder', 'tester', 'docs'].map((name) =>
    agent(name, name, [1, 4], [chat(`${name} call`, [2, 3], { output: `{"by":"${name}"}` })]),
  );
  const merge = span('m', 'merge', [5, 6], {
    'merge.selected_output_refs': [idOf('coder')],
    'merge.excluded_output_refs': [idOf('tester')],
    'merge.conflicts': `[{"a": "${idOf('coder')}", "b": "${idOf('tester')}", "description": "co`,
  });
  await openTrace(otlp(agent('lead', 'lead', [0, 9], [...workers, merge])), '&tab=conflicts');
  await expect(ui.side.getByRole('article')).toContainText(/"by": "coder".*cut off here/);
  await expect(ui.side).not.toContainText('not recorded');
  await ui.side.getByRole('button', { name: 'Raw' }).click();
  await expect(ui.side).toContainText('{"by":"coder"}');

  await ui.side.getByRole('tab', { name: /^Exclusions/ }).click();
  await ui.side.getByRole('button', { name: 'Raw' }).click();
  await expect(ui.side).toContainText(/Neither selected nor excluded.*\{"by":"docs"\}.*Selected/);
});

test('on a phone, a step scrolls the page to the match', async ({ page, ui, openSample }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openSample();
  await page.getByRole('searchbox').fill('two captures');
  await expect(firstMatch(ui)).toBeInViewport();
  await page.getByRole('main').evaluate((main) => main.scrollTo(0, 0));
  await page.getByRole('button', { name: 'Next match' }).click();
  await expect(statusOf(page)).toHaveText(/^2 of/);
  await expect(firstMatch(ui)).toBeInViewport();
});
