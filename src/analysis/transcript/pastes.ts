import { append, firstPassing } from '../../json/collections';
import type { MessageRow } from '../messages/rows';
import type { Work } from '../work';

/** A stretch of a text that is a copy of an earlier message, character for character apart from escapes. */
export interface Paste {
  from: number;
  to: number;
  source: MessageRow;
  /** `field`: one whole string of a source that is JSON or code. `part`: any other stretch, so the copy was cut or changed. */
  extent: 'whole' | 'field' | 'part';
  /** The key of that string. */
  key?: string;
}

/** A copy is found by this many characters at the start of a line, a sentence or a string of its source. */
const ANCHOR = 12;
/** These bound the work: anchors per row, and sources tried per place. */
const [MOST_ANCHORS, TRIED] = [64, 6];
/** A shorter stretch is alike by chance, or is quicker read than unfolded. */
export const LEAST_WHOLE = 20;
const LEAST_PART = 100;
const ANCHORS = /(?:^|[\n"']|\\n|[.!?] )[^\p{L}\p{N}\n\\]{0,12}(?=[\p{L}\p{N}])/gu;
const WORD_STARTS = /(?:\\[nt])+|[\p{L}\p{N}]+/gu;
/** What stands before a string that is a value: its key, the name of its parameter, or the bracket of a call. */
const OPENS_STRING = /(?:(\w+)(?:":\s*|\s*=\s*)|\()"$/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
/** A whole message is a better account of a stretch than a slightly longer part of another. */
const WEIGHTS = { whole: 1, field: 0.95, part: 0.6 };
const MOST_BACKSLASHES = 4;

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + ANCHOR; next++) hash = Math.imul(hash ^ text.charCodeAt(next), 0x01000193);
  return hash >> 2;
}

/** The character at `at`, read as an escape if it is one, and where the next begins. */
function characterAt(text: string, at: number): [string, number] {
  let end = at;
  while (text[end] === '\\' && end < at + MOST_BACKSLASHES) end++;
  const next = text[end] ?? '';
  const code = end > at && next === 'u' ? text.slice(end + 1, end + 5) : '';
  if (/^[\da-f]{4}$/i.test(code)) return [String.fromCharCode(parseInt(code, 16)), end + 5];
  return end > at && /[ntr"']/.test(next) ? [ESCAPES[next] ?? next, end + 1] : [text[at] ?? '', at + 1];
}

/** The stretch that two texts share around a place in each. It does not begin before `floor` in the copy. */
function shared(copy: string, at: number, source: string, sourceAt: number, floor: number) {
  let [from, sourceFrom, to, sourceTo] = [at, sourceAt, at, sourceAt];
  while (from > floor && sourceFrom > 0 && copy[from - 1] === source[sourceFrom - 1])
    [from, sourceFrom] = [from - 1, sourceFrom - 1];
  while (to < copy.length && sourceTo < source.length) {
    const code = copy.charCodeAt(to);
    if (code === source.charCodeAt(sourceTo) && code !== 0x5c) {
      to++;
      sourceTo++;
      continue;
    }
    const [[one, next], [other, sourceNext]] = [characterAt(copy, to), characterAt(source, sourceTo)];
    if (one !== other) break;
    [to, sourceTo] = [next, sourceNext];
  }
  return { from, to, sourceFrom, sourceTo };
}

/** A value goes on past `at`, as `18` does in `18.4M`, so a fold that ended there would hide half of it. */
const splitsValue = (text: string, at: number) =>
  (/[\p{L}\p{N}]{2}|\d[.,:/-]\d/u.test(text.slice(Math.max(0, at - 1), at + 1)) &&
    !/\\[nt]$/.test(text.slice(Math.max(0, at - 2), at))) ||
  /\d[.,:/-]\d/.test(text.slice(Math.max(0, at - 2), at + 2));

function pasteAt(copy: string, at: number, source: MessageRow, sourceAt: number, floor: number): Paste | undefined {
  const { text } = source;
  let { from, to, sourceFrom, sourceTo } = shared(copy, at, text, sourceAt, floor);
  if (to - from < LEAST_WHOLE) return undefined;
  const isClean = !splitsValue(copy, from) && !splitsValue(copy, to);
  const isBlank = (start: number, end: number) => end - start < ANCHOR && !/\S/.test(text.slice(start, end));
  if (isClean && isBlank(0, sourceFrom) && isBlank(sourceTo, text.length)) return { from, to, source, extent: 'whole' };

  // The quotes around a string, and more, may be the same in both texts.
  const opened = text.lastIndexOf('"', sourceAt - 1) + 1;
  const [opens, key] = OPENS_STRING.exec(text.slice(Math.max(0, opened - 70), opened)) ?? [];
  if (opens !== undefined && opened >= sourceFrom) {
    const value = /(?:[^"\\]|\\.){0,20000}/y;
    value.lastIndex = opened;
    const field = value.exec(text)![0];
    const start = at - (sourceAt - opened);
    const end = shared(copy, start, field, 0, start);
    const isField =
      text[opened + field.length] === '"' && end.sourceTo === field.length && sourceTo - opened < field.length + LEAST_PART;
    if (isField && field.length >= LEAST_WHOLE && !splitsValue(copy, start) && !splitsValue(copy, end.to))
      return { from: start, to: end.to, source, extent: 'field', key };
  }
  const isQuoted = /["']/.test(copy[from - 1] ?? '') && /["']/.test(copy[to] ?? '');
  if (isQuoted && text[sourceFrom - 1] === '\n' && (text[sourceTo] ?? '\n') === '\n') return { from, to, source, extent: 'part' };
  // Whole words stay in view around a difference.
  while (from < to && from > 0 && /\S/.test(copy[from - 1]!)) from++;
  while (to > from && /\S/.test(copy[to] ?? '')) to--;
  return to - from >= LEAST_PART ? { from, to, source, extent: 'part' } : undefined;
}

/** Finds the earlier messages that code has pasted into a text. The work is linear in that text. */
export class Pastes {
  /** In the order of the rows. */
  private readonly anchors = new Map<number, { row: MessageRow; at: number }[]>();

  *add(rows: readonly MessageRow[]): Work<void> {
    for (const row of rows) {
      yield;
      if (row.text.length < LEAST_WHOLE || row.role === 'tools' || row.part.type === 'media') continue;
      let count = 0;
      for (const { index, 0: lead } of row.text.matchAll(ANCHORS)) {
        const at = index + lead.length;
        if (at + ANCHOR > row.text.length || count++ === MOST_ANCHORS) break;
        append(this.anchors, hashAt(row.text, at), { row, at });
      }
    }
  }

  /** The copies, in order, of rows before `limit` that `worth` gives more than 0. Of copies of one length, the worthier counts. */
  in(text: string, limit: number, worth: (source: MessageRow) => number): Paste[] {
    const pastes: Paste[] = [];
    const words = new RegExp(WORD_STARTS);
    const score = ({ from, to, source, extent }: Paste) => (to - from) * WEIGHTS[extent] + worth(source) * ANCHOR;
    for (let word; (word = words.exec(text));) {
      const anchors = this.anchors.get(hashAt(text, word.index));
      if (!anchors) continue;
      const end = firstPassing(anchors, ({ row }) => row.index >= limit);
      let best: Paste | undefined;
      for (const { row, at } of [
        ...anchors.slice(Math.max(0, end - TRIED), end).reverse(),
        ...anchors.slice(0, end > TRIED ? 1 : 0),
      ]) {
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
