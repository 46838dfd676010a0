import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { startModel } from '../../src/testing/model-server.mjs';
import { agent, idOf, otlp } from '../../src/testing/otlp-builder.mjs';
import { deskModel, priceDesk } from '../../src/testing/price-desk.mjs';
import { scratchFolder, startServer } from '../command';
import { expect, test as base } from '../fixtures';
import { dragOver } from '../select-text';

const PHONE = { width: 390, height: 844 };

const seriousViolations = async () =>
  (await window.axe.run({ resultTypes: ['violations'] })).violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));

const test = base.extend({
  /** Waits for `landmark`, and audits the screen in both themes. */
  audit: ({ page }, provide) =>
    provide(async (name, landmark) => {
      await expect(landmark.first()).toBeVisible();
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        expect.soft(await page.evaluate(seriousViolations), `${name}, ${colorScheme}`).toEqual([]);
      }
    }),
  /** Opens a dialog from the keyboard and audits it. Escape must give the focus back. */
  auditDialog: ({ page, audit }, provide) =>
    provide(async (name, content) => {
      const button = page.getByRole('button', { name, exact: true }).first();
      await button.press('Enter');
      await audit(name, page.getByRole('dialog').getByText(content));
      await page.keyboard.press('Escape');
      await expect(button).toBeFocused();
    }),
});

test.describe.configure({ timeout: 240_000 });

test('axe finds nothing serious on a run’s page and its dialogs', async ({ page, ui, openSample, audit, auditDialog }) => {
  await openSample();
  await audit('run', ui.node('billing'));
  await expect(ui.node('shipping')).toHaveAccessibleName(/shipping.*4/);
  await expect(ui.edge('billing', 'payments')).toHaveAccessibleName('billing to payments, 2 hand-offs');
  await ui.node('billing').press('Enter');
  await audit('agent', ui.side.getByText('billing'));
  await ui.row(idOf('billing')).click();
  await audit('span', ui.payload);
  for (const name of ['Transcript', 'Hand-offs', 'Agents', 'Audit']) {
    await page.getByRole('tab', { name, exact: true }).first().press('Enter');
    await audit(name, page.getByRole('tabpanel', { name, exact: true }).getByText(/billing|merge/));
  }
  await auditDialog('Share', /credential/);
  await auditDialog('Keyboard shortcuts', 'Keyboard shortcuts');
  await auditDialog('Name agents by…', 'service.name');
  await openSample('refund-desk.json', '&handoff=2');
  await audit('inspector', page.getByRole('dialog').getByText('billing'));
});

test('axe finds nothing serious on an answer and its origin', async ({ page, ui, openSample, audit, auditDialog }) => {
  await openSample('langgraph-wrong-number.json');
  await audit('start', ui.side.getByText('Values with no source'));
  await dragOver(ui.answer, '1.84M');
  await audit('selection', page.getByRole('button', { name: 'Where did this come from?' }));
  await page.keyboard.press('o');
  await audit('origin', ui.topology.locator('[data-origin]'));
  await auditDialog('Substitute 18.4M…', 'Corrected output');
  await ui.origin
    .getByTitle(/^Go to this step/)
    .first()
    .press('Enter');
  await audit('step of a path', ui.side.getByRole('navigation'));
  await openSample('langgraph-wrong-number.json', '&origin=3x+EBITDA');
  await audit('dropped text', ui.origin.getByText('Hand-offs that dropped it'));
});

test('axe finds nothing serious on the other pages and dialogs', async ({ page, audit, auditDialog }) => {
  const folder = scratchFolder();
  const trace = join(folder, 'quote.json');
  writeFileSync(trace, priceDesk());
  const model = await startModel(deskModel);
  const { address, origin, stop } = await startServer([trace, '--model-url', model.url, '--model', 'judge-1']);
  try {
    await page.goto(origin);
    await audit('home', page.getByText('OTEL_EXPORTER_OTLP_ENDPOINT'));
    await page.request.post(`${origin}/v1/traces`, { data: JSON.parse(otlp(agent('desk', 'desk', [0, 10]))) });
    await page.getByRole('link', { name: 'All received runs' }).press('Enter');
    await audit('runs', page.getByRole('button', { name: /^Delete / }));
    await auditDialog('Sources', 'Sources');
    await auditDialog(/^Delete /, 'Delete this run?');

    await page.goto(`${origin}/?url=samples/missing.json`);
    await audit('failure', page.getByRole('alert'));
    await page.goto(`${origin}/?url=samples/openai-agents-triage.json`);
    await audit('runs of a file', page.getByText('3 runs'));
    await page.getByRole('link', { name: 'Insights' }).press('Enter');
    await audit('insights', page.getByRole('button', { name: /^With detections/ }));
    await page.goto(`${origin}/?page=compare&a=url=samples/refund-desk.json`);
    await audit('choosing a side', page.getByText('Choose run B'));
    await page.goto(`${origin}/?page=compare&a=url=samples/refund-desk.json&b=url=samples/vercel-ai-parallel.json`);
    await audit('comparison', page.locator('[data-change]'));

    await page.goto(`${address}&span=${idOf('write')}`);
    await auditDialog('Replay…', 'Model');
    await page.goto(`${address}&span=${idOf('look-up')}`);
    await auditDialog('Substitute…', 'Run them again');
    await page.goto(`${address}&span=${idOf('writer')}`);
    await auditDialog('Judge with a model…', 'judge-1');
    await auditDialog('Eval case…', 'Download');
  } finally {
    await stop();
    model.stop();
    rmSync(folder, { recursive: true });
  }
});

test('on a phone, the top bar’s controls lie apart and the page does not scroll sideways', async ({ page, ui, openSample }) => {
  await page.setViewportSize(PHONE);
  await openSample('refund-desk.json');
  await expect(ui.node('billing')).toBeVisible();
  const boxes = await page
    .getByRole('banner')
    .locator('a, button')
    .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().toJSON()));
  const overlaps = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((a) => a.left < 0 || a.right > PHONE.width || boxes.some((b) => overlaps(a, b)))).toEqual([]);
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
});

test('a panel or dialog that fails says so, and the rest of the page works', async ({ page, ui, openSample }) => {
  await page.route(/\/(?:SidePanel|AgentsTab|ShareDialog)-.*\.js$/, (route) => route.abort());
  await openSample();
  await expect(ui.side.getByRole('alert')).toContainText('The side panel could not be shown');
  await page.getByRole('tab', { name: 'Agents' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Agents' })).toContainText('The Agents panel could not be shown');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByText('The Share dialog could not be shown')).toBeVisible();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('tab', { name: 'Waterfall' }).click();
  await ui.row(idOf('billing')).click();
  await expect(ui.selected).toContainText('billing');
  await expect(ui.node('billing')).toBeVisible();
});

test('axe finds nothing serious on a list of runs with its filters open', async ({ page, openTrace, audit }) => {
  const scored = (name, score) =>
    otlp(
      agent(name, name, [0, 9], [], {
        'gen_ai.conversation.id': 'chat',
        'gen_ai.evaluation.name': 'tone',
        'gen_ai.evaluation.score.value': score,
      }),
      name,
    );
  await openTrace([scored('rude', 0.2), scored('kind', 0.9)].join('\n'), '&text=chat&score=tone');
  await page.getByRole('button', { name: 'More filters' }).click();
  for (const box of [/rude/, /kind/]) await page.getByRole('checkbox', { name: box }).check();
  await audit('list', page.getByText('tone 0.2'));
  await page.getByLabel('Highest value').fill('0.5');
  await expect(page.locator('[data-run]')).toHaveText([/rude/]);
  await page.setViewportSize(PHONE);
  await audit('list on a phone', page.getByText('tone 0.2'));
});
