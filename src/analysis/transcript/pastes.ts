import { append, firstPassing } from '../../json/collections';
import { matchAt } from '../../json/text';
import type { MessageRow } from '../messages/rows';
import type { Work } from '../work';
import { sharedStretch, type Stretch } from './shared-stretch';

/** A stretch of a text that is a copy of an earlier message. */
export interface Paste {
  from: number;
  to: number;
  source: MessageRow;
  /** `field`: one whole string of a source that is JSON or code. `part`: any other stretch, so the copy was cut or changed. */
  extent: 'whole' | 'field' | 'part';
  /** The key of that string. */
  key?: string;
}

/** A copy is found by this many letters and digits at the start of a line, a sentence or a string of its source. */
const ANCHOR = 10;
/** Where the string goes on for so many, they all count, since common words begin many sentences. */
const LONG_ANCHOR = 24;
const FIRST_ANCHORS = 3;
const GOES_ON = /(?:(?:[^a-z\d"\\\x80-\uffff]|\\[^"]){0,3}[a-z\d\x80-\uffff]){24}/iy;
/** These bound the work: anchors per row, sources tried per place, and how far a string's opening quote or a word's end lies. */
const [MOST_ANCHORS, TRIED, REACH] = [64, 6, 80];
/** A shorter stretch is alike by chance, or is quicker read than unfolded. Within a line, it must be longer. */
export const LEAST_WHOLE = 20;
const [LEAST_QUOTED, LEAST_IN_LINE, LEAST_PART] = [32, 60, 100];
const ANCHORS = /(?:^|[\n"']|\\n|[.!?] )[^\p{L}\p{N}\n\\]{0,12}(?=[\p{L}\p{N}])/gu;
const WORD_STARTS = /(?:\\[nt])+|[\p{L}\p{N}]+/gu;
/** What stands before a string that is a value: its key, the name of its parameter, or the bracket of a call. */
const OPENS_STRING = /(?:(\w+)(?:":\s*|\s*=\s*)|\()"([^"\\]*)$/;
const STRING = /(?:[^"\\]+|\\.){0,5000}/y;
const BETWEEN_VALUES = /[\s"{}[\]]/;
/** A whole message is a better account of a stretch than a slightly longer part of another. */
const WEIGHTS = { whole: 1, field: 0.95, part: 0.6 };

/** Spacing, punctuation and escapes are left out, since a copy may spell them otherwise. */
function hashAt(text: string, at: number, length: number): number {
  let hash = 0;
  for (let next = at, count = 0; count < length && next < Math.min(text.length, at + REACH); next++) {
    const code = text.charCodeAt(next);
    if (code === 0x5c) next++;
    else if (code > 0x7f || (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a)) {
      hash = Math.imul(hash ^ code, 0x01000193);
      count++;
    }
  }
  return hash >> 2;
}

const around = (text: string, at: number, reach: number) => text.slice(Math.max(0, at - reach), at + reach);

/** A value goes on past `at`, as `18` does in `18.4M`, so a fold that ended there would hide half of it. */
const splitsValue = (text: string, at: number) =>
  /\d[.,:/-]\d/.test(around(text, at, 2)) || (/^[a-z\d]{2}$/i.test(around(text, at, 1)) && !/^\\[nt]/.test(around(text, at, 2)));

const isQuoted = (text: string, from: number, to: number) => /["']/.test(text[from - 1] ?? '') && /["']/.test(text[to] ?? '');

/** Whether a whole message or string that lies here is better folded than read. An id is never folded. */
function isFoldable(copy: string, from: number, to: number): boolean {
  const least = /^[ \t]*(?:\n|$)/.test(copy.slice(to, to + 4))
    ? LEAST_WHOLE
    : isQuoted(copy, from, to)
      ? LEAST_QUOTED
      : LEAST_IN_LINE;
  const isPhrase = to - from >= LEAST_PART || /[\s",\u2e80-\uffff]/.test(copy.slice(from, to));
  return to - from >= least && isPhrase && !splitsValue(copy, from) && !splitsValue(copy, to);
}

/** The string of the source in which the anchor lies, if the copy holds all of it and little more. */
function fieldAt(copy: string, at: number, text: string, sourceAt: number, stretch: Stretch) {
  const [opens, key, lead = ''] = OPENS_STRING.exec(text.slice(Math.max(0, sourceAt - REACH), sourceAt)) ?? [];
  const [from, opened] = [at - lead.length, sourceAt - lead.length];
  if (opens === undefined || from < stretch.from) return undefined;
  const field = matchAt(STRING, text, opened)![0];
  const closed = opened + field.length;
  if (text[closed] !== '"' || stretch.sourceTo < closed || stretch.sourceTo > closed + LEAST_PART) return undefined;
  const { to, sourceTo } = sharedStretch(copy, from, field, 0, from);
  return sourceTo === field.length && isFoldable(copy, from, to) ? { from, to, key } : undefined;
}

function pasteAt(copy: string, at: number, source: MessageRow, sourceAt: number, floor: number): Paste | undefined {
  const { text } = source;
  const stretch = sharedStretch(copy, at, text, sourceAt, floor);
  const { sourceFrom, sourceTo } = stretch;
  let { from, to } = stretch;
  if (to - from < LEAST_WHOLE) return undefined;
  const isBlank = (start: number, end: number) => end - start < REACH && !/\S/.test(text.slice(start, end));
  if (isBlank(0, sourceFrom) && isBlank(sourceTo, text.length) && isFoldable(copy, from, to))
    return { from, to, source, extent: 'whole' };
  const field = fieldAt(copy, at, text, sourceAt, stretch);
  if (field) return { ...field, source, extent: 'field' };
  // Whole lines of a reply, such as its code, that a framework quotes.
  if (isQuoted(copy, from, to) && text[sourceFrom - 1] === '\n' && (text[sourceTo] ?? '\n') === '\n')
    return { from, to, source, extent: 'part' };
  // Whole words stay in view around a difference.
  while (from > 0 && from < stretch.from + REACH && !BETWEEN_VALUES.test(copy[from - 1]!)) from++;
  while (to < copy.length && to > stretch.to - REACH && !BETWEEN_VALUES.test(copy[to]!)) to--;
  return to - from >= LEAST_PART ? { from, to, source, extent: 'part' } : undefined;
}

interface Anchor {
  row: MessageRow;
  /** The row's, kept here because a search would otherwise visit each row. */
  index: number;
  at: number;
}

function latestAndFirst(anchors: Anchor[] = [], limit: number): Anchor[] {
  const end = firstPassing(anchors, ({ index }) => index >= limit);
  return [...anchors.slice(Math.max(0, end - TRIED), end).reverse(), ...anchors.slice(0, end > TRIED ? 1 : 0)];
}

/** Finds the earlier messages that code has pasted into a text. The work is linear in that text. */
export class Pastes {
  /** In the order of the rows. */
  private readonly anchors = new Map<number, Anchor[]>();

  /** `isSource` picks the rows that can be found. */
  *add(rows: readonly MessageRow[], isSource: (row: MessageRow) => boolean): Work<void> {
    for (const row of rows) {
      if (row.text.length < LEAST_WHOLE || row.part.type === 'media' || !isSource(row)) continue;
      yield;
      let count = 0;
      for (const { index, 0: lead } of row.text.matchAll(ANCHORS)) {
        const at = index + lead.length;
        if (at + ANCHOR > row.text.length || count++ === MOST_ANCHORS) break;
        const isLong = matchAt(GOES_ON, row.text, at) !== null;
        // A short message is found from its first lines, and a short string from its start, if it is long enough to be folded at all.
        const isStart =
          count <= FIRST_ANCHORS || (lead.includes('"') && !row.text.slice(at, at + LEAST_WHOLE - lead.length).includes('"'));
        if (isLong || isStart)
          append(this.anchors, hashAt(row.text, at, isLong ? LONG_ANCHOR : ANCHOR), { row, at, index: row.index });
      }
    }
  }

  /** The copies, in order, of rows before `limit` that `worth` gives more than 0. Of copies of one length, the worthier counts. */
  in(text: string, limit: number, worth: (source: MessageRow) => number): Paste[] {
    const pastes: Paste[] = [];
    const words = new RegExp(WORD_STARTS);
    const score = ({ from, to, source, extent }: Paste) => (to - from) * WEIGHTS[extent] + worth(source) * ANCHOR;
    for (let word; (word = words.exec(text));) {
      if (word[0][0] === '\\') continue;
      const [long, short] = [
        this.anchors.get(hashAt(text, word.index, LONG_ANCHOR)),
        this.anchors.get(hashAt(text, word.index, ANCHOR)),
      ];
      if (!long && !short) continue;
      let best: Paste | undefined;
      for (const { row, at } of [...latestAndFirst(long, limit), ...latestAndFirst(short, limit)]) {
        const paste = worth(row) > 0 ? pasteAt(text, word.index, row, at, pastes.at(-1)?.to ?? 0) : undefined;
        if (paste && (!best || score(paste) > score(best))) best = paste;
      }
      if (!best) continue;
      pastes.push(best);
      words.lastIndex = Math.max(words.lastIndex, best.to);
    }
    return pastes;
  }
}
