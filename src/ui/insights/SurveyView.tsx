import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { useRef, useState } from 'react';
import type { SurveyInput } from '../../engine/engine';
import type { Survey, SurveyProgress } from '../../insights/survey';
import { InputError } from '../../trace/input-error';
import { grouped, plural } from '../../trace/wording';
import { FailureNote } from '../app/FailureNote';
import { Empty } from '../kit/Empty';
import { IconButton } from '../kit/controls';
import { useHost, useView } from '../state/hooks';
import type { ViewPatch } from '../state/view-store';
import { Charts } from './Charts';
import { MarkedRuns } from './MarkedRuns';

/** Long enough to look at a run and come back. */
const KEPT_MS = 300_000;

interface Props {
  /** Tells this input from others. */
  name: string;
  /** How long a result is shown again without reading anew. */
  freshMs: number;
  /** Called as each reading begins, since a period such as "the last hour" moves. */
  input(): SurveyInput;
  viewOf(runId: string): ViewPatch;
  readMore?(): void;
}

function useSurvey({ name, input, freshMs }: Props) {
  const { engine } = useHost();
  const prices = useView('prices');
  const [progress, setProgress] = useState<SurveyProgress>();
  const cancel = useRef<() => void>(undefined);
  const query = useQuery({
    queryKey: ['insights', name, prices],
    gcTime: KEPT_MS,
    staleTime: freshMs,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    placeholderData: keepPreviousData,
    queryFn({ signal }) {
      const cancelled = new Promise<void>((resolve) => {
        cancel.current = resolve;
        signal.addEventListener('abort', () => resolve());
      });
      setProgress(undefined);
      return engine.survey(input(), { progress: setProgress, cancelled: () => cancelled }, prices);
    },
  });
  return { query, progress, cancel: () => cancel.current?.() };
}

function extent({ insights: { runs }, total, hasMore, wasCancelled, unread, pendingCount }: Survey): string {
  const isPartial = wasCancelled || unread > 0;
  return [
    isPartial ? `Read ${grouped(runs.length)} of ${plural(total, 'run')}.` : `Read ${plural(runs.length, 'run')}.`,
    wasCancelled && 'Reading was cancelled.',
    unread > 0 && `${grouped(unread)} could not be read.`,
    hasMore && 'Older runs match too, and are not counted.',
    pendingCount && `The store is still indexing ${plural(pendingCount, 'run')}, so some may be missing.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Reads the runs, says how far it has come, and shows what they have in common. */
export function SurveyView(props: Props) {
  const { query, progress, cancel } = useSurvey(props);
  const { data: survey, error, isFetching, refetch } = query;
  const failure = survey?.failure && new InputError(survey.failure.cause, survey.failure.nextStep);
  return (
    <>
      <div className="flex min-h-10 flex-wrap items-center gap-3 border-b px-5 py-2">
        <p role="status" aria-label="Runs read" className="text-muted tabular-nums">
          {isFetching
            ? progress
              ? `Reading: ${grouped(progress.read)} of ${plural(progress.total, 'run')}…`
              : 'Listing runs…'
            : survey && extent(survey)}
        </p>
        {isFetching ? (
          <>
            <progress aria-label="Reading" value={progress?.read} max={progress?.total} className="w-48 accent-accent" />
            <button className="control" onClick={cancel}>
              Cancel
            </button>
          </>
        ) : (
          <IconButton icon={RefreshCw} label="Read again" onClick={() => refetch()} />
        )}
        {!isFetching && survey?.hasMore && props.readMore && (
          <button className="control" onClick={props.readMore}>
            Read more
          </button>
        )}
      </div>
      <div className="flex min-h-0 flex-1 max-md:flex-col">
        <div className="@container min-h-0 min-w-0 flex-1 space-y-4 overflow-y-auto bg-sunken p-5">
          {(error ?? failure) && <FailureNote error={error ?? failure} retry={refetch} />}
          {survey && survey.insights.runs.length > 0 && <Charts insights={survey.insights} />}
          {survey?.total === 0 && !failure && !survey.wasCancelled && (
            <Empty title="No run matches">Change the filters, or choose another source.</Empty>
          )}
        </div>
        {survey && <MarkedRuns insights={survey.insights} viewOf={props.viewOf} />}
      </div>
    </>
  );
}
