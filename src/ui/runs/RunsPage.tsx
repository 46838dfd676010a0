import { useQuery } from '@tanstack/react-query';
import { Settings2 } from 'lucide-react';
import { useState } from 'react';
import type { AnyConnection } from '../../sources/connection';
import { FailureNote } from '../app/FailureNote';
import { TopBar } from '../app/TopBar';
import { Empty } from '../kit/Empty';
import { ViewLink } from '../kit/links';
import { useTitle } from '../kit/use-title';
import { catalogQuery, sourceName, type PageCatalog } from '../state/catalog-query';
import { useHost, useView } from '../state/hooks';
import { AddSourceForm } from './AddSourceForm';
import { ListPage } from './RunList';
import { SourceRuns } from './SourceRuns';
import { SourcesDialog } from './SourcesDialog';

/** For a source that has no list. */
function OpenById({ source }: { source: string }) {
  const { view } = useHost();
  return (
    <Empty title="This source has no list of runs">
      <form className="flex gap-2" action={(form) => view.go({ source, id: (form.get('id') as string).trim() })}>
        <input name="id" required aria-label="Run id" placeholder="Run id" className="control min-w-0 flex-1" />
        <button className="control">Open</button>
      </form>
    </Empty>
  );
}

const Runs = ({ connection }: { connection: AnyConnection }) =>
  connection.type === 'generic' && !connection.list ? (
    <OpenById source={connection.id} />
  ) : (
    <SourceRuns connection={connection} />
  );

function Sources({ catalog }: { catalog: PageCatalog }) {
  const asked = useView('source');
  const [showsDialog, setShowsDialog] = useState(false);
  const connection = asked ? catalog.all.find(({ id }) => id === asked) : catalog.all[0];
  if (catalog.all.length === 0) {
    return (
      <div className="mx-auto max-w-2xl space-y-4 px-3 pt-8">
        <h1 className="text-lg font-semibold">Where do you keep your traces?</h1>
        <AddSourceForm catalog={catalog} />
      </div>
    );
  }
  return (
    <>
      <div className="mb-3 flex flex-wrap items-center gap-x-5 gap-y-2 px-3">
        <h1 className="text-lg font-semibold">Runs</h1>
        <nav aria-label="Sources" className="flex flex-wrap gap-1 max-sm:order-last max-sm:w-full">
          {catalog.all.map((each) => (
            <ViewLink
              key={each.id}
              to={{ source: each.id }}
              title={each.type === 'store' ? 'The runs that this server has received' : each.url}
              aria-current={each === connection ? 'page' : undefined}
              className="place"
            >
              {sourceName(each)}
            </ViewLink>
          ))}
        </nav>
        <button className="control ml-auto" onClick={() => setShowsDialog(true)}>
          <Settings2 aria-hidden className="size-3.5" /> Sources
        </button>
      </div>
      {connection ? (
        <Runs key={connection.id} connection={connection} />
      ) : (
        <Empty title={`No source is named “${asked}”`}>Choose another, or add it under Sources.</Empty>
      )}
      {showsDialog && <SourcesDialog catalog={catalog} close={() => setShowsDialog(false)} />}
    </>
  );
}

/** The runs that the store and the backends hold. */
export default function RunsPage() {
  const { data: catalog, error, refetch } = useQuery(catalogQuery(useHost()));
  useTitle('Runs');
  return (
    <>
      <TopBar trail="runs" />
      <ListPage>{catalog ? <Sources catalog={catalog} /> : error && <FailureNote error={error} retry={refetch} />}</ListPage>
    </>
  );
}
