import { useState } from 'react';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { useShortcuts } from '../kit/use-shortcuts';
import { useAnswer } from '../state/hooks';

const GraphView = deferred(() => import('./GraphView'));

function Drawing(props: { isFull: boolean; setFull: (isFull: boolean) => void }) {
  // Asked here, so that the worker lays the graph out while React Flow's code loads.
  const { data: graph } = useAnswer('graph');
  return <GraphView graph={graph} {...props} />;
}

export function Topology() {
  const [isFull, setFull] = useState(false);
  useShortcuts({ f: () => setFull(!isFull) });
  return (
    <section aria-label="Agent topology" className={isFull ? 'fixed inset-0 z-40 bg-page' : 'relative h-full'}>
      <h2 className="eyebrow pointer-events-none absolute top-3 left-4 z-10">Agent topology</h2>
      <Guarded name="graph">
        <Drawing isFull={isFull} setFull={setFull} />
      </Guarded>
    </section>
  );
}
