import { matchAt } from '../../json/text';

/** One way to read a number. `step` is the worth of its last digit, which says how far it may have been rounded. */
export interface Reading {
  amount: number;
  step: number;
}

export interface Amount extends Reading {
  /** Its digits, without separators and without the zeros at either end. */
  digits: string;
  /** What else the same characters may mean: `1.900` in German, `12%` as 0.12, `18.4M` in a table of millions. */
  otherReadings: Reading[];
  /** It has a scale or a per cent sign, which leaves no doubt about its size. */
  isScaled: boolean;
}

const SCALES = new Map(
  Object.entries({ k: 1e3, thousand: 1e3, m: 1e6, mn: 1e6, million: 1e6, b: 1e9, bn: 1e9, billion: 1e9, trillion: 1e12 }),
);

/** Marks that group, in threes or as in India; spaces that group a sum of money; points that group; a decimal comma; no grouping. */
const DIGITS =
  /[1-9]\d{0,2}(?:,\d{2,3}){0,6}(?:[,'’\u00a0\u202f]\d{3})+(?:\.\d+)?(?!\d)|[1-9]\d{0,2}(?: \d{3})+(?=\s?[€$£₽]|\s(?:kr|zł|EUR)\b)|([1-9]\d{0,2}(?:(?:\.\d{3})+,\d{1,2}|(?:\.\d{3}){2})|(?<![,[])\d+,\d{1,2})(?![.,]?\d)|\d+\.\d+[eE]\d\d?(?!\w)|\d+(?:\.\d+)?(?:[eE][+-]\d{1,3})?/y;
const SUFFIX = /(?:(k|mn?|bn?)|[ \u00a0](thousand|million|billion|trillion|bn|mn))(?![a-z\d])| ?(%)/iy;
/** A comma in a compact list or a row of a table may part two numbers. */
const OPENS_LIST = /[,[(]/;
/** With fewer digits, a number without its scale would match by chance. */
const DISTINCTIVE_DIGITS = 3;

function readingOf(plain: string): Reading {
  const [mantissa, exponent = '0'] = plain.split(/e/i);
  return { amount: Number(plain), step: 10 ** (Number(exponent) - (mantissa!.split('.')[1]?.length ?? 0)) };
}

const scaled = ({ amount, step }: Reading, scale: number): Reading => ({ amount: amount * scale, step: step * scale });

/** The number whose first digit is at `at`, and where it ends. */
export function amountAt(text: string, at: number): Amount & { to: number } {
  const [written, withDecimalComma] = matchAt(DIGITS, text, at)!;
  const plain = withDecimalComma ? written.replaceAll('.', '').replace(',', '.') : written.replace(/[,'’\s]/g, '');
  const digits = plain.replace(/e.*|\./gi, '').replace(/^0+|0+$/g, '');
  const bare = readingOf(plain);
  const [suffix = '', letters, word, percent] = matchAt(SUFFIX, text, at + written.length) ?? [];
  const scale = SCALES.get((letters ?? word ?? '').toLowerCase());

  const otherReadings: Reading[] = [];
  if (percent) otherReadings.push(scaled(bare, 0.01));
  // A small `m` is as often metres or minutes.
  if (scale && (digits.length >= DISTINCTIVE_DIGITS || letters === 'm')) otherReadings.push(bare);
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(written)) otherReadings.push(scaled(bare, 1000));
  if (written.includes(',') && (withDecimalComma || OPENS_LIST.test(text.charAt(at - 1))))
    otherReadings.push(...written.split(',').map(readingOf));
  return { ...scaled(bare, scale ?? 1), digits, otherReadings, isScaled: suffix !== '', to: at + written.length + suffix.length };
}

export const isSameAmount = (a: number, b: number): boolean => Math.abs(a - b) <= 4 * Number.EPSILON * Math.max(a, b);

/** Whether `shown` is `source`, or `source` rounded to the digits that it shows. */
export const isRoundingOf = (shown: Reading, source: Reading): boolean =>
  isSameAmount(shown.amount, source.amount) ||
  (source.step < shown.step && shown.amount > 0 && Math.abs(shown.amount - source.amount) <= shown.step * 0.5000001);

/** Full-width, Arabic, Persian and Devanagari digits. Each set begins at a multiple of 16, but for the last. */
const OTHER_DIGITS = /[\uff10-\uff19\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]/g;

/** The same text, of the same length, with the digits 0 to 9. */
export const withPlainDigits = (text: string): string =>
  text.replace(OTHER_DIGITS, (digit) => String((digit.charCodeAt(0) - (digit >= '\u0966' && digit <= '\u096f' ? 6 : 0)) % 16));
