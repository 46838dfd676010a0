import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const KEPT_IN = process.env.HOPSCOPE_PYTHON_DIR ?? join(homedir(), '.cache', 'hopscope-python');
const BASE_PYTHON = process.env.PYTHON ?? 'python3';
export const PACKAGE = resolve('python');

export async function succeed(command, args, options = {}) {
  const { stdout } = await promisify(execFile)(command, args, { maxBuffer: Infinity, ...options }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Makes a folder once. It gets its name only when it is whole, since another worker may want the same. */
async function kept(name, make) {
  const folder = join(KEPT_IN, name);
  if (existsSync(folder)) return folder;
  mkdirSync(KEPT_IN, { recursive: true });
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    await make(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

export async function uvPath() {
  const folder = await kept('uv', (draft) => succeed(BASE_PYTHON, ['-m', 'pip', 'install', '--quiet', '--target', draft, 'uv']));
  return join(folder, 'bin', 'uv');
}

/** The interpreter of an environment with the current releases of these packages. Delete the cache folder to renew them. */
export async function pythonWith(name, requirements) {
  const uv = await uvPath();
  const key = hash('sha1', [BASE_PYTHON, process.env.UV_EXCLUDE_NEWER ?? [], ...requirements].flat().join()).slice(0, 8);
  const folder = await kept(`${name}-${key}`, async (draft) => {
    await succeed(uv, ['venv', '--quiet', '--relocatable', '--no-python-downloads', '--python', BASE_PYTHON, draft]);
    if (requirements.length > 0) await succeed(uv, ['pip', 'install', '--quiet', '--python', draft, ...requirements]);
  });
  return join(folder, 'bin', 'python');
}

/** An empty environment in this folder, made as a user would. */
export async function newPython(folder) {
  await succeed(BASE_PYTHON, ['-m', 'venv', join(folder, 'venv')]);
  return join(folder, 'venv', 'bin', 'python');
}

/** What the package needs with these extras, without the package itself, which `hopscope run` brings from the checkout. */
export function requirementsOf(extras = []) {
  const project = readFileSync(join(PACKAGE, 'pyproject.toml'), 'utf8');
  return ['dependencies', ...extras].flatMap((key) => JSON.parse(new RegExp(`^${key} = (\\[.*\\])$`, 'm').exec(project)[1]));
}
