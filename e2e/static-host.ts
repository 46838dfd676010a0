import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { once } from 'node:events';

/** Serves a folder under `path` and does nothing else, as a static host does. */
export async function staticHost(folder, path = '/', headers = {}) {
  const app = new Hono()
    .use(async (context, next) => {
      for (const [name, value] of Object.entries(headers)) context.header(name, value);
      await next();
    })
    .get(`${path}*`, serveStatic({ root: folder, rewriteRequestPath: (asked) => asked.slice(path.length - 1) }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return { address: `http://127.0.0.1:${server.address().port}${path}`, stop: () => server.close().closeAllConnections() };
}
