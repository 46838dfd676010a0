import { useEffect, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import { firstMarkIn } from '../../kit/marks';
import { useHost, useRun } from '../../state/hooks';
import { useRemembered } from '../../state/memory';
import { useSelectedRow } from '../../state/selection';
import { questionQuery } from '../../state/session-query';
import { hasSorted, useMatches } from '../search/use-matches';

/** In the order in which they are tried. The first one has no name in the address. */
const SECTIONS = [undefined, 'attributes', 'events'];

/**
 * Opens the section of the Span tab that shows the search's match, once for each `subject`. The sections are tried on the page
 * itself, between two frames, so what is found is sure to be on show. One that the reader chose is tried first.
 */
export function useSectionOfMatch(panel: RefObject<Element | null>, spanKey: string, subject: string | undefined): void {
  const host = useHost();
  const { ref } = useRun();
  const isMatch = hasSorted(useMatches(), useSelectedRow());
  const [last, setLast] = useRemembered<{ subject?: string; opened?: string }>('section of match', {});
  useEffect(() => {
    if (!isMatch || subject === undefined || subject === last.subject) return;
    const { view, queries } = host;
    const current = view.get().get('section') ?? undefined;
    const isReaders = current !== last.opened;
    // A link shows the section that it names.
    if (isReaders && view.spanChoices() === 0) return setLast({ subject });
    let isWanted = true;
    const shows = (section: string | undefined) => {
      if (section !== (view.get().get('section') ?? undefined)) flushSync(() => view.set({ section }));
      return Boolean(firstMarkIn(panel.current!, 'match'));
    };
    async function open() {
      if (current === undefined && shows(current)) return setLast({ subject });
      await queries.prefetchQuery(questionQuery(host, ref, 'spanRecord', spanKey));
      if (!isWanted) return;
      // This render also gives the record to the section on show.
      flushSync(() => setLast({ subject, opened: last.opened }));
      if (isReaders && shows(current)) return;
      const found = SECTIONS.findIndex(shows);
      if (found < 0) shows(current);
      else setLast({ subject, opened: SECTIONS[found] });
    }
    void open();
    return () => void (isWanted = false);
  }, [host, ref, panel, spanKey, subject, isMatch, last, setLast]);
}
