import { expect, test } from '@playwright/test';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../command';
import { newPython, PACKAGE, pythonWith, requirementsOf, succeed } from './environments';

const TOOLS = ['mypy', 'pytest', 'ruff', 'tomli'];

async function tool(name, ...args) {
  const python = await pythonWith('tools', [...requirementsOf(), ...TOOLS]);
  return succeed(python, ['-m', name, ...args], { cwd: PACKAGE });
}

test('all Python passes ruff', async () => {
  expect(await tool('ruff', 'check')).toContain('All checks passed');
  expect(await tool('ruff', 'format', '--check')).toContain('already formatted');
});

test('the package’s source passes mypy', async () => expect(await tool('mypy')).toContain('no issues found'));

test('the package passes its tests', async () => expect(await tool('pytest', '--quiet')).toMatch(/\d+ passed/));

test('the package passes its tests on the oldest OpenTelemetry that it allows', async () => {
  const oldest = requirementsOf().map((requirement) => requirement.replace('>=', '=='));
  const python = await pythonWith('oldest', [...oldest, 'pytest', 'tomli']);
  expect(await succeed(python, ['-m', 'pytest', '--quiet'], { cwd: PACKAGE })).toMatch(/\d+ passed/);
});

test('pip installs the package, with its data and types, from a git URL', async () => {
  const cwd = scratchFolder();
  try {
    const clone = join(cwd, 'clone');
    cpSync(PACKAGE, join(clone, 'python'), { recursive: true });
    const git = (...args) =>
      succeed('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args], { cwd: clone });
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '--message', 'Copy']]) await git(...args);
    const python = await newPython(cwd);
    await succeed(python, ['-m', 'pip', 'install', `hopscope @ git+file://localhost${clone}#subdirectory=python`]);
    const program = `import hopscope, pathlib
with hopscope.agent("lead"): print(hopscope.inject(), pathlib.Path(hopscope.__file__).with_name("py.typed").exists())`;
    expect(await succeed(python, ['-c', program], { cwd })).toBe("{'hopscope-from-agent': 'lead'} True\n");
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
});
