import { defineConfig } from '@playwright/test';
import config from './playwright.config';

// These install from the registry, so they are apart from `npm test`.
export default defineConfig({ ...config, testDir: 'e2e-install', timeout: 300_000 });
