// Installs the dependencies when they are missing or older than the lock file.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // No dependency needs its scripts, and ours would build. Standard output is left to `npm pack`.
  execSync('npm ci --include=dev --ignore-scripts --no-dry-run --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
