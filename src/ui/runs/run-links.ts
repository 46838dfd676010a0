import type { ListedRun } from '../../sources/source';
import { patched, type ViewPatch } from '../state/view-store';
import { filtersText } from './filters';
import type { Listing } from './listing';

/** Opens a run at its match, and takes the list's filters along for the way to the next run and the way back. */
export function runView(
  { viewOf, filters, list }: Pick<Listing, 'viewOf' | 'filters' | 'list'>,
  { id, match }: ListedRun,
): ViewPatch {
  const q = match && !match.isInNote ? filters.text : undefined;
  return { ...viewOf(id), span: match?.spanId, q, list };
}

/** Names a list in the page's memory. */
export const listKey = ({ place, filters }: Pick<Listing, 'place' | 'filters'>): string =>
  `list ${patched(new URLSearchParams(), place)} ${filtersText(filters)}`;
