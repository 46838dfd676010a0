import { useEffect } from 'react';
import type { OpenSummary, Overview } from '../../session/session';
import { compact, duration, grouped, plural } from '../../trace/wording';
import { TopBar } from '../app/TopBar';
import { Badge, errorTone, StatusBadge } from '../kit/Badge';
import { clock } from '../kit/clock';
import { Empty } from '../kit/Empty';
import { Highlight } from '../kit/Highlight';
import { ViewLink } from '../kit/links';
import { Paged } from '../kit/Paged';
import { useTitle } from '../kit/use-title';
import { Notices } from '../run/Notices';
import { useRunMatches } from '../run/search/use-run-matches';
import { useHost, useView, useViewValue } from '../state/hooks';
import { inputOf, sessionIdOf } from '../state/session-query';

const GRID =
  'grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 px-3 md:grid-cols-[minmax(0,1fr)_10rem_9rem_5rem_4rem_4rem_4rem]';
const FIGURE = 'text-right text-muted tabular-nums max-md:hidden';

const searchable = ({ task, agents, traceIds, inputName }: OpenSummary) =>
  [task.goal?.text, task.name, task.status, inputName, ...agents, ...traceIds].join('\n').toLowerCase();

/** `matches` is how many of the run's spans hold the search, which then goes along into the run. */
function RunRow({ run, showsFile, matches }: { run: OpenSummary; showsFile: boolean; matches?: number }) {
  const { view } = useHost();
  const tokens = run.usage.inputTokens + run.usage.outputTokens;
  const details = [showsFile && run.inputName.split(/[\\/]/).at(-1), run.agents.slice(0, 8).join(', ') || run.task.name].filter(
    Boolean,
  );
  return (
    <ViewLink
      to={{
        ...inputOf(view.get()),
        run: run.id,
        q: matches ? view.get().get('q')! : undefined,
        origin: view.get().get('origin') ?? undefined,
      }}
      data-run={run.id}
      className={`${GRID} border-b py-2 hover:bg-hover`}
    >
      <span>
        <span className="block truncate font-medium">
          <Highlight text={run.title} />
        </span>
        <span className="block truncate text-xs text-muted">
          {matches && <span className="font-medium text-accent">{plural(matches, 'matching span')} · </span>}
          <Highlight text={details.join(' · ')} />
        </span>
      </span>
      <span className="flex gap-1.5">
        <StatusBadge status={run.task.status} />
        {run.errorCount > 0 && <Badge tone={errorTone(run.task.status)}>{plural(run.errorCount, 'error')}</Badge>}
      </span>
      <span className={`${FIGURE} whitespace-nowrap`}>{clock(run.start)}</span>
      {[duration(run.duration), grouped(run.spanCount), grouped(run.agents.length), tokens ? compact(tokens) : '–'].map(
        (figure, column) => (
          <span key={column} className={FIGURE}>
            {figure}
          </span>
        ),
      )}
    </ViewLink>
  );
}

/** The choice between the runs of one input. */
export default function RunListPage({ overview: { runs, notices }, missing }: { overview: Overview; missing?: string }) {
  const { view } = useHost();
  const query = useView('q');
  const revision = runs.reduce((sum, run) => sum + run.revision, runs.length);
  const session = useViewValue(sessionIdOf);
  const matches = useRunMatches(session, query, revision);
  // A link that names only a span means the run that has it.
  const [holder, ...others] = useRunMatches(session, useView('span'), revision)?.keys() ?? [];
  const named = others.length === 0 && !missing ? holder : undefined;
  useEffect(() => {
    if (named) view.set({ run: named });
  }, [view, named]);
  const isSearching = query !== undefined && !matches;
  const title = plural(runs.length, 'run');
  useTitle(title);
  const shown = query ? runs.filter((run) => matches?.has(run.id) || searchable(run).includes(query.toLowerCase())) : runs;
  const files = new Set(runs.map(({ inputName }) => inputName));
  return (
    <>
      <TopBar trail={title} />
      <Notices notices={notices} />
      <main className="flex-1 overflow-y-auto">
        <div className="mx-auto max-w-6xl px-4 py-6">
          <div className="mb-4 flex flex-wrap items-end justify-between gap-3 px-3">
            <div className="min-w-0">
              <h1 className="text-lg font-semibold">Choose a run</h1>
              <p className="text-muted wrap-anywhere">
                {title} in {files.size === 1 ? runs[0]!.inputName : plural(files.size, 'file')}
                <span role="status">{query && ` · ${isSearching ? 'searching…' : `${grouped(shown.length)} found`}`}</span>
              </p>
              {missing && <p className="text-warning wrap-anywhere">The address names run {missing}, which is not among them.</p>}
            </div>
            <input
              type="search"
              aria-label="Filter runs"
              placeholder="Search goals, agents, ids and payloads"
              className="control w-72 max-w-full"
              value={query ?? ''}
              onChange={(event) => view.set({ q: event.target.value })}
            />
          </div>
          <div aria-hidden className={`${GRID} border-b pb-1.5 text-xs text-muted`}>
            <span>Run</span>
            <span>Status</span>
            {['Started', 'Duration', 'Spans', 'Agents', 'Tokens'].map((heading) => (
              <span key={heading} className={FIGURE}>
                {heading}
              </span>
            ))}
          </div>
          <nav aria-label="Runs">
            <Paged items={shown} size={100}>
              {(run) => <RunRow key={run.id} run={run} showsFile={files.size > 1} matches={matches?.get(run.id)} />}
            </Paged>
          </nav>
          {shown.length === 0 && !isSearching && <Empty title="No run matches the filter" />}
        </div>
      </main>
    </>
  );
}
