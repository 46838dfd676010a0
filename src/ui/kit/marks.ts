import { createContext, use, useCallback, useLayoutEffect, type RefObject } from 'react';
import { placeFinder } from '../../json/text-search';
import { useView } from '../state/hooks';

/** The characters `[from, to)` of a text. The tone `match` is the search's own. */
export interface Mark {
  from: number;
  to: number;
  tone: 'match' | 'origin' | 'nearest' | 'unsourced';
}

export type FindMarks = (text: string) => readonly Mark[];

/**
 * Marks further stretches of all trace text below it, beside the search's. The function is given each whole text as the page
 * shows it, which for JSON is one value to a line, with escapes decoded. It should keep its identity between renders.
 */
export const MarksContext = createContext<FindMarks | undefined>(undefined);

/** How many matches are marked in one text. The first letters that a reader types match nearly everywhere, and must not hold up the next. */
const mostMatches = (query: string) => (query.length < 3 ? 30 : 5000);

/** Every text on the page is searched for the same query, whose pattern is made once. */
let latest: { query: string; find: ReturnType<typeof placeFinder> } | undefined;

function matchesIn(text: string, query: string): Mark[] {
  if (latest?.query !== query) latest = { query, find: placeFinder(query, mostMatches(query)) };
  return latest.find(text).map((place) => ({ ...place, tone: 'match' }));
}

/** Finds all that is to be marked in a text, in order. */
export function useFindMarks(): FindMarks {
  const query = useView('q');
  const further = use(MarksContext);
  return useCallback(
    (text) => [...(further?.(text) ?? []), ...(query ? matchesIn(text, query) : [])].sort((a, b) => a.from - b.from),
    [query, further],
  );
}

/** Whatever folds a text away asks this, and stays open if the text would show a mark. */
export function useHasMarks(): (text: string) => boolean {
  const findMarks = useFindMarks();
  return (text) => findMarks(text).length > 0;
}

/** The marks of `text.slice(from, to)`. */
export const marksWithin = (marks: readonly Mark[], from: number, to: number): Mark[] =>
  marks
    .filter((mark) => mark.to > from && mark.from < to)
    .map((mark) => ({ ...mark, from: Math.max(mark.from, from) - from, to: Math.min(mark.to, to) - from }));

/** Scrolls each box around `element` that hides it, or `part` of it. `scrollIntoView` would also move the page that embeds the viewer. */
export function bringIntoView(element: Element, part: Element | Range = element): void {
  for (let box: Element | null = element; box; box = box.parentElement) {
    if (box.scrollHeight <= box.clientHeight || !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
    const [inner, outer] = [part.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

export const firstMarkIn = (container: Element, tone?: Mark['tone']): Element | null =>
  container.querySelector(`mark[data-tone${tone ? `=${tone}` : ''}]`);

const READER_EVENTS = ['wheel', 'pointerdown', 'keydown'];

/**
 * Brings the first mark inside `container` into view whenever `subject` changes, unless that is `undefined`. Parts of a panel
 * arrive one by one, so the mark is kept in view until the reader does something there.
 */
export function useFirstMarkInView(container: RefObject<Element | null>, subject: string | undefined, tone?: Mark['tone']): void {
  useLayoutEffect(() => {
    const element = container.current;
    if (!element || subject === undefined) return;
    const show = () => {
      const mark = firstMarkIn(element, tone);
      if (mark) bringIntoView(mark);
    };
    const observer = new MutationObserver(show);
    const stop = () => observer.disconnect();
    observer.observe(element, { childList: true, subtree: true });
    for (const type of READER_EVENTS) element.addEventListener(type, stop, { passive: true });
    show();
    return () => {
      stop();
      for (const type of READER_EVENTS) element.removeEventListener(type, stop);
    };
  }, [container, subject, tone]);
}
