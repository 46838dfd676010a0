import type { MiddlewareHandler } from 'hono';

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

/**
 * Any web page can make a browser call loopback, by its address or through a name that it rebinds.
 * Only our own page and programs that send no Origin get an answer.
 */
export const ownPageOnly: MiddlewareHandler = async (context, next) => {
  const host = context.req.header('host') ?? '';
  const origin = context.req.header('origin');
  if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) {
    return context.text('Hopscope answers only its own page on this machine.', 403);
  }
  return next();
};
