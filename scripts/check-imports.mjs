// Holds the import rules of docs/architecture.md. Imports of types and imports that load later count like any other.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';

const words = (text) => text.split(' ');

/** These run in the browser and in Node alike. Each may import those before it. */
const SHARED = words(
  'json record trace redact notes formats conventions sources analysis session graph compare replay judge export insights api engine',
);
/** These need Node, and may import the shared folders and those before them. */
const NODE = words('store inputs server launch cli');

const VOCABULARY = words('json record trace');
const MAY_IMPORT = {
  ...Object.fromEntries([...SHARED, ...NODE].map((folder, at, all) => [folder, all.slice(0, at)])),
  conventions: VOCABULARY,
  analysis: VOCABULARY,
  ui: SHARED,
  sdk: [...VOCABULARY, 'redact'],
};

/** Vendors' attributes are read once, when a run is built. */
const ONLY_FOR = { conventions: ['session'], 'node:': [...NODE, 'sdk'], react: ['ui'] };

const files = readdirSync('src', { recursive: true })
  .map((name) => `src/${name.replaceAll('\\', '/')}`)
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.|^src\/testing\//.test(path));
const folderOf = (path) => path.split('/')[1];
const faults = [];
const importsOf = new Map(files.map((file) => [file, []]));

for (const file of files) {
  const folder = folderOf(file);
  for (const [, name] of readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )'([^'?]+)/gm)) {
    const stem = posix.join(posix.dirname(file), name);
    const target = name.startsWith('.') ? [`${stem}.ts`, `${stem}.tsx`].find(existsSync) : undefined;
    const other = target ? folderOf(target) : isBuiltin(name) ? 'node:' : /\breact\b/.exec(name)?.[0];
    if (target) importsOf.get(file).push(target);
    if (!other || other === folder) continue;
    if ((target && !MAY_IMPORT[folder]?.includes(other)) || ONLY_FOR[other]?.includes(folder) === false)
      faults.push(`${file} imports ${name}, which ${folder}/ may not.`);
  }
}

const cleared = new Set();
function findCycles(path) {
  for (const next of importsOf.get(path.at(-1)) ?? []) {
    if (path.includes(next)) faults.push(`These import each other: ${path.slice(path.indexOf(next)).join(' → ')}`);
    else if (!cleared.has(next)) findCycles([...path, next]);
  }
  cleared.add(path.at(-1));
}
for (const file of files) if (!cleared.has(file)) findCycles([file]);

for (const fault of new Set(faults)) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
