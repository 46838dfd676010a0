import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useRef, useState, type KeyboardEvent } from 'react';
import type { TranscriptIndex } from '../../../api/transcript-window';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useSelect } from '../../state/selection';
import { EntryRow } from './EntryRow';
import { useCurrentEntry } from './use-current-entry';

const [LINE_HEIGHT, LINE_LENGTH, MOST_LINES] = [19, 90, 60];

/** `positions` are those of the index that are shown. Only the entries in view are asked for. */
export function EntryList({ index, positions }: { index: TranscriptIndex; positions: number[] }) {
  const { keys, kinds, agents, depths, lengths } = index;
  const select = useSelect();
  const scroller = useRef<HTMLDivElement>(null);
  const [firstIndex] = useState(index);
  const heightOf = (at: number) => 10 + LINE_HEIGHT * Math.min(MOST_LINES, Math.ceil((lengths[at]! + 1) / LINE_LENGTH));
  const virtualiser = useVirtualizer({
    count: positions.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((shown: number) => keys[positions[shown]!]!, [keys, positions]),
    estimateSize: (shown) => heightOf(positions[shown]!),
    overscan: 8,
    paddingEnd: 12,
    // This keeps the first entry in view in its place when a growing run adds others above it.
    anchorTo: index === firstIndex ? 'start' : 'end',
  });
  const { current, choose } = useCurrentEntry(scroller, virtualiser, keys, positions);

  const shownAt = positions.findIndex((at) => keys[at] === current);
  function goTo(from: number, direction: 1 | -1): void {
    const at = positions[kinds[positions[from]!] === 'branch' ? from + direction : from];
    if (at !== undefined) choose(keys[at]!, true);
  }
  const down = () => goTo(shownAt < 0 ? (virtualiser.range?.startIndex ?? 0) : shownAt + 1, 1);
  const up = () => goTo(shownAt < 0 ? (virtualiser.range?.startIndex ?? 0) : shownAt - 1, -1);
  const arrows = { ArrowDown: down, ArrowUp: up };
  useShortcuts({ j: down, k: up, Escape: select.nothing }, arrows);
  function onKeyDown(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = { ...arrows, Home: () => goTo(0, 1), End: () => goTo(positions.length - 1, -1) };
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    // The focus must not stay on a control that is about to scroll away and be removed.
    scroller.current!.focus({ preventScroll: true });
    actions[event.key]!();
  }

  const speakerOf = (at: number | undefined) =>
    at === undefined || ['user', 'history', 'branch'].includes(kinds[at]!) ? NaN : agents[at]! + depths[at]! * 1e6;
  // Outside any agent, each model call and each step speaks under its own name.
  const goesOn = (at: number, above: number | undefined) =>
    speakerOf(at) === speakerOf(above) &&
    kinds[at] !== 'handoff' &&
    (agents[at]! >= 0 || kinds[at] === 'tool' || kinds[at] === 'return');
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Its entries hold controls, so it is no listbox.
    <div
      ref={scroller}
      role="group"
      aria-label="Entries"
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, and takes the arrow keys.
      tabIndex={0}
      className="min-h-0 flex-1 overflow-x-hidden overflow-y-auto [overflow-anchor:none]"
      onKeyDown={onKeyDown}
    >
      <ol className="relative" style={{ height: virtualiser.getTotalSize() }}>
        {virtualiser.getVirtualItems().map(({ key, index: shown, start, size }) => {
          const at = positions[shown]!;
          return (
            <li
              key={key}
              ref={virtualiser.measureElement}
              data-index={shown}
              aria-posinset={shown + 1}
              aria-setsize={positions.length}
              className="absolute inset-x-0"
              style={{ top: start }}
            >
              <EntryRow
                entryKey={keys[at]!}
                agent={agents[at]!}
                goesOn={goesOn(at, positions[shown - 1])}
                isFarBelow={[1, 2, 3].every((up) => shown > up && goesOn(positions[shown - up]!, positions[shown - up - 1]))}
                isCurrent={keys[at] === current}
                height={size}
                choose={choose}
              />
            </li>
          );
        })}
      </ol>
    </div>
  );
}
