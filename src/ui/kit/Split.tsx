import { useEffect, useState, type ReactNode } from 'react';
import { useHost } from '../state/hooks';

const NARROW_BELOW = 800;

/** On a phone, or embedded in a narrow column, panels stack and the page scrolls. */
export function useIsNarrow(): boolean {
  const { portalRoot } = useHost();
  // Read once and then observed: reading it in every render would force a layout each time.
  const [isNarrow, setNarrow] = useState(() => portalRoot.offsetWidth < NARROW_BELOW);
  useEffect(() => {
    const observer = new ResizeObserver(() => setNarrow(portalRoot.offsetWidth < NARROW_BELOW));
    observer.observe(portalRoot);
    return () => observer.disconnect();
  }, [portalRoot]);
  return isNarrow;
}

interface Props {
  orientation: 'horizontal' | 'vertical';
  /** Without it, the second panel takes the room. */
  first: ReactNode;
  second: ReactNode;
  /** The first panel's share, in per cent. */
  share: number;
  /** In pixels, for each panel. */
  minSize: number;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4, Home: -100, End: 100 };

/** Two panels with a border that can be dragged, or moved with the arrow keys. A plain grid, so the first paint measures nothing. */
export function Split({ orientation, first, second, share: initialShare, minSize }: Props) {
  const [chosenShare, setShare] = useState<number>();
  const share = chosenShare ?? initialShare;
  const isRow = orientation === 'horizontal';

  /** `to` gives the new share from the start and the length of the room that the panels have. */
  function move(border: HTMLElement, to: (start: number, length: number) => number) {
    const room = border.parentElement!.getBoundingClientRect();
    const [start, length] = isRow ? [room.left, room.width] : [room.top, room.height];
    const least = Math.min(50, (100 * minSize) / length);
    setShare(Math.max(least, Math.min(100 - least, to(start, length))));
  }

  const track = (size: number) => `minmax(min(${minSize}px, 45%), ${size}fr)`;
  const tracks = first ? `${track(share)} 1px ${track(100 - share)}` : 'minmax(0, 1fr)';
  return (
    <div className="grid h-full" style={{ gridTemplate: isRow ? `minmax(0, 1fr) / ${tracks}` : `${tracks} / minmax(0, 1fr)` }}>
      {first && (
        <>
          <div className="overflow-hidden">{first}</div>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- a separator that takes the focus is a widget */}
          <div
            role="separator"
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
            tabIndex={0}
            aria-label="Resize panels"
            aria-orientation={isRow ? 'vertical' : 'horizontal'}
            aria-valuenow={Math.round(share)}
            className={`relative z-10 touch-none bg-line select-none after:absolute hover:bg-accent ${isRow ? 'cursor-col-resize after:inset-y-0 after:-inset-x-1' : 'cursor-row-resize after:inset-x-0 after:-inset-y-1'}`}
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
              if (currentTarget.hasPointerCapture(pointerId))
                move(currentTarget, (start, length) => (100 * ((isRow ? clientX : clientY) - start)) / length);
            }}
            onKeyDown={(event) => {
              if (!Object.hasOwn(KEY_STEPS, event.key)) return;
              event.preventDefault();
              move(event.currentTarget, () => share + KEY_STEPS[event.key]!);
            }}
            onDoubleClick={() => setShare(undefined)}
          />
        </>
      )}
      <div className="overflow-hidden">{second}</div>
    </div>
  );
}
