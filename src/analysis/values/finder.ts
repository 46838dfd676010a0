import { matchAt } from '../../json/text';
import { withPlainDigits } from './numbers';
import { phraseSearch } from './phrases';
import { CURRENCY, likeness, valuesIn, type Value } from './values';

/** Where a text stands in another. It is not exact where it is a rounding, say, of what stands there. */
export interface Place {
  from: number;
  to: number;
  isExact: boolean;
}

export type Finder = (text: string) => Place[];

const MAX_PLACES = 200;
/** What a reader selects along with a value without meaning it: quotes, a full stop, a currency. */
const isAroundValue = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').replace(CURRENCY, '') === '';
/** Enough of the text around a digit to hold the whole value, a month's name or a scale included. */
const CONTEXT = 96;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** The value that a text is, if it is only one. */
export function soleValue(text: string): Value | undefined {
  const [value, other] = valuesIn(text);
  return value && !other && isAroundValue(text.slice(0, value.from)) && isAroundValue(text.slice(value.to)) ? value : undefined;
}

/** A pattern that every source of the value holds, so that the rest of a text need not be read. */
function cueOf(value: Value): RegExp {
  if (value.kind === 'date') return new RegExp(String.raw`(?<![1-9])${value.day}(?!\d)`, 'g');
  if (value.kind === 'address') return /@/g;
  if (value.kind !== 'number') return /\d(?::\d\d| ?[ap]\.?m)/gi;
  const spellings = [value, ...value.otherReadings].flatMap(({ amount, step }) => {
    const shown = Math.round(amount / step);
    // What was rounded up begins with the digits of the number below.
    return [String(shown).replace(/(?<=.)0+$/, ''), shown > 1 ? `${shown - 1}` : '5-9'];
  });
  const alternatives = spellings.map((digits) => (digits === '5-9' ? '[5-9]' : [...digits].join(String.raw`[.,'’\s]?`)));
  return new RegExp(`(?<![1-9])(?:${[...new Set(alternatives)].join('|')})`, 'g');
}

function valueSearch(sought: Value): (text: string) => Iterable<Place> {
  const cue = cueOf(sought);
  return function* (written) {
    const text = withPlainDigits(written);
    for (let read = 0, hit; (hit = matchAt(cue, text, read));) {
      const { index } = hit;
      // A window that begins in the middle of a word could show a value that is none.
      const before = text.slice(Math.max(0, index - CONTEXT), index);
      const start = index - before.length + (index > CONTEXT ? Math.max(0, before.search(/[\s"]/)) : 0);
      // In a table of figures the cue is everywhere, so a window settles all that begins in its first half.
      const settled = index + CONTEXT;
      read = settled;
      for (const found of valuesIn(text.slice(start, settled + CONTEXT))) {
        const [from, to] = [start + found.from, start + found.to];
        if (to <= index || from >= settled) continue;
        read = Math.max(read, to);
        const like = likeness(sought, found);
        if (like) yield { from, to, isExact: like === 'exact' };
      }
    }
  };
}

function phrasePlaces(phrase: string, numbersByValue: boolean, isExact = true): (text: string) => Iterable<Place> {
  const search = phraseSearch(phrase, numbersByValue);
  return function* (text) {
    for (const [from, to] of search(text)) yield { from, to, isExact };
  };
}

function searchesFor(sought: string): ((text: string) => Iterable<Place>)[] {
  const value = soleValue(sought);
  // Groups of digits, as of an account or a telephone, may be one run of them in the source.
  if (!value && /\d[ -]\d/.test(sought)) return [phrasePlaces(sought.trim(), true), phrasePlaces(sought.trim(), false)];
  if (!value) return sought.trim() ? [phrasePlaces(sought.trim(), true)] : [];
  if (value.kind === 'id' || value.text.startsWith('http')) return [phrasePlaces(value.text.replace(/^https?:\/\//, ''), false)];
  // "One" is seldom a number.
  const word = value.kind === 'number' && value.amount > 1 ? NUMBER_WORDS[value.amount] : undefined;
  return word ? [valueSearch(value), phrasePlaces(word, false, false)] : [valueSearch(value)];
}

/** Makes a search for a whole value or a phrase: numbers by their worth, dates by their day, and phrases by their words. */
export function finderOf(sought: string): Finder {
  const searches = searchesFor(sought);
  return (text) => {
    const places: Place[] = [];
    for (const search of searches) for (const place of search(text)) if (places.push(place) >= MAX_PLACES) break;
    return searches.length > 1
      ? places.sort((a, b) => a.from - b.from).filter(({ from }, at) => from >= (places[at - 1]?.to ?? 0))
      : places;
  };
}
