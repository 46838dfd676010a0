import { X } from 'lucide-react';
import type { Insights } from '../../insights/insights';
import type { Mark } from '../../insights/marks';
import { duration, plural } from '../../trace/wording';
import { Badge, StatusBadge } from '../kit/Badge';
import { clock } from '../kit/clock';
import { IconButton } from '../kit/controls';
import { Paged } from '../kit/Paged';
import { ViewLink } from '../kit/links';
import { useHost, useView } from '../state/hooks';
import type { ViewPatch } from '../state/view-store';

const marksOf = ({ all, flagged, failed, spending, categories, periods, agents, outside, unowned, edges }: Insights): Mark[] => [
  all,
  flagged,
  failed,
  spending,
  outside.spending,
  ...unowned,
  ...categories.flatMap(({ mark, types }) => [mark, ...types.map((type) => type.mark)]),
  ...periods.flatMap(({ runs, detections }) => [runs, ...detections]),
  ...agents.flatMap((agent) => [agent.runs, agent.spending, agent.latency, ...agent.detections]),
  ...edges.map(({ mark }) => mark),
];

/** The runs behind the chosen mark. Each opens at the span that put it there. */
export function MarkedRuns({ insights, viewOf }: { insights: Insights; viewOf(runId: string): ViewPatch }) {
  const { view } = useHost();
  const chosen = useView('mark');
  const mark = chosen && marksOf(insights).find(({ id }) => id === chosen);
  if (!mark) return null;
  return (
    <aside
      aria-label="Runs behind the mark"
      className="flex min-h-0 shrink-0 flex-col max-md:h-1/2 max-md:border-t md:w-88 md:border-l"
    >
      <header className="flex items-start gap-2 border-b px-4 py-3">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold wrap-anywhere">{mark.title}</h2>
          <p className="text-xs text-muted">{plural(mark.hits.length, 'run')}</p>
        </div>
        <IconButton icon={X} label="Close" onClick={() => view.set({ mark: undefined })} />
      </header>
      <div key={mark.id} className="overflow-y-auto *:px-4">
        <Paged items={mark.hits.toSorted((x, y) => y.value - x.value || y.run - x.run)} size={50}>
          {({ run, span, note }) => {
            const line = insights.runs[run]!;
            return (
              <ViewLink
                key={run}
                to={{ ...viewOf(line.id), span }}
                data-run={line.id}
                className="block space-y-0.5 border-b py-2 hover:bg-hover"
              >
                <span className="block truncate font-medium">{line.title}</span>
                {note && <span className="line-clamp-2 text-xs wrap-anywhere">{note}</span>}
                <span className="flex flex-wrap items-center gap-x-1.5 text-xs text-muted">
                  {line.status !== 'completed' && <StatusBadge status={line.status} />}
                  {line.detectionCount > 0 && <Badge tone="warning">{plural(line.detectionCount, 'detection')}</Badge>}
                  {!Number.isNaN(line.start) && `${clock(line.start)} · ${duration(line.duration)}`}
                </span>
              </ViewLink>
            );
          }}
        </Paged>
      </div>
    </aside>
  );
}
