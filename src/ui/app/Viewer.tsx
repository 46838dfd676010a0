import { QueryClientProvider } from '@tanstack/react-query';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { HostContext, useViewValue } from '../state/hooks';
import type { Host } from '../state/host';
import { sessionIdOf } from '../state/session-query';
import { DropTarget } from './DropTarget';
import { SessionPage } from './SessionPage';

const HomePage = deferred(() => import('../home/HomePage'));
const RunsPage = deferred(() => import('../runs/RunsPage'));

function Page() {
  const sessionId = useViewValue(sessionIdOf);
  const showsRuns = useViewValue((view) => view.get('page') === 'runs' || view.has('source'));
  return (
    <Guarded key={sessionId || String(showsRuns)} name="page">
      {sessionId ? <SessionPage sessionId={sessionId} /> : showsRuns ? <RunsPage /> : <HomePage />}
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
