// Makes sure that the browser tests have a Chromium: Debian's package where we may install it, else Playwright's.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from './chromium.mjs';

const run = (command) =>
  spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } }).status === 0;

function installDebianPackage() {
  // On Ubuntu the package of that name is only a pointer to a snap.
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version') || existsSync('/etc/lsb-release')) return false;
  return run('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation');
}

if (
  !findChromium() &&
  !existsSync(chromium.executablePath()) &&
  !installDebianPackage() &&
  !run('npx playwright install chromium')
) {
  console.error('No Chromium could be installed. Install one and put it on PATH, or set CHROMIUM_PATH.');
  process.exit(1);
}
