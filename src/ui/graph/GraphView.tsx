import { Background, getViewportForBounds, type Viewport } from '@xyflow/react';
import { Maximize2, Minimize2, Minus, Plus, Scan } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import type { RunScene } from '../../graph/graph';
import { IconButton } from '../kit/controls';
import { useReportDrawn } from './graph-drawn';
import { SceneFlow, useSize } from './SceneFlow';
import { useLiveScene } from './use-live-scene';

const [MIN_ZOOM, MAX_ZOOM] = [0.02, 4];
const ZOOM_STEP = 1.4;
const PADDING = { left: '16px', right: '48px', top: '42px', bottom: '20px' } as const;

interface Props {
  graph: RunScene | undefined;
  isFull: boolean;
  setFull(isFull: boolean): void;
}

/** A run's graph, which the reader can move and zoom. */
export default function GraphView({ graph, isFull, setFull }: Props) {
  const scene = useLiveScene(graph);
  const [element, size] = useSize();
  // The graph stays fitted to its panel until the reader moves it.
  const [moved, setMoved] = useState<{ viewport: Viewport; isFull: boolean }>();
  const bounds = scene?.bounds;
  const fitted = useMemo(
    () => bounds && size && getViewportForBounds(bounds, size.width, size.height, MIN_ZOOM, isFull ? 1.8 : 1.1, PADDING),
    [bounds, size, isFull],
  );
  const viewport = moved?.isFull === isFull ? moved.viewport : fitted;

  const [isShown, reportDrawn] = [viewport !== undefined, useReportDrawn()];
  useEffect(() => void (isShown && reportDrawn()), [isShown, reportDrawn]);

  useEffect(() => {
    if (!isFull) return;
    const leave = (event: KeyboardEvent) => event.key === 'Escape' && (event.preventDefault(), setFull(false));
    addEventListener('keydown', leave, true);
    return () => removeEventListener('keydown', leave, true);
  }, [isFull, setFull]);

  function zoomBy(factor: number) {
    if (!viewport || !size) return;
    const zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, viewport.zoom * factor));
    const about = (centre: number, offset: number) => centre - ((centre - offset) * zoom) / viewport.zoom;
    setMoved({ viewport: { x: about(size.width / 2, viewport.x), y: about(size.height / 2, viewport.y), zoom }, isFull });
  }

  const notes = graph && [
    graph.notes.agents,
    graph.notes.edges && `${graph.notes.edges} Select an agent to list all of its own.`,
    graph.notes.dashes,
    graph.edgeCount === 0 && 'The trace shows no hand-off between these agents.',
  ];
  return (
    <div ref={element} className="size-full" aria-busy={!graph}>
      {scene && viewport && (
        <SceneFlow
          scene={scene}
          viewport={viewport}
          // React Flow also reports a move when it is given a new viewport, with a stand-in for the event.
          onMove={(event, next) => event instanceof Event && setMoved({ viewport: next, isFull })}
          minZoom={MIN_ZOOM}
          maxZoom={MAX_ZOOM}
        >
          <Background gap={18} color="var(--color-line-strong)" bgColor="var(--color-page)" />
        </SceneFlow>
      )}
      <div className="absolute top-2 right-3 flex flex-col gap-1">
        <IconButton
          icon={isFull ? Minimize2 : Maximize2}
          label={isFull ? 'Leave full screen' : 'Full screen'}
          onClick={() => setFull(!isFull)}
        />
        <IconButton icon={Scan} label="Fit graph" onClick={() => setMoved(undefined)} />
        <IconButton icon={Plus} label="Zoom graph in" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon={Minus} label="Zoom graph out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
      </div>
      <p className="pointer-events-none absolute bottom-1 left-4 max-w-[90%] truncate text-xs text-muted">
        {notes?.filter(Boolean).join(' ')}
      </p>
    </div>
  );
}
