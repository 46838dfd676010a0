// Writes docs/screenshot.png from the built app: the sample with a wrong answer, traced, beside its transcript.
import { chromium } from '@playwright/test';
import { preview } from 'vite';
import { findChromium, QUIET_FLAGS } from './chromium.mjs';

const server = await preview({ preview: { host: '127.0.0.1', port: 0 } });
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${server.resolvedUrls.local[0]}?url=samples/langgraph-wrong-number.json&origin=1.84M&panel=transcript`);
  const transcript = page.getByRole('region', { name: 'Transcript' });
  await transcript.locator('mark[data-tone=origin]').first().waitFor();
  await page.waitForLoadState('networkidle');
  // The transcript holds the origin in view until the reader scrolls.
  await transcript.dispatchEvent('wheel');
  await transcript.getByText(/^Branch 1 of/).evaluate((branch) => branch.scrollIntoView());
  await page.waitForTimeout(500);
  await page.screenshot({ path: 'docs/screenshot.png' });
} finally {
  await browser.close();
  await server.close();
}
