// Questions about a payload that can be answered before the first paint, because they leave it undecoded.
import { plainText } from '../json/stringify';
import { LazyText, unescapeAnywhere } from '../json/text';
import type { Json } from '../json/value';

const CONTEXT_BYTES = 64;

export const isLongerThan = (value: Json | undefined, bytes: number): boolean =>
  value instanceof LazyText && value.end - value.start > bytes;

/** Makes a search for `pattern`, a short one that always holds the letters `word`. Only the text around those is decoded. */
export function searchAround(word: string, pattern: RegExp): (value: Json | undefined) => RegExpExecArray | null {
  const letters = new TextEncoder().encode(word);
  return (value) => {
    if (!(value instanceof LazyText)) return pattern.exec(plainText(value) ?? '');
    const { bytes, start, end } = value;
    for (let at = start; at <= end - letters.length; at++) {
      let matched = 0;
      while (matched < letters.length && bytes[at + matched] === letters[matched]) matched++;
      if (matched < letters.length) continue;
      const around = new LazyText(bytes, Math.max(start, at - CONTEXT_BYTES), Math.min(end, at + CONTEXT_BYTES));
      const match = pattern.exec(unescapeAnywhere(around.escaped()));
      if (match) return match;
    }
    return null;
  };
}
