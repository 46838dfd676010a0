import { expect, test } from '@playwright/test';
import { rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { open } from 'hopscope/api';
import { checkExample, PYTHON_EXAMPLES } from '../../src/testing/python-examples';
import { hopscope, scratchFolder, startServer } from '../command';
import { PACKAGE, pythonWith, requirementsOf } from './environments';

/** A recording says nothing of the machine that made it. */
const anonymous = (text, python) =>
  text
    .replaceAll(dirname(dirname(python)), '/venv')
    .replaceAll(PACKAGE, '/app')
    .replaceAll(homedir(), '/home')
    .replaceAll(`"${hostname()}"`, '"localhost"');

for (const example of PYTHON_EXAMPLES) {
  test(`hopscope run records ${example.name}`, async () => {
    const requirements = [...requirementsOf(example.extras), ...(example.packages ?? [])];
    const python = await pythonWith(example.extras.join('-'), requirements);
    const server = await startServer();
    // Some frameworks keep files in the home folder.
    const home = scratchFolder();
    try {
      const command = [python, join(PACKAGE, 'examples', example.program), ...(example.arguments ?? [])];
      const env = { HOME: home, ...example.variables };
      const { code, stdout, stderr } = await hopscope(['run', '--data', server.data, '--', ...command], { env });
      expect(code, stderr).toBe(0);
      expect(stdout).toContain('you would get 184.20 EUR back');
      expect(stderr).not.toMatch(/^hopscope:|other traces?/m);

      const ids = [...stderr.matchAll(new RegExp(`^${server.origin}/\\?id=(\\w+)$`, 'gm'))].map(([, id]) => id);
      expect(ids, stderr).toHaveLength(1);
      const trace = await (await fetch(`${server.origin}/v1/traces/${ids[0]}`)).text();
      if (process.env.RECORD) writeFileSync(example.recording, gzipSync(anonymous(trace, python)));
      await checkExample(example, await open(Buffer.from(trace)));
    } finally {
      await server.stop();
      rmSync(home, { recursive: true, force: true });
    }
  });
}
