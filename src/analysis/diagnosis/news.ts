import { LONG_FILLERS } from '../../trace/lexicon';
import { wordCount } from '../text/ngram-index';
import { hasDigit, keywords } from '../text/vocabulary';

// What a message adds to a conversation, by signs that hold in any language.

/** A capital that does not begin a sentence marks a name, or in German any noun. */
const NAME = /(?<=[\p{L}\p{N},] )\p{Lu}\p{L}{2,}/gu;
/** The words that carry meaning are, on the whole, the long ones. */
const LONG_WORD = /[\p{L}\p{M}]{7,}/gu;
const CODE_BLOCK = /```[^]*?```/g;
const CLAUSE_END = /(?<=[.:!?])\s+|\s*\n\s*/;
const LEAST_WORK_WORDS = 5;

export const namesAndNumbers = (text: string): string[] => [
  ...keywords(text.match(NAME)?.join(' ') ?? ''),
  ...[...keywords(text)].filter(hasDigit),
];

export const longWords = (text: string): Set<string> =>
  keywords((text.toLowerCase().match(LONG_WORD) ?? []).filter((word) => !LONG_FILLERS.has(word)).join(' '));

/** Whether a message delivers the very work that an earlier one did, whatever it says to introduce it. */
export function isResent(text: string, earlier: string): boolean {
  const [code, earlierCode] = [text, earlier].map((message) => message.match(CODE_BLOCK)?.join());
  if (code ?? earlierCode) return code === earlierCode;
  const [clauses, earlierClauses] = [text.trim().split(CLAUSE_END), earlier.trim().split(CLAUSE_END)];
  let shared = 0;
  while (clauses.length > 0 && clauses.at(-1) === earlierClauses.pop()) shared += wordCount(clauses.pop()!);
  return shared >= LEAST_WORK_WORDS && (clauses.at(-1)?.endsWith(':') || shared > wordCount(clauses.join(' ')));
}

/** Whether messages are one form with another word in its blank each time, as when a list is worked through. */
export function fillsTemplate(texts: string[]): boolean {
  const [first = [], ...others] = texts.map((text) => text.trim().split(/\s+/));
  if (first.length < 2 || others.some(({ length }) => length !== first.length)) return false;
  const blanks = [...first.keys()].filter((at) => others.some((words) => words[at] !== first[at]));
  // Elsewhere than at the end or after a colon, the word that changes is as likely a small one.
  if (blanks.length !== 1 || !(blanks[0] === first.length - 1 || first[blanks[0]! - 1]?.endsWith(':'))) return false;
  return new Set([first, ...others].flatMap((words) => [...keywords(words[blanks[0]!]!)])).size >= texts.length;
}
