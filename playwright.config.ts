import { defineConfig } from '@playwright/test';
import { findChromium, QUIET_FLAGS } from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  reporter: 'line',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: findChromium(), args: QUIET_FLAGS } },
});
