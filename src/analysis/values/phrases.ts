import { literalPattern, matchAt, unescapeAnywhere } from '../../json/text';
import type { Range } from '../text/ngram-index';
import { likeness, valuesIn, type Value } from './values';

/** Scripts that put no spaces between words. Each of their characters stands for a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{M}]`;
/** Signs that change the meaning: a comparison, and those of `C++` and `A-`. */
const SIGN = String.raw`(?<=\s)(?:[<>]=?|[!=]=|<>|[≤≥≠])(?=\s|\d)|(?<=\b[A-Za-z])(?:\+\+?|#|-(?=\s))`;
/** Digits are words of their own, so that `DSK-220` is also `dsk220`. An escape is no word. */
const WORD = new RegExp(String.raw`\\[nrt]|([${UNSPACED}]|(?:${LETTER})+|\p{N}+(?:[.,]\d+)*|\p{Co}+|${SIGN})`, 'gu');
const GAP = String.raw`(?:\\[nrt]|\\u[\da-f]{4}|&#?\w{2,6};|[^\p{L}\p{N}]){0,200}?`;
const WORD_BEFORE = new RegExp(
  String.raw`(?<=${LETTER}|\p{N})(?<!\\[nrt]|\\u[\da-fA-F]{4})(?![${UNSPACED}])|(?<=\b[nN]on-)`,
  'uy',
);
const WORD_AFTER = new RegExp(String.raw`(?<![${UNSPACED}])(?:${LETTER}|\p{N})|(?<=\d)\.\d`, 'uy');
const ANY_NUMBER = String.raw`((?:\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}(?:[.,]\d+)?|\d+(?:[.,]\d+)?)(?![.]?\d)(?: ?(?:[kmb]n?|thousand|[mb]illion|trillion)(?![a-z]))?)`;
/** The engine compiles no pattern of any length, and this many words tell a passage from any other. */
const MAX_WORDS = 120;

export const wordsIn = (text: string): string[] => Array.from(text.matchAll(WORD), (match) => match[1] ?? []).flat();

const codesOf = (char: string) =>
  char.split('').map((unit) => String.raw`\\+u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Python's JSON writer escapes every character outside ASCII, and an accent may be a character of its own. */
const wordPattern = (word: string) =>
  literalPattern(word.normalize())
    .replaceAll(',', ',\\s?')
    .replace(
      /[^\0-\x7f]/gu,
      (char) => `(?:${[...new Set([char, char.normalize('NFD'), char.toUpperCase(), codesOf(char).join('')])].join('|')})`,
    );

/**
 * Makes a search for a phrase by its words, whatever the case, spacing, punctuation and escapes.
 * With `numbersByValue`, a number in it also stands for its other spellings.
 */
export function phraseSearch(written: string, numbersByValue: boolean): (text: string) => Iterable<Range> {
  const phrase = written.includes('\\u') ? unescapeAnywhere(written) : written;
  const numbers = numbersByValue ? valuesIn(phrase).filter(({ kind }) => kind === 'number') : [];
  const pieces = numbers.flatMap((number, at) => [...wordsIn(phrase.slice(numbers[at - 1]?.to, number.from)), number]);
  const words = [...pieces, ...wordsIn(phrase.slice(numbers.at(-1)?.to))].slice(0, MAX_WORDS);
  const source = words.map((word) => (typeof word === 'string' ? wordPattern(word) : ANY_NUMBER)).join(GAP);
  const pattern = new RegExp(source || literalPattern(phrase), 'giu');
  const plainWords = words.filter((word): word is string => typeof word === 'string' && /^\w+$/.test(word));
  // A search for one plain word skips through text far faster than the whole pattern can.
  const longest = new RegExp(
    plainWords.reduce((a, b) => (b.length > a.length ? b : a), ''),
    'i',
  );

  const isSameNumber = (number: Value, found: string) => valuesIn(found).some((value) => likeness(number, value));
  const isWhole = (text: string, { 0: found, index }: RegExpExecArray) =>
    words.length === 0 ||
    (!matchAt(WORD_BEFORE, text, index) &&
      !matchAt(WORD_AFTER, text, index + found.length) &&
      !/^\d[.,]\d/.test(text.slice(index - 2, index + 1)));

  return function* (text) {
    if (!longest.test(text)) return;
    for (let from = 0, match; (match = matchAt(pattern, text, from));) {
      const isFound = isWhole(text, match) && match.slice(1).every((found, at) => isSameNumber(numbers[at]!, found));
      // Half of a surrogate pair would send the search back to the same place.
      from = match.index + (isFound ? match[0].length : match[0].codePointAt(0)! > 0xffff ? 2 : 1);
      if (isFound) yield [match.index, from];
    }
  };
}
