import { defineConfig } from '@playwright/test';
import { findChromium, QUIET_FLAGS } from '../scripts/chromium.mjs';

export default defineConfig({
  outputDir: '../test-results',
  fullyParallel: true,
  workers: 2,
  reporter: 'line',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: findChromium(), args: QUIET_FLAGS } },
  projects: [
    { name: 'app', testDir: '../e2e/app' },
    // These install from the registry, so they are apart from `npm test`.
    { name: 'install', testDir: '../e2e/install', timeout: 300_000 },
    // The first run makes an environment for each framework.
    { name: 'python', testDir: '../e2e/python', timeout: 600_000 },
    // The first run installs each server, and MLflow is 1.2 GB.
    { name: 'backends', testDir: '../e2e/backends', workers: 1, timeout: 900_000 },
  ],
});
