import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { AnyConnection } from '../../sources/connection';
import { ALL_FILES } from '../../sources/served-files';
import { FailureNote } from '../app/FailureNote';
import { FailurePage } from '../app/FailurePage';
import { useServedFiles } from '../app/home/ServedFiles';
import { OpeningPage } from '../app/OpeningPage';
import { TopBar } from '../app/TopBar';
import { Empty } from '../kit/Empty';
import { ViewLink } from '../kit/links';
import { useTitle } from '../kit/use-title';
import { Notices } from '../run/Notices';
import { RunFilters } from '../runs/RunFilters';
import { sourceQueryOf, useSourceScope } from '../runs/use-source-runs';
import { catalogQuery, sourceName } from '../state/catalog-query';
import { useHost, useView, useViewValue } from '../state/hooks';
import { filtersIn, inputOf, sessionIdOf, sessionQuery } from '../state/session-query';
import { SurveyView } from './SurveyView';

/** A backend takes a request for each run, and the store gives them in bulk. */
const READING = { store: { limit: 5000, freshMs: 0 }, backend: { limit: 200, freshMs: 120_000 } };
const MAX_LIMIT = 50_000;

function Frame({ source, children }: { source?: string; children: ReactNode }) {
  const host = useHost();
  const { data: catalog } = useQuery(catalogQuery(host));
  const files = useServedFiles();
  const isOpen = useViewValue(sessionIdOf) !== '';
  return (
    <>
      <TopBar trail="insights" />
      <main className="flex min-h-0 flex-1 flex-col">
        <div className="flex flex-wrap items-center gap-x-5 gap-y-2 px-5 pt-4 pb-2">
          <h1 className="text-lg font-semibold">Insights</h1>
          <nav aria-label="Sources" className="flex flex-wrap gap-1">
            {(isOpen || files.length > 0) && (
              <ViewLink
                to={{ page: 'insights', ...(isOpen ? inputOf(host.view.get()) : { files: ALL_FILES }) }}
                aria-current={isOpen ? 'page' : undefined}
                className="place"
              >
                Open files
              </ViewLink>
            )}
            {catalog?.all.map((each) => (
              <ViewLink
                key={each.id}
                to={{ page: 'insights', source: each.id }}
                aria-current={each.id === source ? 'page' : undefined}
                className="place"
              >
                {sourceName(each)}
              </ViewLink>
            ))}
          </nav>
        </div>
        {children}
      </main>
    </>
  );
}

function OfFiles({ sessionId }: { sessionId: string }) {
  const host = useHost();
  const { data } = useQuery(sessionQuery(host, sessionId));
  if (!data) return <OpeningPage sessionId={sessionId} />;
  if (data.failure) return <FailurePage failure={data.failure} />;
  const input = inputOf(host.view.get());
  // Files that are still being read or written are summed again as they grow.
  const revisions = data.overview.runs.reduce((sum, { revision }) => sum + revision, 0);
  return (
    <Frame>
      <Notices notices={data.overview.notices} />
      <SurveyView
        name={`${sessionId} ${revisions}`}
        freshMs={0}
        input={() => ({ session: sessionId })}
        viewOf={(run) => ({ ...input, run })}
      />
    </Frame>
  );
}

function OfSource({ connection }: { connection: AnyConnection }) {
  const { view } = useHost();
  // Insights are always over the newest runs.
  const scope = useSourceScope(connection, { ...filtersIn(new URLSearchParams(useViewValue(String))), sort: undefined });
  const { filters } = scope;
  const reading = READING[connection.type === 'store' ? 'store' : 'backend'];
  const asked = Math.floor(Number(useView('limit')));
  const limit = asked > 0 ? Math.min(asked, MAX_LIMIT) : reading.limit;
  const name = JSON.stringify([connection.id, filters, limit]);
  return (
    <>
      <div className="flex max-w-7xl flex-wrap gap-2 px-5 pb-2">
        <RunFilters scope={scope} />
      </div>
      <SurveyView
        key={name}
        name={name}
        freshMs={reading.freshMs}
        input={() => ({ connection, query: sourceQueryOf(connection, filters), limit })}
        viewOf={(id) => ({ source: connection.id, id })}
        readMore={limit < MAX_LIMIT ? () => view.set({ limit: String(limit * 5) }) : undefined}
      />
    </>
  );
}

function OfSources() {
  const { data: catalog, error, refetch } = useQuery(catalogQuery(useHost()));
  const asked = useView('source');
  const connection = asked ? catalog?.all.find(({ id }) => id === asked) : catalog?.all[0];
  return (
    <Frame source={connection?.id}>
      {error && <FailureNote error={error} retry={refetch} />}
      {connection && <OfSource key={connection.id} connection={connection} />}
      {catalog && !connection && (
        <Empty title={asked ? `No source is named “${asked}”` : 'There are no runs to sum up'}>
          Open several trace files together, or add a source under Runs.
        </Empty>
      )}
    </Frame>
  );
}

export default function InsightsPage() {
  const sessionId = useViewValue(sessionIdOf);
  useTitle('Insights');
  return sessionId ? <OfFiles key={sessionId} sessionId={sessionId} /> : <OfSources />;
}
