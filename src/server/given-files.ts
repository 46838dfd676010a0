import { Hono } from 'hono';
import { FILES_PATH, type ServedFile } from '../sources/served-files';
import type { Download } from '../sources/source';
import { givenFile, givenFilePath } from './given-file';

/** Lists what the command line named, and serves each. */
export function givenFiles(inputs: readonly Download[]): Hono {
  return new Hono()
    .get(`/${FILES_PATH}`, (context) =>
      context.json(
        inputs.map(({ run, ...input }, index): ServedFile => ({
          name: input.name,
          id: run?.id ?? givenFilePath(index, input),
          source: run?.connection.id,
        })),
      ),
    )
    .route('/', givenFile(inputs));
}
