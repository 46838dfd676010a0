import { Hono } from 'hono';
import type { Download } from '../sources/source';
import { failureReply } from './failure-reply';

/** Where the page finds input number `index`, relative to the app. The name is only for the reader. */
export const givenFilePath = (index: number, { name }: Download): string =>
  `files/${index}/${encodeURIComponent(name.split(/[\\/]/).findLast(Boolean) ?? 'trace')}`;

/** Serves the files and addresses named on the command line, and nothing else: no request can name a path. */
export function givenFile(inputs: readonly Download[]): Hono {
  return new Hono().get('/files/:index{[0-9]+}/:name', async (context) => {
    const index = Number(context.req.param('index'));
    const input = inputs[index];
    // A link from an earlier start must not show whichever file has that number now.
    if (!input || givenFilePath(index, input) !== `files/${index}/${encodeURIComponent(context.req.param('name'))}`)
      return context.notFound();
    try {
      const { body, size } = await input.open(context.req.raw.signal);
      const headers = {
        'content-type': 'application/octet-stream',
        'cache-control': 'no-store',
        ...(size !== undefined && { 'content-length': String(size) }),
      };
      return new Response(body, { headers });
    } catch (error) {
      return failureReply(error);
    }
  });
}
