import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';

/** Tells the page that it has a server, so that on a static host it asks for none. */
const SERVER_MARK = '<meta name="hopscope-server" content="true" />';

/** Serves the built app from memory. It is a megabyte or so, and only its own files can ever be served. */
export function staticApp(folder: string): Hono {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (/\.\w+$/.test(name)) files.set(`/${name.replaceAll(sep, '/')}`, readFileSync(join(folder, name)));
  }
  const page = readFileSync(join(folder, 'index.html'), 'utf8').replace('</title>', `</title>${SERVER_MARK}`);

  return new Hono()
    .get('/', (context) => context.html(page, 200, { 'cache-control': 'no-cache' }))
    .get('*', (context, next) => {
      const { path } = context.req;
      const body = files.get(path);
      if (!body) return next();
      const caching = path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache';
      return context.body(body, 200, {
        'content-type': getMimeType(path) ?? 'application/octet-stream',
        'cache-control': caching,
      });
    });
}
