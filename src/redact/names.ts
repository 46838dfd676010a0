import { REDACTED, type CredentialKind } from './finding';

/** What a name such as `db.password` or `X-Api-Key` says about the value under it. */
export interface CredentialName {
  kind: CredentialKind;
  /** Many names are also ordinary words, so the value has a say. */
  holds(value: string): boolean;
}

/** A credential's name ends in one of these, which `max_tokens` and `password_policy` do not. */
export const NAME_ENDING = 'pass(?:word|wd|phrase)?|pwd|secret|token|key|auth(?:orization)?|cookies?|credentials?';

const STAND_IN =
  /^(?:\W*redacted\W*|[*•x.]*|null|none|nil|undefined|true|false|str|string|\$\{?[A-Z_]+\}?|\$?\{+ ?[\w.]+ ?\}+|<[\w -]+>|%s)$/i;
/** Documentation's way to show where a credential goes: `YOUR_API_KEY`, `sk-proj-...`. */
const EXAMPLE = /^(?:[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)(?:_HERE)?|[a-z_-]+\.\.\.)$/;
export const AUTH_SCHEME = /^(?:bearer|basic|digest|token|negotiate|ntlm|api-?key|oauth|aws4-hmac-sha256) +/i;

const always = () => true;
const isOpaque = (value: string) => value.length >= 12 && !/\s/.test(value) && /\d|[a-z][A-Z].{0,9}[a-z][A-Z]/.test(value);
const isAuthorization = (value: string) =>
  AUTH_SCHEME.test(value) ? !isStandIn(value.replace(AUTH_SCHEME, '')) : isOpaque(value);
const isStandIn = (value: string) => value === REDACTED || (value.length < 100 && (STAND_IN.test(value) || EXAMPLE.test(value)));

/** Tested in order against the name in lower case, with `_` between its words. No kind means no credential. */
const NAMES: [RegExp, CredentialKind?, ((value: string) => boolean)?][] = [
  [/(?:^|_)(?:is|has|use|needs|requires?|show)_[a-z]+(?:_key|_token)?$/],
  [
    /(?:page|next|continuation|pagination|cursor|sync|resume|progress|idempotency|cancellation|first|per|eos|bos|pad|stop)_?token$/,
  ],
  [/(?:password|passwd|passphrase|(?:db|smtp|mysql|redis|user|admin)_pass)$/, 'password', always],
  [/(?:^|_)pwd$/, 'password', (value) => !/^(?:[/~]|[A-Z]:\\)/.test(value)],
  [/private_?key$/, 'private key', always],
  [
    /(?:api|secret|access|account|subscription|signing|encryption|master|license|auth|openai|anthropic|functions)_?key$/,
    'API key',
    always,
  ],
  [/secret$/, 'secret', always],
  [
    /(?:access|refresh|auth|api|session|security|bearer|private|bot|github|csrf|xsrf|(?:^|_)(?:id|gh|hf))_?token$/,
    'token',
    always,
  ],
  [/token$/, 'token', isOpaque],
  [/headers?_(?:proxy_)?authorization$/, 'authorization header', always],
  [/(?:^|_)auth(?:orization)?$/, 'authorization header', isAuthorization],
  [/(?:^|_)cookies?$/, 'cookie', (value) => value.includes('=')],
  [/(?:^|_)credentials?$/, 'secret', isOpaque],
];

const ENDS_LIKE_NAME = new RegExp(`(?:${NAME_ENDING})(?:\\.\\d+)?$`, 'i');

export function credentialName(name: string): CredentialName | undefined {
  const ending = name.slice(-64);
  if (!ENDS_LIKE_NAME.test(ending)) return undefined;
  const words = ending
    .replace(/\.\d+$/, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, '_')
    .toLowerCase();
  const [, kind, accepts] = NAMES.find(([pattern]) => pattern.test(words)) ?? [];
  return kind && accepts && { kind, holds: (value) => !isStandIn(value) && accepts(value) };
}

/** Only after such a name is the second of two items its value: `["password", "user"]` is a list of fields. */
export const isHeaderName = (name: string): boolean => /^(?:authorization|cookie|[a-z\d]+(?:-[a-z\d]+)+)$/i.test(name);
