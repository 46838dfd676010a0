import type { AnyConnection } from '../../sources/connection';
import { duration } from '../../trace/wording';
import { FailureNote } from '../app/FailureNote';
import { Badge } from '../kit/Badge';
import { clock } from '../kit/clock';
import { RunFilters } from '../runs/RunFilters';
import { useRunPages, useSourceScope } from '../runs/use-source-runs';
import { useViewValue } from '../state/hooks';
import { filtersIn } from '../state/session-query';
import { Choices } from './Choices';

/** The runs of the store or of a backend, to choose one from. */
export function SourceChoices({ connection, choose }: { connection: AnyConnection; choose(id: string): void }) {
  const scope = useSourceScope(connection, filtersIn(new URLSearchParams(useViewValue(String))));
  const { runs, pages } = useRunPages(connection, scope.filters);
  const choices = runs.map((run) => ({
    id: run.id,
    title: run.name || run.id,
    detail: [run.service, clock(run.start ?? NaN), run.duration && duration(run.duration), run.id].filter(Boolean).join(' · '),
    aside: run.status === 'error' && <Badge tone="error">failed</Badge>,
  }));
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap gap-2">
        <RunFilters scope={scope} />
      </div>
      {pages.error && <FailureNote error={pages.error} retry={pages.refetch} />}
      {pages.isPending && (
        <p role="status" className="px-2 py-3 text-muted">
          Loading runs…
        </p>
      )}
      {pages.data && <Choices label="runs" choices={choices} choose={choose} hasNoFilter />}
      {pages.hasNextPage && (
        <button className="control" disabled={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
          Load more
        </button>
      )}
    </div>
  );
}
