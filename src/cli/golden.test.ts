import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { reportOf } from '../testing/open-trace';
import { summaryText } from './summary';

const FOLDERS = ['public/samples', 'src/conventions/fixtures', 'src/formats/fixtures'];

// After a change that is meant to alter a report, `npx vitest run src/cli/golden -u` writes these again. Read the difference before you commit it.
test.each(FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))))(
  '%s gives its golden report',
  async (path) => {
    const text = summaryText(await reportOf(readFileSync(path)), { verbose: true });
    await expect(`${text}\n`).toMatchFileSnapshot(`golden/${basename(path).replace(/\.jsonl?(?:\.gz)?$/, '')}.txt`);
  },
);
