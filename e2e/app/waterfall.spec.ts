import { agent, idOf, otlp, span, tool } from '../../src/testing/otlp-builder.mjs';
import { expect, test } from '../fixtures';

test('rows fold one by one, all at once, and to agent turns', async ({ page, ui, openSample }) => {
  await openSample();
  await ui.row(idOf('billing')).locator('[data-expander]').click();
  await expect(ui.grid).toHaveAttribute('aria-rowcount', '14');
  for (const [name, count] of [
    ['Collapse all', '1'],
    ['Collapse to agent turns', '8'],
    ['Expand all', '25'],
  ]) {
    await page.getByRole('button', { name }).click();
    await expect(ui.grid).toHaveAttribute('aria-rowcount', count);
  }
});

test('filters keep errors, or one kind', async ({ page, ui, openSample }) => {
  await openSample();
  await page.getByRole('button', { name: 'Errors only' }).click();
  await expect(ui.rows).toHaveText([/track_parcel.*timeout/]);
  await page.getByLabel('Filter by kind').selectOption('merge');
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(ui.grid).toHaveAttribute('aria-rowcount', '25');
});

test('search finds decoded payloads far down a folded trace, and steps through them', async ({ page, ui, openTrace }) => {
  const result = (at) => (at % 1000 === 700 ? '{"note":"\\u9000\\u6b3e due"}' : 'nothing');
  const calls = Array.from({ length: 3000 }, (_, at) => tool(`t${at}`, 'look', [at, at + 1], { result: result(at) }));
  await openTrace(otlp(agent('a', 'solo', [0, 3001], calls)), '&fold=all');
  await page.getByRole('searchbox').fill('退款 DUE');
  const status = page.getByRole('status', { name: 'Search results' });
  await expect(status).toHaveText('1 of 3');
  await expect(ui.row(idOf('t700'))).toBeInViewport();
  await expect(ui.side.locator('mark')).toHaveText('退款 due');
  await page.keyboard.press('Shift+Enter');
  await expect(status).toHaveText('3 of 3');
  await expect(ui.row(idOf('t2700'))).toBeInViewport();
  expect(await ui.rows.count()).toBeLessThan(60);
});

test('rows preview what was said or called, however far down, with the search marked', async ({ page, ui, openTrace }) => {
  const calls = Array.from({ length: 500 }, (_, at) =>
    tool(`t${at}`, 'look', [at, at + 1], { args: `{"page":${at}}`, result: `Found <b>${at}</b>.` }),
  );
  await openTrace(otlp(agent('a', 'solo', [0, 501], calls)));
  await expect(ui.row(idOf('t0'))).toContainText('(page: 0) → Found <b>0</b>.');
  await page.getByRole('searchbox').fill('<b>431');
  await expect(ui.row(idOf('t431'))).toContainText('(page: 431) → Found <b>431</b>.');
  await expect(ui.row(idOf('t431')).locator('mark')).toHaveText('<b>431');
});

test('the keys move, fold, zoom and explain themselves', async ({ page, ui, openSample }) => {
  await openSample();
  await ui.grid.focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'j', 'ArrowLeft']) await page.keyboard.press(key);
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('billing'));
  await expect(ui.selected).toHaveAttribute('aria-expanded', 'false');
  await page.keyboard.press('z');
  await expect(page).toHaveURL(/zoom=1610-12390/);
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toContainText('Collapse to agent turns');
});

test('dragging across the minimap zooms to that stretch', async ({ page, openTrace }) => {
  await openTrace(otlp(span('a', 'run', [0, 10_000])));
  const { x, y, width } = await page.locator('[data-minimap]').boundingBox();
  await page.mouse.move(x + width * 0.25, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.55, y + 5);
  await page.mouse.up();
  await expect(page).toHaveURL(/zoom=2\d{3}(\.\d+)?-5\d{3}/);
});

test('panels resize by drag and by key, and tabs follow the arrow keys', async ({ page, ui, openSample }) => {
  await openSample();
  const sideWidth = async () => (await ui.side.boundingBox()).width;
  const border = page.getByRole('separator', { name: 'Resize panels' }).last();
  await border.hover();
  await page.mouse.down();
  await page.mouse.move(720, 600);
  await page.mouse.up();
  expect(await sideWidth()).toBeCloseTo(720, -1);
  await border.press('End');
  expect(await sideWidth()).toBeCloseTo(300, -1);
  await ui.side.getByRole('tab', { name: 'Span' }).press('ArrowLeft');
  await expect(ui.side.getByRole('tab', { name: /^Exclusions/, selected: true })).toBeFocused();
});
