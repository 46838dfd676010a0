import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { parse } from 'hono/utils/cookie';

/** As much of a request as the guard looks at, so that WebSocket upgrades and gRPC calls can be checked too. */
export interface GuardedRequest {
  headers: IncomingHttpHeaders;
  url?: string;
  method?: string;
}

export type AccessRule = (request: GuardedRequest) => Denial | undefined;

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

export const isLoopback = (host: string): boolean => host === '::1' || LOOPBACK_HOST.test(host);

const digest = (text: string) => createHash('sha256').update(text).digest();
export const hostOf = ({ headers }: GuardedRequest) => String(headers.host ?? headers[':authority'] ?? '');
/** A browser shares cookies between the ports of a host, and each server has its own token. */
const cookieName = (request: GuardedRequest) => `hopscope-token${/:\d+$/.exec(hostOf(request))?.[0].replace(':', '-') ?? ''}`;
const tokenInAddress = (url = '') => new URLSearchParams(url.split('?')[1]).get('token');

function isOwnOrigin(request: GuardedRequest): boolean {
  const { origin } = request.headers;
  return origin === undefined || origin.replace(/^https?:\/\//, '') === hostOf(request);
}

/** Langfuse's SDK sends its public key as the user, and its secret key as the password. */
function basicPassword(authorization = ''): string | undefined {
  const pair = Buffer.from(/^Basic (.+)$/i.exec(authorization)?.[1] ?? '', 'base64').toString();
  return /:(.+)/s.exec(pair)?.[1];
}

function holdsToken(request: GuardedRequest, token: string): boolean {
  const { headers, url } = request;
  const offered = [
    /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1],
    basicPassword(headers.authorization),
    headers['x-api-key']?.toString(),
    parse(headers.cookie ?? '')[cookieName(request)],
    tokenInAddress(url),
  ];
  return offered.some((text) => text && timingSafeEqual(digest(text), digest(token)));
}

/** Why a request is kept out: it comes from another site's page, it names another host, or it lacks the token. */
export type Denial = 'origin' | 'host' | 'token';

/**
 * Any web page can make a browser call loopback, by its address or through a name that it rebinds.
 * Only our own page and programs that send no Origin get an answer. With a token, the server may have any name.
 */
export const accessRule =
  (token?: string): AccessRule =>
  (request) => {
    if (!isOwnOrigin(request)) return 'origin';
    if (token === undefined) return LOOPBACK_HOST.test(hostOf(request)) ? undefined : 'host';
    return holdsToken(request, token) ? undefined : 'token';
  };

export function guard(token?: string, denied?: (request: GuardedRequest, denial: Denial) => void): MiddlewareHandler {
  const denialOf = accessRule(token);
  return async (context, next) => {
    const request = { headers: context.req.header(), url: context.req.url, method: context.req.method };
    const denial = denialOf(request);
    if (denial) {
      denied?.(request, denial);
      return denial === 'token'
        ? context.text('Hopscope needs its access token. Open the address that it printed when it started.', 401)
        : context.text('Hopscope answers only its own page.', 403);
    }
    const address = new URL(request.url);
    if (token === undefined || address.pathname !== '/' || !address.searchParams.has('token')) return next();
    // The token moves to a cookie, so that no link copied from the page holds it.
    address.searchParams.delete('token');
    context.header('set-cookie', `${cookieName(request)}=${encodeURIComponent(token)}; Path=/; HttpOnly; SameSite=Lax`);
    return context.redirect(`./${address.search}`);
  };
}
