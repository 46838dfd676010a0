// Builds everything into dist/, side by side. With --if-stale, only when a source has changed since the last build.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { licenceCollector } from './licences.mjs';

const STAMP = 'dist/.sources';
const BUNDLES = ['vite.config.ts', ...['offline', 'react', 'cli', 'sdk'].map((name) => `config/vite.${name}.config.ts`)];
const TYPES = ['types', 'react'].map((name) => `config/tsconfig.${name}.json`);

function hashOfSources() {
  const paths = [
    ...readdirSync('.').filter((name) => /^(?:package|tsconfig|vite|index)\b/.test(name)),
    ...['src', 'public', 'scripts', 'config', 'python/src/hopscope/data'].flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
    ),
  ];
  const hash = createHash('sha256');
  for (const path of paths.sort()) if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
  return hash.digest('hex');
}

const emitTypes = (project) =>
  promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '--project', project]).catch(
    ({ stdout, message }) => {
      throw new Error(stdout || message);
    },
  );

const sources = hashOfSources();
if (!process.argv.includes('--if-stale') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  // Standard output is left to `npm pack`, which prints its result there.
  console.error('Building Hopscope…');
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  rmSync('dist', { recursive: true, force: true });
  const licences = licenceCollector();
  const collecting = { plugins: [licences.plugin], worker: { plugins: () => [licences.plugin] } };
  await Promise.all([
    ...BUNDLES.map((configFile) =>
      build({ configFile, ...collecting, logLevel: 'warn', build: { emptyOutDir: false, reportCompressedSize: false } }),
    ),
    ...TYPES.map(emitTypes),
  ]);
  // Node's module resolution needs the ending of each relative import, which the source leaves out.
  for (const name of readdirSync('dist/types', { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const path = join('dist/types', name);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/((?:from |import\()['"]\.[^'"]*)(['"])/g, '$1.js$2'));
  }
  // Beside the app, so that a static host serves them with it.
  writeFileSync('dist/app/licences.txt', licences.text());
  writeFileSync(STAMP, sources);
}
