import { Hono } from 'hono';
import { FILES_PATH } from '../sources/served-files';
import type { Download, RunPage } from '../sources/source';
import { givenFile, givenFilePath } from './given-file';

/** Lists what the command line named, and serves each. */
export function givenFiles(inputs: readonly Download[]): Hono {
  return new Hono()
    .get(`/${FILES_PATH}`, (context) =>
      context.json({
        runs: inputs.map((input, index) => ({ id: givenFilePath(index, input), name: input.name })),
      } satisfies RunPage),
    )
    .route('/', givenFile(inputs));
}
