import { useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { STORE_ID, STORE_RUNS_PATH } from '../../../sources/connection';
import { ViewLink } from '../../kit/links';
import { useHost, useRun } from '../../state/hooks';
import { inputOf, listFiltersIn, sessionQuery } from '../../state/session-query';
import type { ViewPatch } from '../../state/view-store';

/** The list of the run's own source. A backend cannot search payloads, so its runs are read. */
function listOf(view: URLSearchParams, runCount: number): ViewPatch | undefined {
  const source = view.get('url')?.startsWith(STORE_RUNS_PATH) ? STORE_ID : view.get('source');
  if (source === STORE_ID) return { source };
  if (!source) return runCount > 1 ? inputOf(view) : undefined;
  const { service, since = '7d', after, before } = listFiltersIn(view);
  return { source, inFull: '1', service, since, after, before };
}

/** Asks whether this has happened before. */
export function FindInOtherRuns({ text }: { text: string }) {
  const host = useHost();
  const { data } = useQuery(sessionQuery(host, useRun().ref.session));
  const list = listOf(host.view.get(), data?.overview?.runs.length ?? 0);
  return (
    list && (
      <ViewLink to={{ ...list, text }} className="control">
        <Search aria-hidden className="size-3.5 text-muted" />
        Find in other runs
      </ViewLink>
    )
  );
}
