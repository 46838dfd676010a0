import { unescapeAnywhere } from '../json/text';
import { placeFinder } from '../json/text-search';
import type { RunMatch } from './source';

const BEFORE = 40;
const AFTER = 120;
const MAX_HIT = 200;
/** JSON inside JSON inside JSON. */
const LEVELS = 3;

/** No path or formula is spelled so, whereas the `\t` of `C:\tmp` and the `\f` of `\frac` only look like escapes. */
const SURE_ESCAPE = /\\(?:["\\]|u[\da-fA-F]{4}|[nt](?![a-z]))/;

/** Neighbouring pieces of a payload as one line, without the escapes of the JSON that they lay in. */
function readable(pieces: string[]): string[] {
  for (let level = 0; level < LEVELS && SURE_ESCAPE.test(pieces.join('')); level++)
    pieces = pieces.map((piece) => unescapeAnywhere(piece));
  return pieces.map((piece) => piece.replace(/\s+/g, ' '));
}

/** Makes a search for the first place at which a text holds `query`, with the words around it. */
export function excerptFinder(query: string): (text: string) => RunMatch['excerpt'] | undefined {
  const placesIn = placeFinder(query, 1);
  return (text) => {
    const [place] = placesIn(text);
    if (!place) return undefined;
    const { from, to } = place;
    const end = Math.min(to, from + MAX_HIT);
    const [before, hit, after] = readable([
      text.slice(Math.max(0, from - BEFORE), from),
      text.slice(from, end),
      text.slice(end, end + AFTER),
    ]);
    return [(from > BEFORE ? '…' : '') + before!, hit!, after! + (text.length > end + AFTER ? '…' : '')];
  };
}

export const matchExcerpt = (text: string, query: string): RunMatch['excerpt'] | undefined => excerptFinder(query)(text);
