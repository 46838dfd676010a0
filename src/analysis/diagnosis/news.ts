import { BEFORE_NOUN, isEnglish, LONG_FILLERS } from '../../trace/lexicon';
import { wordCount } from '../text/ngram-index';
import { hasDigit, keywords, namesIn, sharedPart } from '../text/vocabulary';

// What a message adds to a conversation, by signs that hold in any language.

/** The words that carry meaning are, on the whole, the long ones. */
const LONG_WORD = /[\p{L}\p{M}]{7,}/gu;
const CODE_BLOCK = /```[^]*?```/g;
const CLAUSE_END = /(?<=[.:!?])\s+|\s*\n\s*/;
const LEAST_WORK_WORDS = 5;
const [BLANK, BLANKS] = ['\t', /\t(?: \t)+/g];
/** A longer message is no form. */
const MAX_FORM_WORDS = 200;

export const namesAndNumbers = (text: string): string[] => [...namesIn(text), ...[...keywords(text)].filter(hasDigit)];

export const longWords = (text: string): Set<string> =>
  keywords((text.toLowerCase().match(LONG_WORD) ?? []).filter((word) => !LONG_FILLERS.has(word)).join(' '));

const topicsOf = (text: string) => (isEnglish(text) ? keywords(text) : new Set([...longWords(text), ...namesAndNumbers(text)]));

/** Whether a message delivers the very work that an earlier one did, whatever it says to introduce it. */
export function isResent(text: string, earlier: string): boolean {
  const [code, earlierCode] = [text, earlier].map((message) => message.match(CODE_BLOCK)?.join());
  if (code ?? earlierCode) return code === earlierCode;
  const [clauses, earlierClauses] = [text.trim().split(CLAUSE_END), earlier.trim().split(CLAUSE_END)];
  let shared = 0;
  while (clauses.length > 0 && clauses.at(-1) === earlierClauses.pop()) shared += wordCount(clauses.pop()!);
  return shared >= LEAST_WORK_WORDS && (clauses.at(-1)?.endsWith(':') || shared > wordCount(clauses.join(' ')));
}

/**
 * Whether messages are one form with another word in its blank each time, as when a list is worked through.
 * `answered` holds the message that each of them answers, where that is known.
 */
export function fillsTemplate(texts: string[], answered: (string | undefined)[]): boolean {
  const split = texts.map((text) => text.trim().split(/\s+/));
  if (split.some(({ length }) => length > MAX_FORM_WORDS)) return false;
  const isFixed = (word: string) => split.every((words) => words.includes(word));
  const forms = split.map((words) =>
    words
      .map((word) => (isFixed(word) ? word : BLANK))
      .join(' ')
      .replace(BLANKS, BLANK),
  );
  const [form = ''] = forms;
  const fillings = split.map((words) => keywords(words.filter((word) => !isFixed(word)).join(' ')));
  if (form === BLANK || forms.some((other) => other !== form)) return false;
  if (new Set(fillings.flatMap((words) => [...words])).size < texts.length) return false;
  if (fillings.every((words, at) => answered[at] === undefined || sharedPart(words, topicsOf(answered[at])) === 1)) return true;
  // Elsewhere than where a thing is named, the word that changes is as likely a small one or a synonym.
  const isOneWord = split.every((words) => words.filter((word) => !isFixed(word)).length === 1);
  return isOneWord && (form.endsWith(BLANK) || BEFORE_NOUN.test(form.slice(0, form.indexOf(BLANK))));
}
