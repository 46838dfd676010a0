import { Hono } from 'hono';
import { FILES_PATH, type ServedFile } from '../sources/served-files';
import type { Download } from '../sources/source';
import { failureReply } from './failure-reply';

/** Where the page finds input number `index`, relative to the app. The name is only for the reader. */
export const givenFilePath = (index: number, { name }: Download): string =>
  `files/${index}/${encodeURIComponent(name.split(/[\\/]/).findLast(Boolean) ?? 'trace')}`;

/** The input that a path of our server stands for. A link from an earlier start must not show whichever has that number now. */
export function givenAt(inputs: readonly Download[], { index, name }: { index: string; name: string }): Download | undefined {
  const input = inputs[Number(index)];
  return input && givenFilePath(Number(index), input) === `files/${index}/${encodeURIComponent(name)}` ? input : undefined;
}

export const GIVEN_ROUTE = '/files/:index{[0-9]+}/:name';

/** Lists and serves the files and addresses named on the command line, and nothing else: no request can name a path. */
export function givenFiles(inputs: readonly Download[]): Hono {
  const listed = ({ run, ...input }: Download, index: number): ServedFile => ({
    name: input.name,
    id: run?.id ?? givenFilePath(index, input),
    source: run?.connection.id,
  });
  const routes = new Hono().get(`/${FILES_PATH}`, (context) => context.json(inputs.map(listed)));
  return routes.get(GIVEN_ROUTE, async (context) => {
    const input = givenAt(inputs, context.req.param());
    if (!input) return context.notFound();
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
