import { defineNetworkFixture } from '@msw/playwright';
import { test as base, expect } from '@playwright/test';
import { http, HttpResponse } from 'msw';
import { startServer } from './command';

export { expect };

export const REMOTE = 'https://traces.test';
export const CORS = { 'access-control-allow-origin': '*' };

/** The parts of the page, found as a user's own tests would find them. */
export function partsOf(page) {
  const grid = page.getByRole('treegrid', { name: 'Spans' });
  const topology = page.getByRole('region', { name: 'Agent topology' });
  return {
    grid,
    topology,
    rows: grid.locator('[data-span-id]'),
    row: (id) => grid.locator(`[data-span-id="${id}"]`),
    selected: grid.locator('[aria-selected=true]'),
    node: (name) => topology.locator(`[data-agent="${name}"]`),
    edge: (from, to) => topology.locator(`[data-from="${from}"][data-to="${to}"]`),
    side: page.getByRole('complementary'),
    answer: page.getByRole('region', { name: 'Answer', exact: true }),
    origin: page.getByRole('region', { name: 'Origin' }),
    payload: page.getByRole('region', { name: 'Hand-off payload' }),
  };
}

export const test = base.extend({
  server: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const server = await startServer();
      await provide(server);
      await server.stop();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ server }, provide) => provide(server.origin),

  /** msw, standing in for remote hosts. */
  async network({ context }, provide) {
    const network = defineNetworkFixture({ context, skipAssetRequests: false });
    await network.enable();
    await provide(network);
    await network.disable();
  },

  ui: ({ page }, provide) => provide(partsOf(page)),

  /** Opens a trace's text through `?url=`, from a remote host. */
  openTrace: ({ page, network }, provide) =>
    provide(async (text, query = '') => {
      network.use(http.get(`${REMOTE}/trace`, () => new HttpResponse(text, { headers: CORS })));
      await page.goto(`/?url=${REMOTE}/trace${query}`);
    }),

  openSample: ({ page }, provide) =>
    provide((name = 'refund-desk.json', query = '') => page.goto(`/?url=samples/${name}${query}`)),

  noScriptErrors: [
    async ({ page }, provide) => {
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
      await provide();
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});
