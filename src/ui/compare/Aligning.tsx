import { useQuery } from '@tanstack/react-query';
import { plural } from '../../trace/wording';
import { Empty } from '../kit/Empty';
import { useHost } from '../state/hooks';
import { withSide } from './sides';
import { pairQuery, type Sides } from './use-side';

const POLL_MS = 200;

/** Stands in for a comparison while it is worked out. Cancelling leads back to the choice of run B. */
export function Aligning({ sides }: { sides: Sides }) {
  const host = useHost();
  const { data: share = 0 } = useQuery({ ...pairQuery(host, sides, 'progress'), refetchInterval: POLL_MS, gcTime: 0 });
  function cancel() {
    void host.engine.askBoth(sides.a.ref, sides.b.ref, 'cancel');
    host.view.go(withSide(host.view.get(), 'b', ''));
  }
  return (
    <Empty title={`Aligning ${plural(sides.a.summary.spanCount + sides.b.summary.spanCount, 'span')}…`}>
      <progress aria-label="Spans read" value={share} className="mx-auto block w-48 accent-accent" />
      <button className="control mx-auto" onClick={cancel}>
        Cancel
      </button>
    </Empty>
  );
}
