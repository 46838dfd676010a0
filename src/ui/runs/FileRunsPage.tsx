import { useEffect, useState } from 'react';
import type { Overview } from '../../session/session';
import { checkPeriod } from '../../sources/run-query';
import { plural } from '../../trace/wording';
import { FailureNote } from '../app/FailureNote';
import { TopBar } from '../app/TopBar';
import { useTitle } from '../kit/use-title';
import { Notices } from '../run/Notices';
import { useRunMatches } from '../run/search/use-run-matches';
import { useHost, useView, useViewValue } from '../state/hooks';
import { filtersIn } from '../state/session-query';
import { queryOf } from './filters';
import { inGroups, type Listing } from './listing';
import { listKey } from './run-links';
import { ListPage, RunList } from './RunList';
import { useFileRuns } from './use-file-runs';
import { lastOpenKey } from './row-memory';

const PAGE_SIZE = 100;

/** The listing's first pages: as many as the reader has asked for, and as far as the run that was last open. */
function usePages(listing: Listing): Listing {
  const { memory } = useHost();
  const [, redraw] = useState(0);
  const key = listKey(listing);
  const lastOpen = memory.get(lastOpenKey(key));
  const needed = Math.ceil((listing.runs.findIndex(({ id }) => id === lastOpen) + 1) / PAGE_SIZE) * PAGE_SIZE;
  const size = Math.max((memory.get(`${key} size`) as number | undefined) ?? PAGE_SIZE, needed);
  useEffect(() => void memory.set(`${key} size`, size), [memory, key, size]);
  if (listing.runs.length <= size) return listing;
  function loadMore() {
    memory.set(`${key} size`, size + PAGE_SIZE);
    redraw((count) => count + 1);
  }
  return { ...listing, ...inGroups(listing.runs.slice(0, size), queryOf(listing.filters), listing.plainCount), loadMore };
}

function periodFailure({ filters }: Listing) {
  try {
    return void checkPeriod(queryOf(filters));
  } catch (error) {
    return <FailureNote error={error} />;
  }
}

interface Props {
  sessionId: string;
  overview: Overview;
  /** The run that the address names, and the input lacks. */
  missing?: string;
}

/** The choice between the runs of one input. */
export default function FileRunsPage({ sessionId, overview, missing }: Props) {
  const { view } = useHost();
  const { runs, notices } = overview;
  const keys = new URLSearchParams(useViewValue(String));
  // A run's own search becomes the list's.
  const listing = useFileRuns(sessionId, overview, { text: keys.get('q') || undefined, ...filtersIn(keys) }, true);

  // A link that names only a span means the run that has it.
  const revision = runs.reduce((sum, run) => sum + run.revision, runs.length);
  const [holder, ...others] = useRunMatches(sessionId, useView('span'), revision)?.keys() ?? [];
  const named = others.length === 0 && !missing ? holder : undefined;
  useEffect(() => {
    if (named) view.set({ run: named });
  }, [view, named]);

  const title = plural(runs.length, 'run');
  useTitle(title);
  const files = new Set(runs.map(({ inputName }) => inputName));
  return (
    <>
      <TopBar trail={title} />
      <Notices notices={notices} />
      <ListPage>
        <div className="mb-3 flex flex-wrap items-baseline gap-x-4 px-3">
          <h1 className="text-lg font-semibold">Choose a run</h1>
          <p className="text-muted wrap-anywhere">
            {title} in {files.size === 1 ? runs[0]!.inputName : plural(files.size, 'file')}
          </p>
          {missing && (
            <p className="w-full text-warning wrap-anywhere">The address names run {missing}, which is not among them.</p>
          )}
        </div>
        <RunList
          listing={usePages(listing)}
          total={listing.runs.length}
          showsFile={files.size > 1}
          failure={periodFailure(listing)}
        />
      </ListPage>
    </>
  );
}
