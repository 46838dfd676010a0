import { unescapeAnywhere } from '../json/text';
import { placeFinder } from '../json/text-search';
import type { RunMatch } from './source';

const BEFORE = 40;
const AFTER = 120;
const MAX_HIT = 200;
/** JSON inside JSON inside JSON. */
const LEVELS = 3;

/** A piece of a payload as one line, without the escapes of the JSON that it lay in. */
function readable(piece: string): string {
  for (let level = 0; level < LEVELS; level++) piece = unescapeAnywhere(piece);
  return piece.replace(/\s+/g, ' ');
}

/** Makes a search for the first place at which a text holds `query`, with the words around it. */
export function excerptFinder(query: string): (text: string) => RunMatch['excerpt'] | undefined {
  const placesIn = placeFinder(query, 1);
  return (text) => {
    const [place] = placesIn(text);
    if (!place) return undefined;
    const { from, to } = place;
    const end = Math.min(to, from + MAX_HIT);
    return [
      (from > BEFORE ? '…' : '') + readable(text.slice(Math.max(0, from - BEFORE), from)),
      readable(text.slice(from, end)),
      readable(text.slice(end, end + AFTER)) + (text.length > end + AFTER ? '…' : ''),
    ];
  };
}

export const matchExcerpt = (text: string, query: string): RunMatch['excerpt'] | undefined => excerptFinder(query)(text);
