import { setTimeout as pause } from 'node:timers/promises';
import type { Download } from '../sources/source';

const MIN_REST_MS = 500;
/** A large folder is looked through less often, to spare the disk. */
const REST_PER_LOOK = 20;

/** Adds to `inputs` the files that `look` finds from now on. The list only grows, so a file keeps its number. */
export async function addNewFiles(
  inputs: Download[],
  look: () => Promise<Download[]>,
  added: () => void,
  signal: AbortSignal,
): Promise<void> {
  const known = new Set(inputs.map(({ path }) => path));
  while (!signal.aborted) {
    const began = performance.now();
    const found = (await look()).filter(({ path }) => known.size < known.add(path).size);
    inputs.push(...found);
    if (found.length > 0) added();
    await pause(Math.max(MIN_REST_MS, (performance.now() - began) * REST_PER_LOOK), undefined, { ref: false });
  }
}
