import { QueryClientProvider } from '@tanstack/react-query';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { HostContext, useView, useViewValue } from '../state/hooks';
import type { Host } from '../state/host';
import { sessionIdOf } from '../state/session-query';
import { DropTarget } from './DropTarget';
import { SessionPage } from './SessionPage';

const HomePage = deferred(() => import('./home/HomePage'));
const RunsPage = deferred(() => import('../runs/RunsPage'));
const ComparePage = deferred(() => import('../compare/ComparePage'));
const InsightsPage = deferred(() => import('../insights/InsightsPage'));
const KeptPrices = deferred(() => import('../notes/KeptPrices'));

function Page() {
  const sessionId = useViewValue(sessionIdOf);
  const showsRuns = useViewValue((view) => view.get('page') === 'runs' || view.has('source'));
  const page = useView('page');
  function chosenPage() {
    if (page === 'compare') return <ComparePage />;
    if (page === 'insights') return <InsightsPage />;
    if (sessionId) return <SessionPage sessionId={sessionId} />;
    return showsRuns ? <RunsPage /> : <HomePage />;
  }
  return (
    <Guarded key={`${page} ${sessionId || showsRuns}`} name="page">
      {chosenPage()}
      {/* A run's page asks for them after its first rows. */}
      {(page || !sessionId) && <KeptPrices fallback={false} />}
    </Guarded>
  );
}

/** The whole viewer. Whatever depends on where it lives comes from `host`. */
export function Viewer({ host }: { host: Host }) {
  return (
    <HostContext value={host}>
      <QueryClientProvider client={host.queries}>
        <DropTarget>
          <Page />
        </DropTarget>
      </QueryClientProvider>
    </HostContext>
  );
}
