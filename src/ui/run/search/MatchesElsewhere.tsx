import { totalOf } from '../../../json/collections';
import { grouped, plural } from '../../../trace/wording';
import { ViewLink } from '../../kit/links';
import { useHost, useRun } from '../../state/hooks';
import { inputOf } from '../../state/session-query';
import { NO_FILTERS } from '../waterfall/use-row-filter';
import { useRunMatches } from './use-run-matches';

/** The matches that stepping does not reach: those that the waterfall's filters hide, and those of the input's other runs. */
export function MatchesElsewhere({
  query,
  hidden,
  showHidden,
}: {
  query: string | undefined;
  hidden: number;
  showHidden(): void;
}) {
  const { view } = useHost();
  const { session, run, revision } = useRun().ref;
  const others = useRunMatches(session, query, revision, run);
  if (!query || (hidden === 0 && !others?.size)) return null;
  const only = others?.size === 1 ? [...others.keys()][0] : undefined;
  return (
    <p className="absolute top-full right-2 z-20 mt-px flex gap-3 rounded-b-md border border-t-0 border-line-strong bg-page px-2 text-xs whitespace-nowrap">
      {hidden > 0 && (
        <button
          className="link"
          title="Clear the waterfall’s filters"
          onClick={() => {
            view.set(NO_FILTERS);
            showHidden();
          }}
        >
          {grouped(hidden)} hidden by filters
        </button>
      )}
      {others && others.size > 0 && (
        <ViewLink to={{ ...inputOf(view.get()), ...(only ? { run: only, q: query } : { text: query }) }} className="link">
          {grouped(totalOf(others))} in {plural(others.size, 'other run')}
        </ViewLink>
      )}
    </p>
  );
}
