import { keywords } from '../text/vocabulary';
import { isSameDay } from './dates';
import { wordsIn } from './phrases';
import { bareId, likeness, valuesIn, type Value } from './values';

/** The fewest changes that turn one text into the other: a character added, dropped or replaced, or two swapped. `limit + 1` if more. */
export function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [first, second] = [a.slice(same), b.slice(same)];
  if (!first || !second) return first.length + second.length;
  if (limit === 0) return 1;
  const rest = (fromFirst: number, fromSecond: number) =>
    editDistance(first.slice(fromFirst), second.slice(fromSecond), limit - 1);
  const isSwap = first[0] === second[1] && first[1] === second[0];
  return 1 + Math.min(rest(1, 1), rest(1, 0), rest(0, 1), isSwap ? rest(2, 2) : limit);
}

/** Whether two texts have the same characters, in whatever order. */
export const isSwap = (a: string, b: string): boolean => [...a].sort().join() === [...b].sort().join();

/** Short texts are a change or two away from many others. */
const changesAllowed = (text: string) => (text.length < 4 ? 0 : text.length < 7 ? 1 : 2);

function textDistance(a: string, b: string): number {
  const distance = editDistance(a, b, changesAllowed(a));
  if (distance > changesAllowed(a)) return Infinity;
  // Of two texts that are as far away, the one with the same characters is the likelier to have been misread.
  return distance > 0 && isSwap(a, b) ? distance - 0.5 : distance;
}

const DAY_MS = 86_400_000;
const NEAR_DAYS = 3;
const NEAR_MINUTES = 60;
const NEAR_SHARE = 0.05;

/** How unlike two values are, from 0 up. `Infinity` for two that are not close. */
function distance(sought: Value, found: Value): number {
  if (sought.kind === 'number' && found.kind === 'number') {
    const ratio = Math.abs(Math.log10(sought.amount / found.amount));
    // The same digits with the point in another place.
    if (sought.digits === found.digits && sought.digits.length > 1) return 0.5 + ratio / 100;
    const isSlip =
      sought.digits.length > 2 && found.digits.length > 2 && ratio < 1.5 && editDistance(sought.digits, found.digits, 1) === 1;
    if (isSlip) return 1 + ratio / 10;
    return sought.digits.length > 1 && Math.abs(sought.amount / found.amount - 1) <= NEAR_SHARE ? 2 + ratio : Infinity;
  }
  if (sought.kind === 'date' && found.kind === 'date') {
    if (isSameDay({ ...sought, year: undefined, isAmbiguous: true }, found)) return 1;
    const days = Math.abs(Date.UTC(2000, sought.month, sought.day) - Date.UTC(2000, found.month, found.day)) / DAY_MS;
    return days <= NEAR_DAYS ? 1 + days / 10 : sought.day === found.day ? 2 : Infinity;
  }
  if (sought.kind === 'time' && found.kind === 'time') {
    const minutes = Math.abs(sought.minutes - found.minutes) % 720;
    return minutes <= NEAR_MINUTES ? 1 + minutes / NEAR_MINUTES : Infinity;
  }
  const isNamed = (value: Value) => value.kind === 'id' || value.kind === 'address';
  return isNamed(sought) && isNamed(found) ? textDistance(bareId(sought.text), bareId(found.text)) : Infinity;
}

export interface Near {
  text: string;
  from: number;
  to: number;
  distance: number;
}

/** An id is often a piece of an address: a mailbox, or a step of a path. */
function partsOfAddress(value: Value): Value[] {
  if (value.kind !== 'address') return [value];
  const parts = valuesIn(value.text.replace(/[@/?=&#]/g, ' '));
  return parts.map((part) => ({ ...part, from: value.from + part.from, to: value.from + part.to }));
}

/** The value among `values` that is most like `sought` without being it, if one is close. */
export function nearestValue(sought: Value, values: readonly Value[]): Near | undefined {
  let nearest: Near | undefined;
  for (const value of sought.kind === 'address' ? values : values.flatMap(partsOfAddress)) {
    const apart = distance(sought, value);
    if (apart < (nearest?.distance ?? Infinity) && !likeness(sought, value))
      nearest = { text: value.text, from: value.from, to: value.to, distance: apart };
  }
  return nearest;
}

const MAX_NAME_WORDS = 4;
/** A longer message is not searched word by word for what is only alike. */
const MAX_READ = 200_000;

/** The stretch of `text` that a name of a few words is a misspelling of, if there is one. */
export function nearestName(name: string, text: string): Near | undefined {
  const sought = wordsIn(name.toLowerCase());
  if (sought.length > MAX_NAME_WORDS || text.length > MAX_READ) return undefined;
  const [spelled, words] = [sought.join(' '), [...text.matchAll(/[\p{L}\p{M}]+|\p{N}+/gu)]];
  let nearest: Near | undefined;
  for (let at = 0; at + sought.length <= words.length && sought.length > 0; at++) {
    const stretch = words.slice(at, at + sought.length);
    const apart = textDistance(spelled, stretch.join(' ').toLowerCase());
    const [from, to] = [stretch[0]!.index, stretch.at(-1)!.index + stretch.at(-1)![0].length];
    if (apart > 0 && apart < (nearest?.distance ?? Infinity)) nearest = { text: text.slice(from, to), from, to, distance: apart };
  }
  return nearest;
}

/** The share of a phrase's keywords that a passage must have to be its like. */
const LIKE = 0.75;
const MAX_PASSAGE_WORDS = 40;

/** The stretch of `text` that says a phrase in nearly the same words, in any order, if there is one. */
export function nearestPassage(phrase: string, text: string): Near | undefined {
  const sought = keywords(phrase);
  const reach = 2 * wordsIn(phrase).length + 2;
  if (sought.size < 2 || reach > 2 * MAX_PASSAGE_WORDS || text.length > MAX_READ) return undefined;
  const initials = new Set([...sought].map((stem) => stem.slice(0, 3)));
  const hits = [...text.matchAll(/[\p{L}\p{N}]+/gu)].flatMap(({ 0: word, index }, position) => {
    const stem = initials.has(word.slice(0, 3).toLowerCase()) ? [...keywords(word)].find((one) => sought.has(one)) : undefined;
    return stem === undefined ? [] : { stem, position, from: index, to: index + word.length };
  });
  let nearest: Near | undefined;
  hits.forEach((first, at) => {
    const near = hits.slice(at, at + reach).filter(({ position }) => position < first.position + reach);
    const stems = new Set(near.map(({ stem }) => stem));
    const { to } = near.findLast(({ stem }, place) => near.findIndex((hit) => hit.stem === stem) === place)!;
    // Of passages with as many of the words, the shortest. Any misspelling is nearer.
    const distance = 4 - stems.size / sought.size + (to - first.from) / 1e6;
    if (stems.size >= LIKE * sought.size && distance < (nearest?.distance ?? Infinity))
      nearest = { text: text.slice(first.from, to), from: first.from, to, distance };
  });
  return nearest;
}
