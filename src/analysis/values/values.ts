import { byWord } from '../../json/collections';
import { matchAt } from '../../json/text';
import { dayAt, isSameDay, timeAt, type Day } from './dates';
import { amountAt, isRoundingOf, isSameAmount, withPlainDigits, type Amount } from './numbers';

/** A number, a date, a time of day, an id, or a web or mail address, and where it stands in a text. */
export type Value = { text: string; from: number; to: number } & (
  | ({ kind: 'number'; isNegative: boolean; unit: string | undefined } & Amount)
  | ({ kind: 'date' } & Day)
  | { kind: 'time'; minutes: number }
  | { kind: 'id' | 'address' }
);

const NEXT = /https?:\/\/|\d|@/g;
const WEB_ADDRESS = /https?:\/\/[^\s"'<>\\`)\]}]*[^\s"'<>\\`)\]}.,;:!?*]/y;
const MAIL_ADDRESS = /[\w.+-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}/iy;
const ID = /[a-z\d]+(?:(?:[-_]+|(?<=\d)\.(?=\d))[a-z\d]+){0,40}/iy;
/** The letters before a digit. An escape such as `\n` or `\u00e9`, as JSON inside JSON has them, is no part of a word. */
const LEAD = /(?<=(?:^|[^a-z\d\\]|\\[^a-z]|\\[nrt]|\\(?=[^nrtu]|u(?![\da-f]{4})))([a-z][\w-]{0,64}))/iy;
const MAIL_LEAD = /(?<=(?:\\[nrt]|^|[^\w.+\\-])([\w.+-]{0,64}))/y;
const CODE_ESCAPE = /(?<=\\u([\da-f]{0,3}))/iy;
/** After a number: a unit, the end of an ordinal, a word as in `30-day`, or the other end of a range. */
const NUMBER_ENDS = /(?:[a-z]{1,7}|(?<!\d{4})[A-Z][A-Za-z]{0,2})?(?!\w|[-.]\d|-[A-Z]{2}|-[A-Za-z]+\d)/y;
const RANGE = /(?:\d{1,3}(?:\.\d+)?-\d{1,3}(?:\.\d+)?|(?:19|20)\d\d-(?:19|20)\d\d)(?![-.]?\d)/y;
/** Zeros in front, or more digits than a double holds, make an id. */
const NO_QUANTITY = /0\d|\d{16}/y;
/** A currency's code may stand right in front of a sum. */
export const CURRENCY = /^(?:US|EUR|USD|GBP|JPY|CHF|INR|CAD|AUD|CNY)$/;
const SIGN = /(?<=(?:^|[\s(:=[,"])[-−])/y;

function named(kind: 'id' | 'address', pattern: RegExp, text: string, from: number): Value | undefined {
  const written = matchAt(pattern, text, from)?.[0];
  return written === undefined ? undefined : { kind, text: written, from, to: from + written.length };
}

const UNIT_BEFORE = /(?<=([$€£¥₹]|\b[A-Z]{3}) ?)/y;
const UNIT_AFTER = /(?<=(%))| ?([$€£¥₹]|[A-Z]{3}\b)/y;
/** Several currencies share a sign. */
const UNITS = byWord({ $: '$ USD CAD AUD', '€': '€ EUR', '£': '£ GBP', '¥': '¥ JPY CNY', '₹': '₹ INR', '%': '%' });

/** The currency or the per cent sign beside a number. */
function unitOf(text: string, from: number, to: number): string | undefined {
  const after = matchAt(UNIT_AFTER, text, to);
  return UNITS.get(after?.[1]) ?? UNITS.get(matchAt(UNIT_BEFORE, text, from)?.[1]) ?? UNITS.get(after?.[2]);
}

function numberAt(text: string, at: number): Value | undefined {
  if (matchAt(NO_QUANTITY, text, at)) return undefined;
  const amount = amountAt(text, at);
  if (!matchAt(NUMBER_ENDS, text, amount.to) && !matchAt(RANGE, text, at)) return undefined;
  const isNegative = matchAt(SIGN, text, at) !== null;
  const from = isNegative ? at - 1 : at;
  return { kind: 'number', ...amount, isNegative, unit: unitOf(text, from, amount.to), from, text: text.slice(from, amount.to) };
}

/** The value with a digit at `at`, which begins no earlier than `floor`. */
function valueAt(text: string, at: number, floor: number): Value | undefined {
  const lead = matchAt(LEAD, text, at)?.[1]!.replace(CURRENCY, '') ?? '';
  // The `T` of a timestamp follows a date, and the `x` of `3x4` a number.
  const from = at - lead.length < floor || (text[at - 1] === 'T' && at - 1 === floor) ? at : at - lead.length;
  if (from === at) {
    const date = dayAt(text, at);
    if (date && date.from >= floor) return { kind: 'date', ...date, text: text.slice(date.from, date.to) };
    const time = timeAt(text, at);
    if (time) return { kind: 'time', ...time, from, text: text.slice(at, time.to) };
  }
  const value = (from === at ? numberAt(text, at) : undefined) ?? named('id', ID, text, from);
  const mailbox = value && /^[\w.+-]{0,64}@/.exec(text.slice(value.to, value.to + 65));
  return (mailbox ? mailAt(text, value.to + mailbox[0].length - 1) : undefined) ?? value;
}

const mailAt = (text: string, at: number) =>
  named('address', MAIL_ADDRESS, text, at - (matchAt(MAIL_LEAD, text, at)?.[1]!.length ?? 0));

/** The values in a text, in order. Each is whole: `A-10442` holds no number. */
export function valuesIn(written: string): Value[] {
  const text = withPlainDigits(written);
  const values: Value[] = [];
  let floor = 0;
  for (let hit; (hit = matchAt(NEXT, text, floor));) {
    const { 0: mark, index: at } = hit;
    const escape = matchAt(CODE_ESCAPE, text, at);
    if (escape) {
      floor = at + 4 - escape[1]!.length;
      continue;
    }
    const value =
      mark === '@' ? mailAt(text, at) : mark.length > 1 ? named('address', WEB_ADDRESS, text, at) : valueAt(text, at, floor);
    if (value && value.from >= (values.at(-1)?.to ?? 0)) values.push(value);
    floor = Math.max(value?.to ?? 0, at + 1);
  }
  return values;
}

/** `exact`: the same value, however it is spelled. `loose`: a rounding of it, another reading, or a part such as a date's year. */
export type Likeness = 'exact' | 'loose';

/** Fewer digits than this, inside an id, would match by chance. */
const DIGITS_OF_AN_ID = /^[\d.]{4,}$/;

/** An id or an address without its case and punctuation. */
export const bareId = (text: string): string => text.toLowerCase().replace(/^https?:\/\/|(?<!\d)\.|\.(?!\d)|[^a-z\d.]/g, '');

/** A long id, such as an account's, is often written out in groups. */
const LONG_ID = 16;
const holdsDigits = (id: string, digits: string) =>
  id.match(/\d+(?:\.\d+)?/g)?.some((run) => run === digits || (run.length >= LONG_ID && run.includes(digits))) === true;

function numberLikeness(sought: Value & { kind: 'number' }, found: Value): Likeness | undefined {
  let isLoose = false;
  if (found.kind === 'number') {
    if (sought.isNegative !== found.isNegative || (sought.unit && found.unit && sought.unit !== found.unit)) return undefined;
    if (isSameAmount(sought.amount, found.amount)) return 'exact';
    isLoose =
      isRoundingOf(sought, found) ||
      (!found.isScaled && sought.otherReadings.some((reading) => isRoundingOf(reading, found))) ||
      (!sought.isScaled && found.otherReadings.some((reading) => isRoundingOf(sought, reading)));
  } else if (found.kind === 'date')
    isLoose = sought.amount === found.year || (sought.amount === found.day && /\s/.test(found.text));
  else if (found.kind !== 'time') isLoose = DIGITS_OF_AN_ID.test(sought.text) && holdsDigits(found.text, sought.text);
  return isLoose ? 'loose' : undefined;
}

/** Whether `found` can be the source of `sought`. A rounding goes one way only. */
export function likeness(sought: Value, found: Value): Likeness | undefined {
  if (sought.kind === 'number') return numberLikeness(sought, found);
  if (sought.kind === 'date') return found.kind === 'date' && isSameDay(sought, found) ? 'exact' : undefined;
  if (sought.kind === 'time') return found.kind === 'time' && sought.minutes === found.minutes ? 'exact' : undefined;
  return sought.kind === found.kind && (sought.text === found.text || bareId(sought.text) === bareId(found.text))
    ? 'exact'
    : undefined;
}
