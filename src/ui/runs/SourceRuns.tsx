import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { ADAPTERS } from '../../sources/backends/adapters';
import type { AnyConnection, Connection } from '../../sources/connection';
import type { ListedRun } from '../../sources/source';
import { plural } from '../../trace/wording';
import { FailureNote } from '../app/FailureNote';
import { clock } from '../kit/clock';
import { IconButton } from '../kit/controls';
import { useHost, useViewValue } from '../state/hooks';
import { filtersIn } from '../state/session-query';
import { DeleteRunDialog } from './DeleteRunDialog';
import { conditionsIn } from './filters';
import type { Listing } from './listing';
import { RunList } from './RunList';
import { SendSpans } from './SendSpans';
import { LISTED_SORTS, useSourceRuns } from './use-source-runs';
import { sourceKey, useStoreChanges } from './use-store-changes';

/** Says how far a backend's list reaches, and offers to read its runs for the rest. */
function Reach({
  backend,
  listing: { filters, loadMore },
  loaded,
}: {
  backend: Connection;
  listing: Listing;
  loaded: ListedRun[];
}) {
  const { view } = useHost();
  const { inFull, verdict, hasNotes, sort = '-start' } = filters;
  const failed = loaded.filter(({ problem }) => problem);
  const title = backend.type === 'generic' ? 'This source' : ADAPTERS[backend.type].title;
  const runs = `the ${plural(loaded.length, 'run')} loaded so far`;
  return (
    <p className="wrap-anywhere">
      {inFull
        ? `Each run is read from ${title}. ${loadMore ? `The search, the filters and the order cover only ${runs}. ` : ''}`
        : `${title} lists runs without their answers and payloads. `}
      {!inFull && loadMore && (verdict || hasNotes || sort !== '-start') && `The order, verdicts and notes cover only ${runs}. `}
      {failed[0] && (
        <span className="text-warning">
          {plural(failed.length, 'run')} could not be read. {failed[0].problem}{' '}
        </span>
      )}
      <button className="link" onClick={() => view.set({ inFull: inFull ? undefined : '1' })}>
        {inFull ? 'Stop reading runs' : 'Read each run'}
      </button>
    </p>
  );
}

/** The runs of the store or of a backend. */
export function SourceRuns({ connection }: { connection: AnyConnection }) {
  const { queries } = useHost();
  const backend = connection.type === 'store' ? undefined : connection;
  const chosen = filtersIn(new URLSearchParams(useViewValue(String)));
  const [doomed, setDoomed] = useState<ListedRun>();
  useStoreChanges(!backend);
  const { listing, pages, loaded } = useSourceRuns(connection, chosen);

  function refresh() {
    void queries.resetQueries({ queryKey: [...sourceKey(connection.id), connection.url, 'read'] });
    return queries.invalidateQueries({ queryKey: sourceKey(connection.id) });
  }
  const loadedAt = clock(pages.dataUpdatedAt * 1000);
  const failure = pages.error && !pages.isFetchNextPageError && (
    <>
      <FailureNote error={pages.error} retry={refresh} />
      {loaded.length > 0 && <p className="mt-2 text-warning">The runs below are from {loadedAt}, and may be out of date.</p>}
    </>
  );
  return (
    <>
      <RunList
        listing={{ ...listing, isLoading: listing.isLoading || (backend !== undefined && pages.isRefetching) }}
        sorts={listing.facets || !backend ? undefined : LISTED_SORTS}
        remove={backend ? undefined : setDoomed}
        actions={backend && <IconButton icon={RefreshCw} label="Refresh" disabled={pages.isFetching} onClick={refresh} />}
        note={backend && pages.data && <Reach backend={backend} listing={listing} loaded={loaded} />}
        failure={failure}
        empty={
          !backend &&
          conditionsIn(chosen).length === 0 && (
            <div className="px-3">
              <SendSpans />
            </div>
          )
        }
      />
      {pages.isFetchNextPageError && (
        <div className="mt-3 px-3">
          <FailureNote error={pages.error} retry={pages.fetchNextPage} />
        </div>
      )}
      {doomed && <DeleteRunDialog run={doomed} close={() => setDoomed(undefined)} />}
    </>
  );
}
