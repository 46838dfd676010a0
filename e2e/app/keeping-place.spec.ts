import { agent, chat, idOf, otlp, span, tool } from '../../src/testing/otlp-builder.mjs';
import { expect, test } from '../fixtures';

const calls = (name, from) => Array.from({ length: 40 }, (_, at) => chat(`${name}${at}`, [from + at, from + at + 1]));
const conflicts = Array.from({ length: 12 }, (_, at) => ({ a: idOf('first'), b: idOf('second'), description: `Dispute ${at}.` }));
const TRACE = otlp(
  agent(
    'lead',
    'lead',
    [0, 1000],
    [
      agent('first', 'first', [0, 100], calls('a', 0)),
      agent('second', 'second', [100, 200], calls('b', 100)),
      tool('late', 'late', [900, 910], { result: 'needle' }),
      span('merge', 'merge', [950, 990], {
        'merge.selected_output_refs': [idOf('first'), idOf('second')],
        'merge.conflicts': JSON.stringify(conflicts),
      }),
    ],
  ),
);
const scrollOf = (locator) => locator.evaluate((element) => element.scrollTop);
/** Resolves once the page has heard of it. */
const scrollTo = (locator, top) =>
  locator.evaluate(
    (element, to) =>
      new Promise((resolve) => {
        element.addEventListener('scroll', () => resolve(undefined), { once: true });
        element.scrollTop = to;
      }),
    top,
  );

test('Back after a jump from a conflict returns to that conflict and to the same rows', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE, '&tab=conflicts');
  const panel = ui.side.getByRole('tabpanel');
  const link = panel.getByRole('button', { name: 'second', exact: true }).nth(9);
  await link.scrollIntoViewIfNeeded();
  await scrollTo(ui.grid, 130);
  const left = await scrollOf(panel);
  expect(left).toBeGreaterThan(0);
  await link.click();
  await expect(ui.row(idOf('second'))).toBeInViewport();

  await page.goBack();
  await expect(ui.side.getByRole('tab', { name: /^Conflicts/, selected: true })).toBeVisible();
  await expect.poll(() => scrollOf(panel)).toBe(left);
  await expect.poll(() => scrollOf(ui.grid)).toBe(130);
  await page.goForward();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('second'));
});

test('steps from row to row add nothing to the history, and Back closes the inspector', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE);
  const length = await page.evaluate(() => history.length);
  await ui.row(idOf('a0')).click();
  for (const key of ['j', 'k', 'k']) await page.keyboard.press(key);
  await ui.payload.getByRole('button', { name: /^Compare/ }).click();
  expect(await page.evaluate(() => history.length)).toBe(length + 1);
  await page.goBack();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('first'));
});

test('a jump shows its row even if it was selected before and then folded away', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE, `&span=${idOf('second')}`);
  await page.getByRole('button', { name: 'Collapse all' }).click();
  await expect(ui.rows).toHaveCount(1);
  await page.getByRole('tab', { name: 'Audit' }).click();
  await ui.side.getByRole('tab', { name: /^Conflicts/ }).click();
  await ui.side.getByRole('button', { name: 'second', exact: true }).first().click();
  await expect(ui.row(idOf('second'))).toBeInViewport();
});

test('a linked row is shown although a filter hides its turn and the rows are folded to turns', async ({ ui, openTrace }) => {
  await openTrace(TRACE, `&fold=turns&agent=lead&span=${idOf('b7')}`);
  await expect(ui.row(idOf('b7'))).toBeInViewport();
});

test('folds and the scroll position outlast a visit to another tab', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE, `&span=${idOf('a1')}`);
  await ui.row(idOf('first')).locator('[data-expander]').click();
  await scrollTo(ui.grid, 260);
  await page.getByRole('tab', { name: 'Agents' }).click();
  await page.getByRole('tab', { name: 'Waterfall' }).click();
  await expect(ui.grid).toHaveAttribute('aria-rowcount', '45');
  await expect.poll(() => scrollOf(ui.grid)).toBe(260);
});

test('a zoomed window pans to the next match, but a link keeps its window', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE, `&zoom=0-100&q=needle&span=${idOf('merge')}`);
  await expect(ui.side.getByRole('tabpanel').first()).toBeVisible();
  await expect(page.getByRole('status', { name: 'Search results' })).toContainText('1');
  await expect(page).toHaveURL(/zoom=0-100/);
  await page.keyboard.press('n');
  await expect(page).toHaveURL(/zoom=855-955/);
});

test('no badge cuts an agent’s name, and none shows a name cut short', async ({ page, ui, openTrace }) => {
  await page.setViewportSize({ width: 1024, height: 800 });
  const failed = { status: { code: 2, message: 'No' } };
  const worker = agent('worker', 'compliance_review_specialist', [1, 9], [], { 'error.type': 'UpstreamTimeoutError' }, failed);
  await openTrace(otlp(agent('lead', 'customer_onboarding_orchestrator', [0, 10], [worker])));
  const row = ui.row(idOf('worker'));
  await expect(row).toContainText('first divergence');
  const isCut = (locator) => locator.evaluate((element) => element.scrollWidth > element.clientWidth);
  expect(await isCut(row.getByText('compliance_review_specialist'))).toBe(false);
  await expect(row.getByText('← customer_onboarding_orchestrator')).not.toBeInViewport();
  await expect(row.getByText('UpstreamTimeoutError')).toBeInViewport();
});
