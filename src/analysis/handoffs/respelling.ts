// Code that turns fields into a prompt may write a value in another way, convert it, or put what it names in its place.
import { spaced } from '../../trace/lexicon';
import { isInstruction } from '../messages/rows';
import { leavesOf, type Field } from '../text/fields';
import { keywords, namesIn, sharedPart } from '../text/vocabulary';
import { textOfRows, type Prompt } from '../turns/turn-text';
import { finderOf } from '../values/finder';
import { valuesIn } from '../values/values';

/** A code, as of a language or an airport, and the name of an option. */
const [CODE, OPTION] = [/^[A-Za-z]{2,3}(?:[-_][A-Za-z]{2})?$|^[A-Z]{4}$/, /^(?:[a-z_-]+|[A-Z_]+)$/];
/** An address, a path or an id. */
const REFERENCE = /^(?=.*[a-z])(?=.*[\d/.])\S+$/i;
/** What a reference stands for has at least this many keywords. */
const CONTENT_WORDS = 6;
const SHORT_LENGTH = 3;
const LISTED_KEY = /[\p{L}_]{1,40}["']?[:=]/gu;
const [MAX_FIGURE_LENGTH, FIGURES_READ, MESSAGE_READ] = [40, 8, 4000];

/** The numbers, dates or times of which a text consists, if it holds nothing else. */
function figuresOf(text: string): string[] {
  const values = text.length <= MAX_FIGURE_LENGTH ? valuesIn(text).filter(({ kind }) => kind !== 'id' && kind !== 'address') : [];
  const rest = values.reduce((left, value) => left.replace(value.text, ''), text);
  return /\p{L}{4}/u.test(rest) ? [] : values.map((value) => value.text);
}

/** How often a text holds a value. A number, a date or a time counts in any spelling, and a share also in per cent. */
export function timesIn(text: string, value: string): number {
  const share = Number(value);
  const spellings = share > 0 && share < 1 ? [value, `${Number((share * 100).toPrecision(12))}%`] : [value];
  return spellings.flatMap((spelling) => finderOf(spelling)(text)).length;
}

const withoutAccents = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '');

export const isRespelled = (text: string, { value, text: written }: Field): boolean =>
  (/^\p{L}{4,40}$/u.test(written) && withoutAccents(text).includes(withoutAccents(written))) ||
  leavesOf(value)
    .slice(0, FIGURES_READ)
    .flatMap(figuresOf)
    .some((figure) => timesIn(text, figure) > 0);

/** Whether a prompt has something that no field accounts for, and that may have been made from this one. */
export function mayStandFor({ rows, text }: Prompt, field: Field, fields: readonly Field[]): boolean {
  const message = (rows.length > 0 ? textOfRows(rows.filter((row) => !isInstruction(row))) : text).slice(-MESSAGE_READ);
  const brief = fields.map(({ path, text: value }) => `${spaced(path)} ${value}`).join('\n');
  const [known, words] = [keywords(brief), keywords(message)];
  const countNew = (some: Set<string>) => [...some].filter((word) => !known.has(word)).length;
  const hasNewFigure = () =>
    valuesIn(message)
      .slice(0, FIGURES_READ)
      .some((value) => timesIn(brief, value.text) === 0);
  const hasNewName = countNew(namesIn(message)) > 0;
  const isFigure = figuresOf(field.text).length > 0;
  // "A room", "tres noches" and "the third quarter" name the key, and have the value in words. A list has it after a colon.
  const isKeyInProse = sharedPart(keywords(spaced(field.path)), keywords(message.replace(LISTED_KEY, ''))) === 1;
  if (isKeyInProse && (isFigure || field.text.length <= SHORT_LENGTH)) return true;
  if (isFigure) return hasNewFigure() || (hasNewName && Number.isNaN(Number(field.text)));
  if (CODE.test(field.text)) return /\p{Sc}/u.test(message) || hasNewName;
  if (OPTION.test(field.text)) return hasNewFigure();
  return REFERENCE.test(field.text) && countNew(words) >= CONTENT_WORDS;
}
