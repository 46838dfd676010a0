import { useQuery } from '@tanstack/react-query';
import { deferred } from '../kit/deferred';
import { RunPage } from '../run/RunPage';
import { useHost, useView } from '../state/hooks';
import { chosenRun, sessionQuery } from '../state/session-query';
import { FailurePage } from './FailurePage';
import { OpeningPage } from './OpeningPage';

const FileRunsPage = deferred(() => import('../runs/FileRunsPage'));
const KeptPrices = deferred(() => import('../notes/KeptPrices'));

/** An open input: its run, or the list of its runs. */
export function SessionPage({ sessionId }: { sessionId: string }) {
  const host = useHost();
  const options = sessionQuery(host, sessionId);
  const { data } = useQuery(options);
  const asked = useView('run');
  if (!data) return <OpeningPage sessionId={sessionId} />;
  if (data.failure) {
    const canRetry = !sessionId.startsWith('local=');
    return (
      <FailurePage
        failure={data.failure}
        retry={canRetry ? () => void host.queries.resetQueries({ queryKey: options.queryKey }) : undefined}
      />
    );
  }
  const summary = chosenRun(data.overview, asked);
  return summary ? (
    <RunPage key={summary.id} sessionId={sessionId} summary={summary} overview={data.overview} />
  ) : (
    <>
      <FileRunsPage sessionId={sessionId} overview={data.overview} missing={asked} />
      <KeptPrices fallback={false} />
    </>
  );
}
