import { FILLERS } from '../../trace/lexicon';

/** Enough of a word to tell it from others, and too little to tell `confirms` from `confirmed`. */
const STEM_LENGTH = 5;
// The command follows the mark of a redacted value with a tag in private-use characters. Together they are one word, like an id.
const WORD = /\[redacted\]\p{Co}+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu;

/** A redacted value counts as having one, since it stands for a key or an id. */
export const hasDigit = (word: string): boolean => /[\d\p{Co}]/u.test(word);

/** The stems of the words that carry a text's meaning. Numbers and ids stay whole. */
export function keywords(text: string): Set<string> {
  const words = [...new Set(text.toLowerCase().match(WORD))];
  return new Set(
    words
      .filter((word) => !FILLERS.has(word))
      .map((word) => (hasDigit(word) ? word : word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, '').slice(0, STEM_LENGTH))),
  );
}

/** The share of `words` that `known` holds. NaN when there are none. */
export const sharedPart = (words: ReadonlySet<string>, known: ReadonlySet<string>): number =>
  [...words].filter((word) => known.has(word)).length / words.size;

/** A capital that does not begin a sentence marks a name, or in German any noun. */
const NAME = /(?<=[\p{L}\p{N},] )\p{Lu}\p{L}{2,}/gu;

export const namesIn = (text: string): Set<string> => keywords(text.match(NAME)?.join(' ') ?? '');
