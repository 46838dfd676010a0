import { defineConfig } from '@playwright/test';
import config from './playwright.config';

// The first run installs each server, and MLflow is 1.2 GB.
export default defineConfig({ ...config, testDir: 'e2e-backends', workers: 1, timeout: 900_000 });
