import { CREDENTIALS } from './credentials';
import type { CredentialKind } from './finding';
import { PASSWORD, TOKEN } from './names';
import { isRandom } from './randomness';
import type { Reader, Scan } from './scan';
import { lookOf } from './values';

const { jwt, bearer, basic, address } = CREDENTIALS;

/** `rest` is tried where the cue ends. Its group ends the match and is the part to remove. */
const shape = (kind: CredentialKind, cue: string, rest: RegExp, accepts: (secret: string) => boolean): Reader => ({
  cue,
  read(scan, _, cueEnd) {
    const secret = scan.match(rest, cueEnd)?.[1];
    if (secret && accepts(secret.slice(0, 1024))) scan.add(rest.lastIndex - secret.length, (scan.readTo = rest.lastIndex), kind);
  },
});

function isUserAndPassword(base64: string): boolean {
  try {
    return /^[^\p{Cc}:]*:\P{Cc}*$/u.test(atob(base64).replace(/[\x80-\xff]/g, '')) && /\d|[a-z][A-Z]/.test(base64);
  } catch {
    return false;
  }
}

const JWT = new RegExp(`(?<=(?:(?<![\\w-])|%[\\dA-F]{2})${jwt.prefix})${jwt.rest}`, 'y');

function readJwt(scan: Scan, start: number, cueEnd: number): void {
  const end = scan.skip(JWT, cueEnd);
  if (end !== undefined) scan.add(start, (scan.readTo = end), 'JWT');
}

// The last `@` before the path ends the password, which may hold one itself. Only a random password may hold a slash.
const USER_INFO = new RegExp(address.rest, 'y');

function readUserInfo(scan: Scan, _: number, start: number): void {
  const [, user, password = ''] = scan.match(USER_INFO, start) ?? [];
  if (user === undefined) return;
  const at = start + user.length + 1;
  const isToken = /^(?:x-oauth-basic|x-oauth-token|)$/.test(password);
  if (isToken) scan.take({ start, end: at - 1, after: at }, TOKEN, 'near');
  else if (!/^(?:pass(?:word|wd)?|pwd?)$/i.test(password))
    scan.take({ start: at, end: at + password.length, after: at }, PASSWORD, password.includes('/') ? 'near' : 'setting');
}

const GO_ADDRESS = /(?<=\w:([^\s"'`\\:]{3,128})@tcp\()/y;

function readGoAddress(scan: Scan, end: number, cueEnd: number): void {
  const password = scan.match(GO_ADDRESS, cueEnd)?.[1];
  if (password) scan.take({ start: end - password.length, end, after: end }, PASSWORD, 'line');
}

const isBearerToken = (token: string) =>
  lookOf(token) === 'random' || (lookOf(token) === 'mixed' && !/^[A-Za-z_-]+\d{0,4}$/.test(token));

/** Credentials that the syntax of a token or an address gives away. */
export const SHAPES: Reader[] = [
  { cue: jwt.prefix, read: readJwt },
  { cue: address.prefix, read: readUserInfo },
  { cue: '@tcp\\(', read: readGoAddress },
  shape('token', bearer.prefix, new RegExp(bearer.rest, 'y'), isBearerToken),
  shape('password', basic.prefix, new RegExp(basic.rest, 'y'), isUserAndPassword),
  shape(
    'URL signature',
    'sig=|[Ss]ignature=',
    /(?<=(?:[?&]|&amp;)(?:x-amz-|x-goog-|oauth_)?\w{3,9}=)([\w%+/=.~-]{8,4096})/iy,
    isRandom,
  ),
  shape(
    'token',
    'hooks(?=\\.slack|\\\\*/)',
    /(?:\.slack\.com\/services\/\w{1,20}\/\w{1,20}|(?<=discord(?:app)?\.com\/api\/webhooks)\/\d{1,24})\/([\w-]{16,128})/y,
    (token) => !/X{8}/i.test(token),
  ),
  shape('API key', 'appid=', /(?<=[?&;]appid=)([\da-f]{32})\b/y, isRandom),
  shape('token', 'telegram\\.org', /\/bot\d{5,16}:([\w-]{24,64})/y, isRandom),
];
