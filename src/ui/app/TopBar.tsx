import type { ReactNode } from 'react';
import { ViewLink } from '../kit/links';
import { useHome, useView, useViewValue } from '../state/hooks';
import { filtersIn, inputOf, listFiltersIn, sessionIdOf } from '../state/session-query';

/** Leads to the insights over what the reader is looking at: the open files, or a source with its filters. */
function InsightsLink() {
  const view = new URLSearchParams(useViewValue(String));
  if (useHome() !== 'app') return null;
  const isOfFiles = sessionIdOf(view) && !view.has('id');
  const filters = view.has('id') ? listFiltersIn(view) : filtersIn(view);
  const over = isOfFiles ? inputOf(view) : { source: view.get('source') ?? undefined, ...filters };
  return (
    <ViewLink to={{ page: 'insights', ...over }} className="control">
      Insights
    </ViewLink>
  );
}

interface Props {
  /** Where the reader is, after the product's name. */
  trail?: ReactNode;
  centre?: ReactNode;
  actions?: ReactNode;
}

export function TopBar({ trail, centre, actions }: Props) {
  const home = useHome();
  const source = useView('source');
  const filters = filtersIn(new URLSearchParams(useView('list')));
  return (
    <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b px-4 sm:gap-x-4 py-1.5">
      <nav aria-label="Location" className="flex min-w-0 flex-auto items-center sm:flex-1 gap-2.5 whitespace-nowrap">
        <ViewLink to={{}} className="text-[15px] font-semibold tracking-tight">
          hopscope
        </ViewLink>
        {trail && <TrailSlash />}
        {typeof trail === 'string' ? <span className="text-muted">{trail}</span> : trail}
      </nav>
      {centre}
      <div className="flex items-center justify-end gap-2 sm:flex-1">
        {home === 'app' && (
          <>
            <ViewLink to={source ? { source, ...filters } : { page: 'runs' }} className="control">
              Runs
            </ViewLink>
            <InsightsLink />
          </>
        )}
        {actions}
      </div>
    </header>
  );
}

export const TrailSlash = () => (
  <span aria-hidden className="text-faint">
    /
  </span>
);
