import type { Virtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { firstMarkIn } from '../../kit/marks';
import { useHost, useRun, useView } from '../../state/hooks';
import { useRemembered } from '../../state/memory';
import { useSelect, useSpanChoice } from '../../state/selection';
import { questionQuery } from '../../state/session-query';
import { useOrigin } from '../origin/use-origin';

type List = Virtualizer<HTMLDivElement, Element>;

/** An entry that is held in view. With `offset`, it is held exactly that far above the top. */
interface Pin {
  key: string;
  offset?: number;
}

const SETTLED_MS = 400;
const FOLLOWS_WITHIN = 24;
const READER_EVENTS = ['wheel', 'pointerdown', 'keydown', 'touchmove'];

const spanOfEntry = (key: string): string => key.slice(0, key.lastIndexOf(' '));

function show(box: HTMLElement, list: List, shown: number, offset: number | undefined): void {
  const entry = box.querySelector(`[data-index="${shown}"]`);
  if (!entry || offset !== undefined) return void (box.scrollTop = (list.measurementsCache[shown]?.start ?? 0) + (offset ?? 0));
  const mark = firstMarkIn(entry, 'match') ?? firstMarkIn(entry, 'origin');
  const [whole, outer] = [entry.getBoundingClientRect(), box.getBoundingClientRect()];
  const inner = mark && whole.height > outer.height ? mark.getBoundingClientRect() : whole;
  if (inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1) return;
  const [toTop, toBottom] = [inner.top - outer.top, inner.bottom - outer.bottom];
  box.scrollTop += inner !== whole ? toTop - outer.height / 3 : toTop < 0 ? toTop : Math.min(toTop, toBottom);
}

/** Entries get their texts, and so their heights, one by one. So an entry is held in view until they are all there, or the reader takes over. */
function usePin(scroller: RefObject<HTMLElement | null>, list: List, positionOf: (key: string) => number, first?: Pin) {
  const [pin, setPin] = useState(first);
  const hold = useEffectEvent(() => {
    const shown = pin ? positionOf(pin.key) : -1;
    if (shown >= 0) show(scroller.current!, list, shown, pin!.offset);
  });
  useLayoutEffect(() => {
    if (!pin) return;
    const box = scroller.current!;
    let settling: ReturnType<typeof setTimeout>;
    function onChange(): void {
      hold();
      clearTimeout(settling);
      settling = setTimeout(() => box.querySelector('[aria-busy=true]') ?? stop(), SETTLED_MS);
    }
    const [changes, sizes, listening] = [new MutationObserver(onChange), new ResizeObserver(onChange), new AbortController()];
    function stop(): void {
      clearTimeout(settling);
      changes.disconnect();
      sizes.disconnect();
      listening.abort();
    }
    changes.observe(box, { childList: true, subtree: true, attributeFilter: ['style', 'aria-busy'] });
    sizes.observe(box);
    for (const type of READER_EVENTS)
      box.addEventListener(type, stop, { passive: true, capture: true, signal: listening.signal });
    onChange();
    return stop;
  }, [scroller, pin]);
  return setPin;
}

/** The entry that stands for the selected span, the search's match or a traced text's origin. It is brought into view. */
export function useCurrentEntry(scroller: RefObject<HTMLElement | null>, list: List, keys: string[], positions: number[]) {
  const host = useHost();
  const { ref } = useRun();
  const select = useSelect();
  const [choice, span, query] = [useSpanChoice(), useView('span'), useView('q')];
  const originSpan = [...useOrigin().parts].find(([, part]) => part === 'origin')?.[0];
  const subject = [choice, query, originSpan].join(' ');

  // A reader who comes back from another tab, and has chosen nothing new, is where they were.
  const [left] = useRemembered<{ subject?: string; pin?: Pin; current?: string }>('transcript place', {});
  const isReturn = left.subject === subject;
  const [current, setCurrent] = useState(isReturn ? left.current : undefined);
  const positionOf = (key: string) => positions.findIndex((at) => keys[at] === key);
  const setPin = usePin(scroller, list, positionOf, isReturn ? left.pin : undefined);
  const followed = useRef({ subject: isReturn ? subject : undefined, originSpan, isOwnChoice: false });
  const remember = useEffectEvent(() => {
    const top = list.scrollOffset ?? 0;
    const first = list.getVirtualItemForOffset(top);
    const pin = first && { key: String(first.key), offset: top - first.start };
    Object.assign(left, { subject: followed.current.subject, pin, current });
  });
  useLayoutEffect(() => () => remember(), []);

  const follow = useEffectEvent(async (signal: AbortSignal) => {
    const before = followed.current;
    followed.current = { subject, originSpan, isOwnChoice: false };
    if (before.subject === subject || before.isOwnChoice) return;
    const wanted = (originSpan !== before.originSpan && originSpan) || (choice ? span : originSpan);
    const key =
      wanted && (await host.queries.fetchQuery(questionQuery(host, ref, 'transcriptPlace', wanted, query)).catch(() => null));
    if (signal.aborted) return;
    setCurrent(key ?? undefined);
    setPin(key ? { key } : undefined);
  });
  useEffect(() => {
    const asking = new AbortController();
    void follow(asking.signal);
    return () => asking.abort();
  }, [subject]);

  // A reader who has the last entry of a growing run in view is taken along.
  const last = keys[positions.at(-1) ?? -1];
  const lastBefore = useRef({ keys, last });
  const onGrowth = useEffectEvent(() => {
    const before = lastBefore.current;
    lastBefore.current = { keys, last };
    if (before.keys === keys || before.last === last || last === undefined) return;
    const { end = Infinity } = list.measurementsCache[positionOf(before.last ?? '')] ?? {};
    const top = list.scrollOffset ?? 0;
    if (end - top <= scroller.current!.clientHeight + FOLLOWS_WITHIN && (top > 0 || current === undefined)) setPin({ key: last });
  });
  useLayoutEffect(() => onGrowth(), [keys, last]);

  const choose = useCallback(
    (key: string, scrolls = false) => {
      followed.current.isOwnChoice = true;
      setCurrent(key);
      setPin(scrolls ? { key } : undefined);
      select.span(spanOfEntry(key));
    },
    [select, setPin],
  );
  return { current, choose };
}
