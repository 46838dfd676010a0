// The licences of the libraries that are bundled. Vite's own list misses those of workers and style sheets.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
/** These come in through a style sheet, and so are no module of a bundle. */
const STYLES = ['node_modules/@fontsource-variable/inter', 'node_modules/tailwindcss'];

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** `plugin` goes into every build, and `text` then gives the notices of all of them. */
export function licenceCollector() {
  const folders = new Set(STYLES);
  const plugin = {
    name: 'collect-licences',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) for (const folder of id.replaceAll('\\', '/').match(PACKAGE_FOLDER) ?? []) folders.add(folder);
    },
  };
  const text = () => `# Software that Hopscope bundles\n\n${[...new Set(Array.from(folders, noticeOf))].sort().join('\n\n')}\n`;
  return { plugin, text };
}
