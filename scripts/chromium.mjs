import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** CHROMIUM_PATH, else a Chromium on PATH, else `undefined`, which makes Playwright use its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return process.env.CHROMIUM_PATH || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Keeps the browser from calling home while it is tested or timed. */
export const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];
