import { useCallback, useSyncExternalStore, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useHost } from '../state/hooks';

const NARROW_BELOW = 800;

/** On a phone, or embedded in a narrow column, panels stack and the page scrolls. */
export function useIsNarrow(): boolean {
  const { portalRoot } = useHost();
  const subscribe = useCallback(
    (listener: () => void) => {
      const observer = new ResizeObserver(listener);
      observer.observe(portalRoot);
      return () => observer.disconnect();
    },
    [portalRoot],
  );
  return useSyncExternalStore(subscribe, () => portalRoot.offsetWidth < NARROW_BELOW);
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
