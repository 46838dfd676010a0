import { useHome } from '../embed/home';
import { ViewLink } from '../kit/ViewLink';
import { filtersIn } from '../runs/filters';
import { useViewValue } from '../state/hooks';
import { inputOf, sessionIdOf } from '../state/session-query';

/** Leads to the insights over what the reader is looking at: the open files, or a source with its filters. */
export function InsightsLink() {
  const view = new URLSearchParams(useViewValue(String));
  if (useHome() !== 'app') return null;
  const isOfFiles = sessionIdOf(view) && !view.has('id');
  const over = isOfFiles ? inputOf(view) : { source: view.get('source') ?? undefined, ...filtersIn(view) };
  return (
    <ViewLink to={{ page: 'insights', ...over, prices: view.get('prices') ?? undefined }} className="control">
      Insights
    </ViewLink>
  );
}
