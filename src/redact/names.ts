import { CREDENTIALS } from './credentials';
import type { CredentialKind } from './finding';
import { isHashOrUuid } from './randomness';
import { hasFormWord, isOrdinary, isUnmistakable, JUDGED_LENGTH, lookOf, wordsOf, type Look } from './values';

/** How surely the syntax makes a text the value of the name, and a literal one. */
export type Place =
  /** In quotes, or a field of a structured value. */
  | 'literal'
  /** Unquoted where no code can stand: a shell variable, a flag, a query. */
  | 'setting'
  /** The rest of a line that is more likely configuration than code. */
  | 'line'
  /** Prose or a call that gives the value and ends there: `My password is ….` */
  | 'told'
  /** Where code or the next word of a sentence could stand as well. */
  | 'open'
  /** Only near the name. */
  | 'near';

/** `sure` is `password` or `api_key`, `likely` is `secret`, `weak` is `token`, and `faint` is `widget_key`. */
type Strength = 'sure' | 'likely' | 'weak' | 'faint';

/** What a name such as `db.password` or `X-Api-Key` says about the value under it. */
export interface CredentialName {
  kind: CredentialKind;
  strength: Strength;
  /** What the name says about the fields of an object under it, as `api_keys` does. */
  members?: CredentialName;
  /** Many names are also ordinary words, so the value has a say. */
  holds(value: string, place?: Place): boolean;
}

const FOREIGN_NAMES: [CredentialKind, string[]][] = [
  [
    'password',
    '密码 密碼 口令 パスワード 비밀번호 пароль passwort kennwort contraseña senha wachtwoord hasło lösenord şifre'.split(' '),
  ],
  ['password', ['mot de passe']],
  ['API key', '密钥 密鑰 秘钥 APIキー'.split(' ')],
  ['token', '令牌 トークン 토큰 токен'.split(' ')],
];

const inEachCase = (word: string) => [...new Set([word, word[0]!.toUpperCase() + word.slice(1), word.toUpperCase()])];
const FOREIGN_SPELLINGS = FOREIGN_NAMES.flatMap(([, names]) => names.flatMap(inEachCase));
const ENDINGS =
  'pass(?:w(?:or)?ds?|phrase|code)?|pwd?|secrets?|token|keys?|auth(?:orization)?|cookies?|cred(?:ential)?s?|psk|sess(?:ion)?id';

/** Every credential's name holds one of these. */
export const NAME_CUE = [
  `(?:${ENDINGS.replace(/(?<=^|\|)[a-z](?![^(]*\))/g, (first) => `[${first}${first.toUpperCase()}]`)})(?![a-z])`,
  `(?:${ENDINGS.toUpperCase()}|_PAT)(?![A-Z])`,
  ...FOREIGN_SPELLINGS,
].join('|');

/** Names in other scripts, as JSON that is written in ASCII spells their first two such letters. */
export const ESCAPED_NAME_CUE = `\\\\u(?:${[...new Set(FOREIGN_SPELLINGS.map((name) => /[^\0-\x7f]{1,2}/.exec(name)?.[0] ?? ''))]
  .filter(Boolean)
  .map((letters) => [...letters].map((letter) => letter.charCodeAt(0).toString(16).padStart(4, '0')).join('\\\\+u'))
  .join('|')
  .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)})`;

export const AUTH_SCHEME = /^(?:bearer|basic|digest|token|bot|key|ssws|negotiate|ntlm|api-?key|oauth|aws4-hmac-sha256)[ \v]+/i;

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join('|')})`;
const KEY_OWNERS = anyOf(`openai anthropic azure aws google gemini stripe supabase sendgrid mailgun twilio datadog dd algolia groq
  cohere mistral pinecone tavily serpapi maps service role admin app application write deploy consumer client server shared
  webhook hmac aes jwt fernet ssh wallet unseal recovery your my`);

/** Tested in order against the name up to its last credential word, in lower case with `_` between words. */
const NAMES: [RegExp, CredentialKind?, Strength?][] = [
  ...CREDENTIALS.names.never.map((pattern): [RegExp] => [new RegExp(pattern)]),
  ...CREDENTIALS.names.sure.map(({ pattern, kind }): [RegExp, CredentialKind, Strength] => [
    new RegExp(pattern),
    kind as CredentialKind,
    'sure',
  ]),
  [/^pass$|(?:^|_)(?:pw|psk|passwords)$/, 'password', 'likely'],
  [/_pass$/, 'password', 'weak'],
  [/secrets?$/, 'secret', 'likely'],
  [/token$|._pat$|sess(?:ion)?id$/, 'token', 'weak'],
  [/(?:^|_|master)auth(?:orization)?$/, 'authorization header', 'weak'],
  [/(?:^|_)cookies?$/, 'cookie', 'weak'],
  [/(?:^|_)cred(?:ential)?s?$/, 'secret', 'weak'],
  [new RegExp(`(?:(?:^|_)${KEY_OWNERS}_?keys?|(?:api|secret|access)_?keys)$`), 'API key', 'weak'],
  [
    new RegExp(
      `(?:^|_)${anyOf(`cache cached primary foreign partition sort range hash row shard idempotency idempotent dedup dedupe deduplication
      object s_3 blob file bucket storage routing message issue project unique lookup index map item entry record node span trace run
      task job group lock query state session thread event data config context parent react redis host gpg pgp kms verify verifier
      verification start next last evaluated correlation id resource asset image document doc entity metadata property`)}_?key$`,
    ),
  ],
  [/._key$/, 'API key', 'faint'],
];

const CREDENTIAL_WORD = new RegExp(`(?:${ENDINGS}|^pat)$`);
/** After the credential word, these leave its meaning as it is. */
const VARIANT = new RegExp(
  `^${anyOf('\\d+ prod production dev development staging stage test live local base data value string str plain plaintext raw b hex old new backup primary secondary confirm confirmation again')}$`,
);
/** After the credential word, these make it a name for something about a credential. */
const ABOUT = new RegExp(
  `^${anyOf(`id uuid sid name file path dir url uri endpoint hash digest sha checksum fingerprint thumbprint salt type kind count length len size
  limit usage policy pattern regex re format prefix suffix hint label field header param env var ref arn version expiry expires
  at index address mint contract alphabet char character charset error message class method mode provider algorithm alg enc scope oid`)}s?$`,
);
/** Before it, these make it a question, an action or a status, whose value is rarely the credential. */
const ACTION = new RegExp(CREDENTIALS.names.action);

const ACCEPTED: Record<Place, Look[]> = {
  literal: ['mixed', 'symbols', 'number', 'word', 'identifier', 'phrase'],
  setting: ['mixed', 'number', 'word', 'identifier'],
  line: ['mixed', 'number', 'word', 'identifier'],
  told: ['mixed', 'word', 'identifier'],
  open: ['mixed'],
  near: [],
};

const isStated = (place: Place) => place === 'literal' || place === 'setting';
/** People choose these, and may choose words. Keys and tokens are issued. */
const isChosen = (kind: CredentialKind): boolean => kind === 'password' || kind === 'secret';

const foreignKind = (text: string) => {
  const lower = text.toLowerCase();
  return FOREIGN_NAMES.find(([, names]) => names.some((name) => lower.includes(name.toLowerCase())))?.[0];
};

export const namesCredential = (text: string): boolean =>
  wordsOf(text).some((word) => CREDENTIAL_WORD.test(word)) || !!foreignKind(text);

const LABEL = new RegExp(`^(?:pass(?:w(?:or)?d|phrase|code)?|pwd?|${FOREIGN_SPELLINGS.join('|')})[:*]?$`, 'iu');

/** A name as it is judged. `words` are all of its words, joined by `_`. */
interface Judged {
  kind: CredentialKind;
  strength: Strength;
  words: string;
}

/** Whether the value is only the name again, as a label or in translation, or points to where the credential is kept. */
function isEcho({ kind, words }: Judged, value: string, look: Look, place: Place): boolean {
  // No label stands in a setting, so `DB_PASSWORD=password` means it.
  if (look === 'number' || (look === 'word' && place === 'setting' && kind === 'password')) return false;
  // A constant's name may have a prefix that its value leaves out, as in `OID_USER_PASSWORD = "userPassword"`.
  const said = wordsOf(value).join('_');
  const isNameAgain = said === words || (place === 'literal' && /^[a-z]+[A-Z]/.test(value) && words.endsWith(`_${said}`));
  if (LABEL.test(value) || isNameAgain) return true;
  if (place !== 'open' && /^(?:my|super|top)[ ._-]?secret/i.test(value)) return false;
  const isPath = /^[a-z]\w*(?:[./][A-Za-z_]+)+\d?$/.test(value);
  if (isPath && hasFormWord(value)) return true;
  if (!namesCredential(value)) return false;
  if (isPath || look === 'phrase' || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return true;
  if (isChosen(kind) && place !== 'open') return false;
  // What is left is a variable or a header's name, unless it has digits and symbols as a password does.
  if (!isChosen(kind) && /^[a-z]+[A-Z][a-z]+\d+$/.test(value)) return true;
  return !(isStated(place) ? /[\d!@]/ : /\d\d|[!@]|\d\D/).test(value);
}

function acceptsMixed({ kind, strength }: Judged, value: string, place: Place): boolean {
  if (strength === 'weak' && kind === 'password')
    return isUnmistakable(value) || ((place === 'setting' || place === 'line') && /[a-z]{4}.*\d\d/.test(value));
  if (strength === 'weak') return isStated(place) && kind === 'token' && /^(?=.*\d{3})[\w-]{12,}$/.test(value);
  if (strength === 'sure' && isStated(place)) return true;
  const isReference = /^[A-Z\d]+-[A-Z\d]+$/.test(value);
  return value.length >= 6 && !isReference && (strength === 'sure' || place !== 'open' || isUnmistakable(value));
}

function acceptsWords({ kind, strength }: Judged, value: string, look: Look, place: Place): boolean {
  if (strength !== 'sure') {
    // A hyphen makes `tls-secret` the name of a secret that is kept elsewhere.
    const isPlain = kind === 'secret' && place === 'literal' && /^[a-z ]{8,}$/.test(value);
    return strength === 'likely' && isStated(place) && (isPlain || /^[a-z]*(?:secret|passw)[a-z]*$/i.test(value));
  }
  if (look === 'number') return true;
  if (place === 'told') return isChosen(kind) && /^[\p{L}_-]{9,}$/u.test(value) && !isOrdinary(value) && !hasFormWord(value);
  if (look === 'word') return /^\p{Ll}/u.test(value) || place === 'setting' || (place === 'literal' && isChosen(kind));
  return isChosen(kind) ? place !== 'line' || !hasFormWord(value) : place === 'setting';
}

function accepts(name: Judged, value: string, place: Place): boolean {
  const look = lookOf(value);
  if (look === 'random') return name.strength !== 'faint' || (!isHashOrUuid(value) && /^[^:]{16}/.test(value));
  if (name.strength === 'faint' || !ACCEPTED[place].includes(look) || isEcho(name, value, look, place)) return false;
  return look === 'mixed' ? acceptsMixed(name, value, place) : acceptsWords(name, value, look, place);
}

/** The password in `ann:…` or `neo4j/…`. */
export const passwordOfPair = (value: string): string | undefined => /^[a-z][\w.@-]{0,63}[:/]([^\s:/]+)$/.exec(value)?.[1];

/** The Python package may have removed one cookie of a header and left the others. */
const REMOVED_COOKIE = /(?<![\w.-])[\w.-]+=\[REDACTED\](?:; ?|$)/g;

function named(kind: CredentialKind, strength: Strength, words = '', isPlural = false): CredentialName {
  const takesPair = /(?:^|_)(?:auth|cred(?:ential)?s?)$/.test(words);
  function holds(whole: string, place: Place = 'literal'): boolean {
    const opening = whole.slice(0, JUDGED_LENGTH);
    const value = kind === 'cookie' ? opening.replace(REMOVED_COOKIE, '') : opening;
    if (kind === 'cookie' && /^[\w.-]+=[^=]/.test(value))
      return (
        !/redacted|[{}<>]|=(?:\$|%s|\.\.\.|value\b|\s|;)/i.test(value) &&
        (place !== 'near' || value.split(/[=;]/).some((part) => lookOf(part) === 'random'))
      );
    const password = takesPair && place !== 'near' && passwordOfPair(value);
    if (password && PASSWORD.holds(password, place === 'setting' ? 'line' : 'told')) return true;
    const scheme = kind === 'cookie' ? undefined : AUTH_SCHEME.exec(value)?.[0];
    if (!scheme) return accepts({ kind, strength, words }, value, place);
    const token = value.slice(scheme.length);
    if (/^\w+=[^=]/.test(token) && /^(?:digest|oauth|aws)/i.test(scheme))
      return /(?:response|signature)="?[\w%+/]{8}/i.test(whole.slice(0, 1024));
    const isHeader = kind === 'authorization header' && (place === 'literal' || (place !== 'near' && token.length >= 8));
    return accepts({ kind, strength: 'sure', words }, token, isHeader ? 'line' : 'open');
  }
  return { kind, strength, holds, members: isPlural ? named(kind, 'weak') : undefined };
}

/** For a value that the syntax alone shows to be a password. */
export const PASSWORD: CredentialName = named('password', 'sure');
export const TOKEN = named('token', 'weak');

function judge(name: string): CredentialName | undefined {
  const words = wordsOf(name);
  const last = words.findLastIndex((word) => CREDENTIAL_WORD.test(word));
  if (last < 0) {
    const kind = foreignKind(name);
    return kind && named(kind, kind === 'password' ? 'sure' : 'weak');
  }
  const stem = words.slice(0, last + 1).join('_');
  const suffix = words.slice(last + 1).filter((word) => !VARIANT.test(word));
  if (suffix.length > 3 || suffix.some((word) => ABOUT.test(word))) return undefined;
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  let [, kind, strength] = NAMES.find(([pattern]) => pattern.test(stem)) ?? [];
  if (name === 'KEY') [kind, strength] = ['API key', 'faint'];
  if (!kind || !strength) return undefined;
  if (suffix.length > 0) {
    if (strength === 'faint' || (strength !== 'sure' && !isVariable && kind !== 'secret')) return undefined;
    strength = strength === 'sure' || isVariable ? 'weak' : 'faint';
  } else if (ACTION.test(stem) && strength !== 'faint') strength = 'weak';
  else if (isVariable && strength === 'faint') strength = 'weak';
  else if (isVariable && last > 0 && (strength === 'likely' || kind === 'password')) strength = 'sure';
  return named(
    kind,
    strength,
    words.join('_'),
    /(?:key|secret|password|cookie|cred|credential)s$/.test(stem) && suffix.length === 0,
  );
}

const HAS_CUE = new RegExp(NAME_CUE);
const MAX_JUDGED = 5000;
const judged = new Map<string, CredentialName | undefined>();

export function credentialName(name: string): CredentialName | undefined {
  const ending = name.slice(-96);
  if (!HAS_CUE.test(ending)) return undefined;
  if (!judged.has(ending)) {
    if (judged.size >= MAX_JUDGED) judged.clear();
    // A slice would keep the whole of the text that it came from alive.
    judged.set([...ending].join(''), judge(ending));
  }
  return judged.get(ending);
}

/** Whether some words speak of what goes with a credential, such as its id, and so lead away from the credential itself. */
export const isAboutCredential = (text: string): boolean =>
  wordsOf(text).some((word) => ABOUT.test(word) || /^(?:request|commit|trace|session)$/.test(word));

/** Fields that say what a record is about, and fields that then hold its value. */
export const LABEL_FIELD =
  '(?:[Pp]arameter)?(?:[Nn]ame|[Kk]ey)|selector|element|locator|xpath|field|label|placeholder|target|header|id|type|variable';
export const VALUE_FIELD = '(?:[Pp]arameter)?[Vv]alue|text|input|default';

/** What a label, a selector or a variable's name says, such as `Password field` or `input[type=password]`. */
export function labelName(label: string): CredentialName | undefined {
  if (label.length > 96 || !HAS_CUE.test(label)) return undefined;
  const name = credentialName(label.replace(/[ _-]?(?:input|field|text ?box|box)\b/gi, ''));
  // A record's `key` is often named for what it is a key to.
  return name?.strength === 'faint' ? undefined : name;
}

/** Only after such a name is the second of two items surely its value: `["password", "user"]` is a list of fields. */
export const isHeaderName = (name: string): boolean =>
  /^(?:authorization|cookie|set-cookie|api-key|(?:x|proxy)(?:-[a-z\d]+)+|--[a-z-]+)$/i.test(name);
