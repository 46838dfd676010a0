import type { NgramIndex, Range } from '../analysis/text/ngram-index';
import { indentOf, outline, shownLine } from '../json/outline';

export interface MarkedText {
  text: string;
  /** In order, and apart from one another. */
  ranges: Range[];
  /** Characters left out of the middle of a very long text. */
  omitted: number;
}

const MAX_LENGTH = 20_000;

/** Text as it is shown: JSON laid out, and of a long history its beginning and, more of it, its end. */
export function shown(text: string): MarkedText {
  const omitted = Math.max(0, text.length - MAX_LENGTH);
  if (omitted > 0)
    return { text: `${text.slice(0, MAX_LENGTH / 4)}\n…\n${text.slice(MAX_LENGTH / 4 + omitted)}`, ranges: [], omitted };
  const lines = outline(text)?.map((line) => ' '.repeat(indentOf(line)) + shownLine(line));
  return { text: lines?.join('\n') ?? text, ranges: [], omitted };
}

/** Marks what `passage` holds too. */
export function withMatches(text: string, passage: NgramIndex): MarkedText {
  const marked = shown(text);
  return { ...marked, ranges: passage.match(marked.text).ranges };
}

const WORDS = /[\p{L}\p{N}](?:[^]*[\p{L}\p{N}])?/u;
/** A field's name, or else a line or a quoted value. Names are left alone, since a prompt may render them in any way. */
const PIECE = /^\s*"[^"\n]*":|[^\n]+/gm;

/** Marks the words that `passage` lacks. Each line is looked for alone, so that the order of fields makes no difference. */
export function withDifferences(text: string, passage: NgramIndex): MarkedText {
  const marked = shown(text);
  for (const { 0: piece, index: offset } of marked.text.matchAll(PIECE)) {
    if (/^\s*"[^"]*":$/.test(piece)) continue;
    let from = 0;
    for (const [start, end] of [...passage.match(piece).ranges, [piece.length, piece.length] as const]) {
      const words = WORDS.exec(piece.slice(from, start));
      if (words) marked.ranges.push([offset + from + words.index, offset + from + words.index + words[0].length]);
      from = end;
    }
  }
  return marked;
}
