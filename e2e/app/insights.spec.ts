import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { http, HttpResponse } from 'msw';
import { idOf, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { refundRun } from '../../src/testing/refund-runs.mjs';
import { scratchFolder, startServer } from '../command';
import { CORS, expect, REMOTE, test } from '../fixtures';

/** Eight runs an hour apart. In two of them the policy worker's output is cut. */
const RUNS = Array.from({ length: 8 }, (_, nth) => refundRun(`run ${nth}`, { at: nth * 3_600_000, isCut: nth % 4 === 1 }));

const chart = (page, name) => page.getByRole('region', { name });
const extent = (page) => page.getByRole('status', { name: 'Runs read' });
const listed = (page) => page.getByRole('complementary').getByRole('link');

test('a folder’s runs are summed up, and every chart leads to its runs', async ({ page, ui }) => {
  const folder = scratchFolder();
  RUNS.forEach((text, nth) => writeFileSync(join(folder, `${nth}.json`), text));
  const server = await startServer([folder]);
  try {
    await page.goto(server.address);
    await page.getByRole('link', { name: 'Insights' }).click();
    await expect(extent(page)).toHaveText('Read 8 runs.');
    const edge = chart(page, 'Hand-offs in all runs').locator('[data-from=desk][data-to=policy]');
    await expect(edge).toContainText('25%');

    for (const [name, mark, runs] of [
      ['Detections by agent', 'Operational, policy: 2 detections in 2 runs', 2],
      ['Detections over time', 'Operational: 1,', 1],
      ['Hand-offs in all runs', 'desk → billing: 0 of 8 hand-offs failed', 8],
      ['Detections by category', 'truncated: 2 detections', 2],
      ['Cost by agent', 'desk: cost ~$', 8],
      ['Latency by agent', 'policy: median 500 ms', 8],
    ]) {
      const button = chart(page, name)
        .getByRole('button')
        .and(page.locator(`[title^="${mark}"]`))
        .first();
      await button.press('Enter');
      await expect(button).toHaveAttribute('aria-pressed', 'true');
      await expect(listed(page)).toHaveCount(runs);
    }

    await page.getByTitle('truncated: 2').click();
    await page.reload();
    await listed(page).first().click();
    await expect(ui.selected).toHaveAttribute('data-span-id', idOf('run 5 policy chat'));
  } finally {
    await server.stop();
  }
});

test('the store’s runs are read up to a limit that the page states', async ({ page, ui }) => {
  const server = await startServer();
  try {
    for (const body of RUNS)
      await fetch(`${server.origin}/v1/traces`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    const listing = async () => (await fetch(`${server.origin}/api/store/runs`)).json();
    await expect.poll(async () => (await listing()).pendingCount).toBe(0);
    await page.goto(`${server.origin}/?page=insights&limit=3`);
    await expect(extent(page)).toHaveText('Read 3 runs. Older runs match too, and are not counted.');
    await page.getByRole('button', { name: 'Read more' }).click();
    await expect(extent(page)).toHaveText('Read 8 runs.');
    await page.getByRole('button', { name: 'With detections 2' }).click();
    await listed(page).last().click();
    await expect(ui.row(idOf('run 1 root'))).toBeVisible();
    await page.goBack();
    await page.getByRole('searchbox', { name: 'Filter runs' }).fill('no such run');
    await expect(page.getByText('No run matches')).toBeVisible();
  } finally {
    await server.stop();
  }
});

test('reading a backend shows progress, survives a missing run, and keeps its part when cancelled', async ({ page, network }) => {
  const ids = RUNS.map((_, nth) => traceIdOf(`run ${nth}`));
  let release;
  const released = new Promise((resolve) => (release = resolve));
  network.use(
    http.get(`${REMOTE}/runs`, () =>
      HttpResponse.json(
        ids.map((id) => ({ id })),
        { headers: CORS },
      ),
    ),
    http.get(`${REMOTE}/runs/:id`, async ({ params }) => {
      const nth = ids.indexOf(params.id);
      if (nth === 7) await released;
      return nth === 0 ? new HttpResponse(null, { status: 404, headers: CORS }) : new HttpResponse(RUNS[nth], { headers: CORS });
    }),
  );
  const source = { id: 'desk', type: 'generic', url: REMOTE, trace: '/runs/{id}', list: '/runs' };
  await page.addInitScript((saved) => localStorage.setItem('hopscope.sources', saved), JSON.stringify([source]));
  await page.goto('/?page=insights&source=desk&since=all');
  await expect(extent(page)).toHaveText('Reading: 6 of 8 runs…');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(extent(page)).toHaveText('Read 6 of 8 runs. Reading was cancelled. 1 could not be read.');
  await expect(page.getByRole('alert')).toBeVisible();
  await expect(page.getByRole('button', { name: 'With detections 2' })).toBeVisible();
  release();
});
