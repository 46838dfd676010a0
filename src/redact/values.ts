import { CREDENTIALS } from './credentials';
import { isRandom, scrambling } from './randomness';

/** What a value is, judged by itself. */
export type Look =
  /** From a generator. */
  | 'random'
  /** As people choose passwords, with digits or symbols: `hunter2`. */
  | 'mixed'
  | 'number'
  /** `swordfish`, `open-sesame`. */
  | 'word'
  /** `bcrypt_hash`, `SecretStr`, `form.field`. */
  | 'identifier'
  /** Words that make no sentence: `correct horse battery staple`. */
  | 'phrase'
  /** Jumbled, but with symbols that code also has: `-Xy7(ab`. */
  | 'symbols'
  /** A placeholder, reference, path, address, expression, type, status or sentence. */
  | 'no credential';

/** Only so much of a value is judged, which bounds the work for each name in a text. */
export const JUDGED_LENGTH = 160;

/** Words of messages, statuses and types, and other languages' labels for a password. */
const FORM_WORDS = new Set(
  `above absent accepted again allowed already any anything are arg args argument array ask auto await be been below bigint blank
  bool boolean buffer byte bytes callable can cannot changed char characters compromised configured confirm created data default
  defined denied deprecated description dict disabled do does done dummy else empty enabled encrypted enter env error example
  expired failed fake false field file filtered flag float forgot found func function given has hash hashed have here hidden if
  ignored include incorrect inherit input instead int integer interface invalid is item its key lambda least letters digits list locked login
  long mandatory masked may mismatch missing must name needed never new nil no none not nothing null number object off ok omit
  omitted only option optional or other param parameter params pending placeholder please present prompt protected provided raw
  read removed required reset response result return revoked same self sensitive sent set short should show some str string
  success tbd text that then this todo too true type typeof unchanged undefined unknown unset unused updated use used user
  username val valid value var varchar void was weak when which will write wrong xxx yes your argon bcrypt plaintext scrypt
  adgangskode contrasenya geslo heslo jelszó lozinka palavra parola parole parolă parool passe passord salasana sandi slaptažodis`.split(
    /\s+/,
  ),
);
/** These are no password by themselves, but a passphrase holds them as readily as a message does. */
const SMALL_WORDS = new Set('a about all an and as at by for from in it me my of on our the to we with you'.split(' '));

const WORD_BREAK = new RegExp(CREDENTIALS.names.wordBreak, 'g');

export const wordsOf = (text: string): string[] =>
  text
    .replace(WORD_BREAK, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{M}\d]+/gu) ?? [];

export const hasFormWord = (value: string): boolean => wordsOf(value).some((word) => FORM_WORDS.has(word));

/** These may hold a random part, and still only point to a credential or stand for one. */
const STAND_INS = [/redacted|\*{3}|•|[xX]{5}|\.\.\.|…/i, ...CREDENTIALS.standIns.map((pattern) => new RegExp(pattern))];

/** Templates, variables, calls, patterns, quantities and examples. A random value may hold the same symbols by chance. */
const SYNTAX = [
  /^[$@][A-Z\d]+(?:_[A-Z\d]+)+$/,
  /^[$%@:#&*!]\{?[A-Za-z_][A-Za-z_.:]*\d?[%}]?$|^\$\d$|^\$\w+[:/@]\$\w+$|[$#]\{|\$\(|\{[\w.[\]'"()]*\}|%(?:\(\w+\))?[sdrvq](?![a-z\d])|<[\p{L}/][^>]*>/u,
  /\\[dwsx]|^[\w$.?]+[([<].*[)\]>]$|^\/.*\/[a-z]*$|^[[({<].*[>})\]]$|^[\^~<>=]+\d+\.\d|^--?[a-z][a-z\d-]*$/,
  /^v?\d+(?:\.\d+)+(?:[a-z]{0,3}|-[a-z]+[.\d]*)$|^0x[\da-fA-F_]+U?L*\b|^\d{1,3}[-+](?:\d{1,3}|[a-z-]+)?$|^(?:String|ID|Int)!$/,
  /^(?:your|insert|enter|replace|example|placeholder|dummy|fake|mock)[_ -]|[_-]here$|^[\w.+-]+@[\w-]+\.[a-z]{2,}$|^n\/a$/i,
];

const PUNCTUATION_OF_CODE = /^[[({<|>/\\'"`+,;=^?.-]|^[\w$.?]+[([<].*[)\]>]|[([{,=:]$|::|->|=>/;

/** Digits that belong to a type's or an algorithm's name. */
const TECHNICAL_NUMBER =
  /(?<=base|int|bytes|float|char(?=\d{2,3}$)|utf|sha|aes|rsa|md|oauth|pkcs|pbkdf|ed|ec|[hre]s(?=256)|\bx|\bs(?=3)|\bv|_v)[_-]?\d+|(?<=argon)2(?:id?|d)?/gi;

function lookOfSpaced(value: string): Look {
  const isMessage = value.split(/\s+/).some((word) => /^\W*[A-Za-z]{2,}\W*$/.test(word) && hasFormWord(word));
  // The words of other languages are not known, so any phrase in another script may be a sentence.
  const isSentence =
    isMessage || /^(?!(?:[A-Z][a-z]+\b ?){4,}$)\p{Lu}\P{N}*$|^(?=.*[^ -~])\P{N}*$|[.:?]$|^\s|\s$|\n/u.test(value);
  return isSentence || /[=(){}<>|+$%]/.test(value) ? 'no credential' : 'phrase';
}

export function lookOf(whole: string): Look {
  const value = whole.slice(0, JUDGED_LENGTH);
  if (value.length < 3 || STAND_INS.some((pattern) => pattern.test(value))) return 'no credential';
  if (/\s/.test(value)) return lookOfSpaced(value);
  // These scripts put no spaces between the words of a sentence.
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{3}/u.test(value)) return 'no credential';
  if (isRandom(value)) return 'random';
  if (/^\d+$/.test(value)) return value.length > 3 ? 'number' : 'no credential';
  // Random symbols leave few neighbouring letters to go by, but also no words.
  const isJumble =
    /^(?=.*[a-z])(?=.*[A-Z])(?!.*(?:[a-z]{6}|[A-Z_]{6}|\\[dws])).{8}/.test(value) &&
    (scrambling(value) > 0 || /.[!#%&*@^;+~]./.test(value));
  if (isJumble && value.length >= 16 && /[!#%&*@^~]/.test(value) && !/[a-z]{4}|[A-Z]{4}/.test(value)) return 'random';
  if (!/[A-Za-z]|\p{L}\d/u.test(value) || SYNTAX.some((pattern) => pattern.test(value)))
    return isJumble ? 'symbols' : 'no credential';
  if (PUNCTUATION_OF_CODE.test(value)) return isJumble || /^(?!.*[a-z]{3}[./]).*\d/.test(value) ? 'symbols' : 'no credential';
  const letters = value.replace(TECHNICAL_NUMBER, '');
  if (!/^[\p{L}_.$/:-]+$/u.test(letters) || /^\p{L}+\$\p{L}*$/u.test(letters))
    return /^[\p{L}_.-]+[?*,;)]+$|^[*&]+[\p{L}_.-]+\*?$/u.test(letters) ? 'no credential' : 'mixed';
  if (wordsOf(letters).every((word) => FORM_WORDS.has(word) || SMALL_WORDS.has(word))) return 'no credential';
  return letters === value && /^\p{L}\p{Ll}*(?:-\p{Ll}+)*$/u.test(value) ? 'word' : 'identifier';
}

/** One or two plain words, as a product, a table or a service is also named. */
export const isOrdinary = (value: string): boolean =>
  /^[\p{L} _.-]+$/u.test(value) && wordsOf(value).length <= 2 && !/passw|secret/i.test(value) && !isRandom(value);

/** Random, or with digits and symbols that no word or name has: `S3cret!`. */
export function isUnmistakable(value: string): boolean {
  const look = lookOf(value);
  return look === 'random' || (look === 'mixed' && /\d/.test(value) && /.[!#$%&*@^]/.test(value));
}
