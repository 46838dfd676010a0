import { unescapeAnywhere } from '../../json/text';
import type { Work } from '../work';

/** From and to, in characters. */
export type Range = [from: number, to: number];

const LETTER = /[\p{L}\p{N}\p{M}]/u;
/** From here on, most scripts put no spaces between words, so each character stands for one. */
const UNSPACED = 0x2e80;
const BACKSLASH = 0x5c;
const MAX_ESCAPE_LEVELS = 3;
const [PIECE_LENGTH, PIECE_OVERLAP] = [100_000, 500];

/** Text with JSON's escapes undone, however many times it was wrapped in a string. */
export function unescaped(text: string): string {
  for (let level = 0; level < MAX_ESCAPE_LEVELS && text.includes('\\'); level++) text = unescapeAnywhere(text);
  return text;
}

/** Visits each word with a hash that ignores case. Hashes spare a string per word, and fit V8's small integers. */
function eachWord(text: string, visit: (hash: number, from: number, to: number) => void): void {
  let hash = 0;
  let from = -1;
  for (let at = 0; at <= text.length; at++) {
    let code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= 65 && code <= 90) code += 32;
    // The letter of an escape such as `\n` is no part of the next word. Text that is looked for is marked as it stands.
    const isEscape = from < 0 && text.charCodeAt(at - 1) === BACKSLASH && 'bfnrt'.includes(text[at] ?? ' ');
    const isLetter =
      !isEscape && (code < 128 ? (code >= 97 && code <= 122) || (code >= 48 && code <= 57) : LETTER.test(text[at]!));
    if (from >= 0 && (!isLetter || code >= UNSPACED)) {
      visit(hash >> 1, from, at);
      from = -1;
    }
    if (!isLetter) continue;
    if (code >= UNSPACED) visit(code, at, at + 1);
    else {
      if (code >= 128) code = text[at]!.toLowerCase().charCodeAt(0);
      if (from < 0) [from, hash] = [at, 0x811c9dc5];
      hash = Math.imul(hash ^ code, 0x01000193);
    }
  }
}

const gramOf = (a: number, b: number, c: number) => (Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) + c) >> 1;

export function wordCount(text: string): number {
  let count = 0;
  eachWord(text, () => count++);
  return count;
}

export interface Match {
  /** Of the word 3-grams looked for, or of the words where there are fewer than three. */
  found: number;
  sought: number;
  /** The stretches of the sought text that were found, in order. */
  ranges: Range[];
}

/** The words and word 3-grams of a text, in which other texts can be looked for, whatever their case, spacing, punctuation and escapes. */
export class NgramIndex {
  private readonly words = new Set<number>();
  private readonly grams = new Set<number>();

  constructor(...texts: string[]) {
    for (const text of texts) this.add(text);
  }

  add(text: string): void {
    let a = 0;
    let b = 0;
    eachWord(unescaped(text), (c) => {
      this.words.add(c);
      this.grams.add(gramOf(a, b, c));
      a = b;
      b = c;
    });
  }

  /** Adds a text that may be megabytes long. Its pieces overlap, so that no 3-gram is lost between them. */
  *read(text: string): Work<void> {
    for (let from = 0; from < text.length; from += PIECE_LENGTH) {
      this.add(text.slice(from, from + PIECE_LENGTH + PIECE_OVERLAP));
      yield;
    }
  }

  /** Looks for `text` as it stands. What `common` holds too proves nothing, and is not looked for. */
  match(text: string, common?: NgramIndex): Match {
    const [hashes, starts, ends]: [number[], number[], number[]] = [[], [], []];
    eachWord(text, (hash, from, to) => {
      hashes.push(hash);
      starts.push(from);
      ends.push(to);
    });
    const match: Match = { found: 0, sought: 0, ranges: [] };
    const [lookBack, set] = hashes.length < 3 ? ([0, 'words'] as const) : ([2, 'grams'] as const);
    let lastFound = -Infinity;
    for (let at = lookBack; at < hashes.length; at++) {
      const key = lookBack ? gramOf(hashes[at - 2]!, hashes[at - 1]!, hashes[at]!) : hashes[at]!;
      if (common?.[set].has(key)) continue;
      match.sought++;
      if (!this[set].has(key)) continue;
      match.found++;
      if (at - lookBack <= lastFound + 1) match.ranges.at(-1)![1] = ends[at]!;
      else match.ranges.push([starts[at - lookBack]!, ends[at]!]);
      lastFound = at;
    }
    return match;
  }

  /** How much of the texts is here, from 0 to 1. NaN when they have no words to look for. */
  share(texts: readonly string[], common?: NgramIndex): number {
    let [found, sought] = [0, 0];
    for (const text of texts) {
      const match = this.match(unescaped(text), common);
      found += match.found;
      sought += match.sought;
    }
    return found / sought;
  }
}

/** At least this share of a text is the whole of it, and less than `PART` is no part of it. */
export const WHOLE = 0.9;
export const PART = 0.1;

export const isSameText = (a: string, b: string): boolean =>
  a === b || (new NgramIndex(a).share([b]) >= WHOLE && new NgramIndex(b).share([a]) >= WHOLE && numbersIn(a) === numbersIn(b));

const numbersIn = (text: string) => text.match(/\d+/g)?.join(' ');
