import { resolve } from 'node:path';
import { build } from 'vite';
import { agent, otlp } from '../../src/testing/otlp-builder.mjs';
import { expect, partsOf, test } from '../fixtures';
import { dragOver } from '../select-text';
import { staticHost } from '../static-host';

const POLICY = "default-src 'self'; worker-src blob:; font-src data:; img-src data:";

test('two embedded viewers work side by side, and share no styles, keys or address with the page', async ({ page }, info) => {
  const outDir = info.outputPath('example');
  await build({
    root: 'examples/embed',
    logLevel: 'error',
    publicDir: resolve('public/samples'),
    resolve: { alias: { 'hopscope/react': resolve('dist/react/index.js') } },
    build: { outDir, minify: false },
  });
  const host = await staticHost(outDir, '/', { 'content-security-policy': POLICY });
  await page.goto(host.address);
  const [ticket, others] = ['Ticket', 'Other runs'].map((name) => page.getByRole('region', { name }));
  const [first, second] = [partsOf(ticket), partsOf(others)];

  await test.step('each shows its own input and view', async () => {
    await expect(first.node('policy')).toHaveAttribute('aria-pressed', 'true');
    await expect(second.rows.first()).toBeVisible();
    await ticket.getByRole('button', { name: 'Show billing' }).click();
    await expect(first.node('billing')).toHaveAttribute('aria-pressed', 'true');
    await first.edge('orchestrator', 'policy').click();
    await expect(first.payload).toContainText('Find the refund rule');
    await expect(ticket.locator('output')).toHaveText('{"from":"orchestrator","to":"policy"}');
  });

  await test.step('styles stay on their side', async () => {
    await expect(page.getByRole('heading', { name: 'Support console' })).toHaveCSS('font-size', '24px');
    await expect(page.locator('body')).toHaveCSS('margin-left', '40px');
    const share = ticket.getByRole('button', { name: 'Share' });
    const expected = { height: '28px', 'letter-spacing': 'normal', 'border-top-width': '1px', color: 'rgb(24, 24, 27)' };
    for (const [property, value] of Object.entries(expected)) await expect(share).toHaveCSS(property, value);
    await expect(others.getByRole('button', { name: 'Share' })).toHaveCSS('color', 'rgb(237, 237, 240)');
  });

  await test.step('keys go to whatever has the focus', async () => {
    await page.getByRole('heading', { name: 'Support console' }).click();
    await page.keyboard.press('j');
    await expect(page.locator('[data-span-id][aria-selected=true]')).toHaveCount(0);
    await ticket.getByText('Duration', { exact: true }).first().click();
    await page.keyboard.press('j');
    await expect(first.selected).toHaveCount(1);
    await expect(second.selected).toHaveCount(0);
    await page.keyboard.press('?');
    await expect(page.getByRole('dialog')).toHaveCount(1);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('a selection is traced in the viewer that holds it', async () => {
    await dragOver(first.answer, 'five working days');
    const offer = page.getByRole('button', { name: 'Where did this come from?' });
    await expect(offer).toHaveCount(1);
    await offer.click();
    await expect(first.origin).toContainText('five working days was first written by writer');
    await dragOver(first.answer, '129.00 EUR');
    await page.keyboard.press('o');
    await expect(first.origin).toContainText('129.00 EUR came from');
    await expect(second.origin).toHaveCount(0);
  });

  await test.step('panels resize, and stack in a narrow column', async () => {
    const { x, y, width } = await first.side.boundingBox();
    await page.mouse.move(x, y + 100);
    await page.mouse.down();
    await page.mouse.move(x - 100, y + 100, { steps: 3 });
    await page.mouse.up();
    await expect.poll(async () => (await first.side.boundingBox()).width).toBeGreaterThan(width + 90);
    await ticket.evaluate((section) => (section.style.width = '500px'));
    await expect(ticket.getByRole('separator')).toHaveCount(0);
  });

  await test.step('a source that fails says why, and bytes take its place', async () => {
    await others.getByLabel('From our API').selectOption('deleted-run');
    await expect(others.getByRole('alert')).toContainText(/Run deleted-run.*404/);
    const buffer = Buffer.from(otlp(agent('solo', 'solo', [0, 10])));
    await others.getByLabel('From a file').setInputFiles({ name: 'run.json', mimeType: 'application/json', buffer });
    await expect(second.grid).toHaveAttribute('data-span-count', '1');
  });

  await expect(page).toHaveURL(host.address);
  await expect(page).toHaveTitle('Support console');
  host.stop();
});
