import { isAt, lastPlaceOf, lowerBytes } from './byte-search';
import { firstPassing, memoized } from './collections';
import { MAX_EMBEDDING } from './outline';
import { LazyText, literalPattern, unescapeAnywhere } from './text';
import { stringify, type Json } from './value';

/** The text as it is, the strings of its JSON, and those of each level of JSON inside them that the page opens. */
const LEVELS = 2 + MAX_EMBEDDING;

/** The page lays JSON out with spacing of its own around these. */
const JSON_PUNCTUATION = /[{}[\],:]/;
/** Markdown's marks of emphasis, which a reader passes over, and which are not on show once it is formatted. */
const EMPHASIS = /[*_`~]/;

/** What a text may hold between two characters of a query. `isSpaced` says that the query has white space there. */
function between(before: string, after: string, isSpaced: boolean, endsWord: boolean): string {
  const isLoose = JSON_PUNCTUATION.test(before) || JSON_PUNCTUATION.test(after);
  // Beside a mark that the query spells out, a second way to match it would make the search backtrack.
  const marks = EMPHASIS.test(before) || EMPHASIS.test(after) ? '' : `${EMPHASIS.source}{0,3}`;
  if (!isLoose) return isSpaced ? `${marks}\\s+${marks}` : endsWord && /[.;!?]/.test(after) ? marks : '';
  // JSON inside a string is shown without the string's quotes, and a row's preview shows keys without theirs.
  const quote = /[{[:]/.test(after) || /[}\],]/.test(before) ? '(?:"\\s*)?' : '';
  return `${marks}(?:\\s+${marks})?${quote}`;
}

/** A longer query is matched exactly, since its pattern would overflow the stack. */
const LONGEST_LOOSE = 1500;

/** Matches the query as a reader would: in any case, and however the text is broken into lines or its JSON is spaced. */
function patternOf(query: string, flags = ''): RegExp {
  const characters = query.length > LONGEST_LOOSE ? [] : [...query.trim().matchAll(/(\s*)(\S)(?=(\S?))/g)];
  const pieces = characters.map(([, space, character, next], at) => {
    const gap = at > 0 ? between(characters[at - 1]![2]!, character!, space !== '', next === '') : '';
    return gap + literalPattern(character!);
  });
  return new RegExp(pieces.join('') || literalPattern(query), `i${flags}`);
}

interface Place {
  from: number;
  to: number;
}

function placesOf(wanted: RegExp, text: string, limit: number, level: number): Place[] {
  const places: Place[] = [];
  for (const { 0: found, index } of text.matchAll(wanted)) {
    if (places.push({ from: index, to: index + found.length }) === limit) return places;
  }
  if (level === LEVELS) return places;
  const escapes: { end: number; shift: number }[] = [];
  const inner = unescapeAnywhere(text, (end, writtenEnd) => escapes.push({ end, shift: writtenEnd - end }));
  if (escapes.length === 0) return places;
  const written = (at: number) => at + (escapes[firstPassing(escapes, ({ end }) => end > at) - 1]?.shift ?? 0);
  const all = [
    ...places,
    ...placesOf(wanted, inner, limit, level + 1).map(({ from, to }) => ({ from: written(from), to: written(to) })),
  ];
  return all.sort((a, b) => a.from - b.from).filter(({ from }, at) => at === 0 || from >= all[at - 1]!.to);
}

/** Makes a search for the places that `textMatcher` finds, in order. A match that is spelled with escapes covers them. */
export function placeFinder(query: string, limit: number): (text: string) => Place[] {
  const wanted = patternOf(query, 'g');
  return (text) => placesOf(wanted, text, limit, 1);
}

/** Characters that JSON writers leave as they are, at any depth of JSON inside JSON, and that a query matches only as they are. */
const WORD = /[a-z\d]+/gi;
const IS_IN_WORD = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code).search(WORD) === 0);
const WORDS_TRIED = 3;
const BACKSLASH = 0x5c;
const LONGEST_ESCAPE = 6;
/** Two words that lie further apart are left to the search of the decoded text. */
const LONGEST_GAP = 200;

const lastEscape = lastPlaceOf('\\u00');

/** JSON does allow any character to be escaped. Says whether a block of the input does that in a word, or writes a backslash by its code. */
const escapesWords = memoized((block: Uint8Array): boolean => {
  for (let at = block.length; (at = lastEscape(block, 0, at)) >= 0;) {
    const code = parseInt(String.fromCharCode(block[at + 4]!, block[at + 5]!), 16);
    if (code === BACKSLASH || IS_IN_WORD[code]) return true;
  }
  return false;
});

function hasBackslashBefore(bytes: Uint8Array, at: number): boolean {
  for (let before = Math.max(0, at - LONGEST_ESCAPE); before < at; before++) if (bytes[before] === BACKSLASH) return true;
  return false;
}

/** Whether `word` may be the next one from `start` on, in the direction of `step`: only punctuation and escapes lie between. */
function mayBeNext(bytes: Uint8Array, start: number, step: 1 | -1, word: Uint8Array | undefined): boolean {
  if (!word) return true;
  for (let at = start, passed = 0; passed < LONGEST_GAP; at += step, passed++) {
    if (!IS_IN_WORD[bytes[at]!]) continue;
    if (passed > 0 && isAt(bytes, step > 0 ? at : at + 1 - word.length, word)) return true;
    if (!hasBackslashBefore(bytes, at)) return false;
  }
  return true;
}

/** Makes a search for one of a query's words, where it stands between its neighbours. */
function placeOfWord(words: RegExpExecArray[], position: number): (text: LazyText) => number {
  const { 0: word, index, input: query } = words[position]!;
  const lastPlace = lastPlaceOf(word);
  const [previous, next] = [words[position - 1], words[position + 1]].map((other) => other && lowerBytes(other[0]));
  const [isFirst, isLast] = [index === 0, index + word.length === query.length];
  return ({ bytes, start, end }) => {
    let at = lastPlace(bytes, start, end);
    for (; at >= 0; at = lastPlace(bytes, start, at + word.length - 1)) {
      const mayEnd = isLast || (!IS_IN_WORD[bytes[at + word.length]!] && mayBeNext(bytes, at + word.length, 1, next));
      if (!mayEnd) continue;
      if (isFirst) break;
      if ((!IS_IN_WORD[bytes[at - 1]!] || hasBackslashBefore(bytes, at)) && mayBeNext(bytes, at - 1, -1, previous)) break;
    }
    return at;
  };
}

/** Makes a test for whether a value holds `query`, as `patternOf` matches it, at any depth of JSON inside JSON. */
export function textMatcher(asked: string): (value: Json | undefined) => boolean {
  const query = asked.trim() || asked;
  const wanted = patternOf(query);
  const shortest = query.replace(/\s/g, '').length;
  const words = [...query.matchAll(WORD)];
  const tried = [...words.keys()].sort((a, b) => words[b]![0].length - words[a]![0].length).slice(0, WORDS_TRIED);
  const finders = tried.map((position) => ({ find: placeOfWord(words, position), offset: words[position]!.index }));
  const literal = /^[ -~]*$/.test(query) && !/["\\]/.test(query) ? lowerBytes(query) : undefined;
  // A list or an object is shown as JSON, so such a query may run from one of its parts into the next.
  const wordMatchers = /["{}[\],:]/.test(query) ? tried.map((position) => textMatcher(words[position]![0])) : undefined;

  function inText(decoded: string): boolean {
    // Once inner JSON is unescaped, a query could match across what only looks like an escape, so try each level.
    for (let text = decoded, level = 0; level < LEVELS; level++) {
      if (wanted.test(text)) return true;
      const inner = unescapeAnywhere(text);
      if (inner.length === text.length) return false;
      text = inner;
    }
    return false;
  }

  /** Most text is settled by its bytes, without being decoded. */
  function inBytes(text: LazyText): boolean {
    const { bytes, start, end } = text;
    for (const { find, offset } of finders) {
      const at = find(text);
      if (at < 0) return escapesWords(bytes) && inText(text.decoded());
      const from = at - offset;
      const isLiteral = literal && from >= start && from + literal.length <= end && isAt(bytes, from, literal);
      // Shortly after a backslash, the match may be part of an escape.
      if (isLiteral && !hasBackslashBefore(bytes, from)) return true;
    }
    return inText(text.decoded());
  }

  function inParts(value: Json | undefined): boolean {
    if (typeof value === 'string') return value.length >= shortest && inText(value);
    if (value instanceof LazyText) return inBytes(value);
    if (value === undefined) return false;
    if (value === null || typeof value !== 'object') return wanted.test(String(value));
    if (Array.isArray(value)) return value.some(inParts);
    return Object.entries(value).some(([key, field]) => wanted.test(key) || inParts(field));
  }

  if (!wordMatchers) return inParts;
  const isWhole = (value: Json | undefined) => typeof value !== 'object' || value instanceof LazyText;
  return (value) =>
    isWhole(value) ? inParts(value) : wordMatchers.every((holds) => holds(value)) && (inParts(value) || inText(stringify(value)));
}
