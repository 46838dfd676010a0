import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';

/** Of all that can change what the store says of a run. A store whose rows were made under another hash makes them again. */
function hashOfRules(): string {
  const folders = ['json', 'trace', 'formats', 'conventions', 'analysis', 'session', 'insights', 'api', 'store'];
  const paths = folders.flatMap((folder) =>
    readdirSync(join('src', folder), { recursive: true, encoding: 'utf8' }).map((name) => join('src', folder, name)),
  );
  const hash = createHash('sha256');
  // The list prices come from a package.
  for (const path of [
    'node_modules/@pydantic/genai-prices/package.json',
    ...paths.filter((name) => /(?<!\.test)\.ts$/.test(name)).sort(),
  ])
    hash.update(readFileSync(path));
  return hash.digest('hex').slice(0, 16);
}

// The command is bundled with its libraries, so that it starts fast and an install brings few of them.
export default defineConfig({
  publicDir: false,
  define: { 'import.meta.env.HOPSCOPE_RULES': JSON.stringify(hashOfRules()) },
  // libsql is native code, so it cannot be bundled.
  ssr: { noExternal: true, external: ['libsql'] },
  build: {
    ssr: true,
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: {
      input: ['src/cli/main.ts', 'src/inputs/api.ts', 'src/store/store-process.ts', 'src/store/analyst-process.ts'],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
