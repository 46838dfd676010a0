import { useSyncExternalStore, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';

const NARROW = '(max-width: 799px)';

function subscribe(listener: () => void) {
  const media = matchMedia(NARROW);
  media.addEventListener('change', listener);
  return () => media.removeEventListener('change', listener);
}

/** On a phone, panels stack and the page scrolls. */
export const useIsNarrow = (): boolean => useSyncExternalStore(subscribe, () => matchMedia(NARROW).matches);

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

/** Two panels with a border that can be dragged, or moved with the arrow keys. */
export function Split({ orientation, first, second, share, minSize }: Props) {
  return (
    <Group orientation={orientation} className="h-full">
      {first && (
        <>
          <Panel defaultSize={`${share}%`} minSize={minSize}>
            {first}
          </Panel>
          <Separator
            aria-label="Resize panels"
            className={`bg-line hover:bg-accent ${orientation === 'horizontal' ? 'w-px' : 'h-px'}`}
          />
        </>
      )}
      <Panel defaultSize={first ? `${100 - share}%` : '100%'} minSize={minSize}>
        {second}
      </Panel>
    </Group>
  );
}
