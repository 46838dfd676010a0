import { useQuery } from '@tanstack/react-query';
import { STORE_ID } from '../../../sources/connection';
import { listUnfolding, storeSource } from '../../../sources/store';
import { FailureNote } from '../FailureNote';
import { Section } from '../../kit/Fields';
import { ViewLink } from '../../kit/links';
import { inGroups, storedConversation } from '../../runs/listing';
import type { RowSettings } from '../../runs/RunRow';
import { RunTable } from '../../runs/RunTable';
import { SendSpans } from '../../runs/SendSpans';
import { sourceKey, useStoreChanges } from '../../runs/use-store-changes';
import { catalogQuery } from '../../state/catalog-query';
import { useHost } from '../../state/hooks';

const SHOWN = 5;
const ROWS: RowSettings = { viewOf: ({ id }) => ({ source: STORE_ID, id }), isWhole: true };

/** The newest runs in the store, as they arrive, and the way to each backend's. */
export function LatestRuns() {
  const host = useHost();
  const { data, error, refetch } = useQuery({
    queryKey: [...sourceKey(STORE_ID), 'latest'],
    queryFn: ({ signal }) => listUnfolding(storeSource(host.base), { limit: SHOWN }, signal),
    enabled: host.hasServer,
  });
  const { data: catalog } = useQuery(catalogQuery(host));
  useStoreChanges(data !== undefined);
  const links = (
    <span className="flex flex-wrap justify-end gap-x-4">
      {catalog?.sources.map(({ id }) => (
        <ViewLink key={id} to={{ source: id }} className="link">
          Runs in {id}
        </ViewLink>
      ))}
      {data?.runs[0] && (
        <ViewLink to={{ source: STORE_ID }} className="link">
          All received runs
        </ViewLink>
      )}
    </span>
  );
  if (!data && !error && !catalog?.sources[0]) return null;
  return (
    <Section title="Latest runs" aside={links}>
      {error && !data && <FailureNote error={error} retry={refetch} />}
      {data &&
        (data.runs.length > 0 ? (
          <RunTable groups={inGroups(data.runs, {}).groups} settings={ROWS} conversationView={storedConversation} />
        ) : (
          <SendSpans />
        ))}
    </Section>
  );
}
