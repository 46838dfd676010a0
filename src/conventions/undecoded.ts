// Questions about a payload that can be answered before the first paint, because they leave it undecoded.
import { lastPlaceOf } from '../json/byte-search';
import { plainText } from '../json/stringify';
import { LazyText, unescapeAnywhere } from '../json/text';
import type { Json } from '../json/value';

const CONTEXT_BYTES = 48;

export const isLongerThan = (value: Json | undefined, bytes: number): boolean =>
  value instanceof LazyText && value.end - value.start > bytes;

/**
 * Makes a search for `pattern`, a short one that always holds the letters `word`. Only the text around
 * those is decoded. It goes from the end, where a response says how it ended.
 */
export function searchAround(word: string, pattern: RegExp): (value: Json | undefined) => RegExpExecArray | null {
  const lastPlace = lastPlaceOf(word);
  return (value) => {
    if (!(value instanceof LazyText)) return pattern.exec(plainText(value) ?? '');
    const { bytes, start, end } = value;
    for (let at = end; (at = lastPlace(bytes, start, at)) >= 0;) {
      const around = new LazyText(bytes, Math.max(start, at - CONTEXT_BYTES), Math.min(end, at + CONTEXT_BYTES));
      const match = pattern.exec(unescapeAnywhere(around.escaped()));
      if (match) return match;
    }
    return null;
  };
}
