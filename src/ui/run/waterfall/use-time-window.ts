import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import type { Micros } from '../../../trace/time';
import { useHost, useRun, useView } from '../../state/hooks';
import { useRemembered } from '../../state/memory';
import { useSelectedRow } from '../../state/selection';

const NARROWEST: Micros = 20;

function clamped(from: Micros, to: Micros, total: Micros): [Micros, Micros] {
  const width = Math.min(total, Math.max(NARROWEST, to - from));
  const start = Math.max(0, Math.min(total - width, from));
  return [start, start + width];
}

/** In the address the window is two times in milliseconds: `zoom=1200-4800`. */
function parse(text: string | null | undefined, total: Micros): [Micros, Micros] {
  const [from = NaN, to = NaN] = text?.split('-').map((milliseconds) => Number(milliseconds) * 1000) ?? [];
  return to > from ? clamped(from, to, total) : [0, total];
}

export function useTimeWindow() {
  const { view } = useHost();
  const total = useRun().snapshot.duration || 1;
  const [from, to] = parse(useView('zoom'), total);
  // Wheel events can come faster than renders, so each change starts from the store.
  const current = () => parse(view.get().get('zoom'), total);
  function show(start: Micros, end: Micros) {
    const window = clamped(start, end, total);
    view.set({ zoom: window[1] - window[0] < total ? window.map((micros) => Math.round(micros) / 1000).join('-') : undefined });
  }
  return {
    from,
    to,
    total,
    isZoomed: to - from < total,
    show,
    /** `anchor` is the share of the width that stays in place. */
    zoom(factor: number, anchor = 0.5) {
      const [start, end] = current();
      const pivot = start + (end - start) * anchor;
      show(pivot - (pivot - start) / factor, pivot + (end - pivot) / factor);
    },
    /** By a share of the width. */
    pan(share: number) {
      const [start, end] = current();
      show(start + (end - start) * share, end + (end - start) * share);
    },
  };
}

/** The stretch of the run that the waterfall shows, from the run's start. */
export type TimeWindow = ReturnType<typeof useTimeWindow>;

/** Pans to a newly chosen span that lies outside the window. A link, or Back, shows the window that it names. */
export function usePanToSelection({ from, to, show }: TimeWindow): void {
  const { view } = useHost();
  const { snapshot } = useRun();
  const selected = useSelectedRow();
  const choices = useSyncExternalStore(view.subscribe, view.spanChoices);
  const [followed, setFollowed] = useRemembered('panned', choices);
  const pan = useEffectEvent(() => {
    setFollowed(choices);
    const [start, end, width] = [snapshot.start[selected] ?? NaN, snapshot.end[selected] ?? NaN, to - from];
    if (!(end < from || start > to)) return;
    // A span that fits goes in the middle, and a longer one starts near the left.
    const margin = Math.max(width / 10, (width - (end - start)) / 2);
    show(start - margin, start - margin + width);
  });
  useEffect(() => void (choices !== followed && pan()), [choices, followed]);
}
