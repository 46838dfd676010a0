import type { Host } from '../state/host';
import { sessionIdOf, sessionQuery, type SessionState } from '../state/session-query';
import { patched, type ViewPatch } from '../state/view-store';

export type SideName = 'a' | 'b';

/** In the address, a side is the query that would open its run alone. Its `span`, if any, narrows it to that span. */
export const sideText = (view: ViewPatch): string =>
  patched(new URLSearchParams(), view).toString().replaceAll('%2F', '/').replaceAll('%3A', ':');

/** The comparison with this side replaced. What was chosen inside the old one no longer applies. */
export const withSide = (view: URLSearchParams, name: SideName, side: string): ViewPatch => ({
  page: 'compare',
  a: view.get('a') ?? undefined,
  b: view.get('b') ?? undefined,
  [name]: side,
});

/** Where opening an input leads. During a comparison it fills the side that is being chosen, else the second. */
export function viewOpening(host: Host, input: ViewPatch): ViewPatch {
  const view = host.view.get();
  if (view.get('page') !== 'compare') return input;
  const first = sessionIdOf(new URLSearchParams(view.get('a') ?? ''));
  const isFirstFree = !first || host.queries.getQueryData<SessionState>(sessionQuery(host, first).queryKey)?.failure;
  return withSide(view, isFirstFree ? 'a' : 'b', sideText(input));
}
