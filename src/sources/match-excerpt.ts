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

/** The first place at which `text` holds `query`, with the words around it. */
export function matchExcerpt(text: string, query: string): RunMatch['excerpt'] | undefined {
  const [place] = placeFinder(query, 1)(text);
  if (!place) return undefined;
  const { from, to } = place;
  const end = Math.min(to, from + MAX_HIT);
  return [
    (from > BEFORE ? '…' : '') + readable(text.slice(Math.max(0, from - BEFORE), from)),
    readable(text.slice(from, end)),
    readable(text.slice(end, end + AFTER)) + (text.length > end + AFTER ? '…' : ''),
  ];
}
