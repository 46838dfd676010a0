import { useEffect, useLayoutEffect, useState, useSyncExternalStore, type RefObject } from 'react';
import { useHost, useRun, useView, useViewValue } from './hooks';
import { sessionIdOf } from './session-query';

/** State of the run on show that outlasts its panel, as when the reader visits another tab. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const { memory } = useHost();
  const { session, run } = useRun().ref;
  const key = `${session} ${run} ${name}`;
  const [value, setValue] = useState(() => (memory.has(key) ? (memory.get(key) as Value) : initial));
  useEffect(() => void memory.set(key, value), [memory, key, value]);
  return [value, setValue];
}

interface Scroll {
  top: number;
  /** Another selection has other things to show, so the position holds only for this one. */
  span: string | undefined;
}

/** Scrolls to `top`, and again as late content arrives, until it is reached or the reader takes over. Returns what stops it. */
function scrollOnceLoaded(element: HTMLElement, top: number, done: () => void): () => void {
  const observer = new MutationObserver(attempt);
  const listening = new AbortController();
  function stop() {
    observer.disconnect();
    listening.abort();
    done();
  }
  function attempt() {
    element.scrollTop = top;
    if (Math.abs(element.scrollTop - top) < 1) stop();
  }
  observer.observe(element, { childList: true, subtree: true });
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    element.addEventListener(type, stop, { passive: true, signal: listening.signal });
  attempt();
  return stop;
}

/** Puts a panel back where the reader left it, after Back or a visit to another tab. */
export function useScrollMemory(scroller: RefObject<HTMLElement | null>, name: string): void {
  const { view, memory } = useHost();
  const key = `${useViewValue(sessionIdOf)} ${useSyncExternalStore(view.subscribe, view.place)} ${name}`;
  const span = useView('span');
  useLayoutEffect(() => {
    const element = scroller.current!;
    const left = memory.get(key) as Scroll | undefined;
    const isReturn = left !== undefined && left.span === span;
    let isSettled = !isReturn;
    const save = () => isSettled && memory.set(key, { top: element.scrollTop, span } satisfies Scroll);
    const stop = isReturn ? scrollOnceLoaded(element, left.top, () => (isSettled = true)) : undefined;
    // Reading the position now would force a layout before the first rows are painted.
    const frame = requestAnimationFrame(save);
    element.addEventListener('scroll', save);
    return () => {
      stop?.();
      cancelAnimationFrame(frame);
      element.removeEventListener('scroll', save);
    };
  }, [scroller, memory, key, span]);
}
