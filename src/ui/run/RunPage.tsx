import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { OpenSummary, Overview } from '../../session/session';
import { OpeningPage } from '../app/OpeningPage';
import { TopBar, TrailSlash } from '../app/TopBar';
import { sideText } from '../compare/sides';
import { AfterGraph, GraphDrawnProvider, useHasGraph } from '../graph/graph-drawn';
import { Topology } from '../graph/Topology';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { ViewLink } from '../kit/links';
import { Split, useIsNarrow } from '../kit/Split';
import { useTitle } from '../kit/use-title';
import { RunContext, useHome, useHost, useRun, useView } from '../state/hooks';
import { inputOf, listFiltersIn, questionQuery, refOf } from '../state/session-query';
import { Answer } from './answer/Answer';
import { Detections } from './detections/Detections';
import { FindingsProvider } from './detections/findings-context';
import { HelpButton } from './HelpButton';
import { NotesProvider } from './notes/NotesProvider';
import { Notices } from './Notices';
import { OriginProvider } from './origin/use-origin';
import { RunHeader } from './RunHeader';
import { RunTabs } from './RunTabs';
import { SearchBox } from './search/SearchBox';
import { ShareButton } from './share/ShareButton';

const NeighbourLinks = deferred(() => import('../runs/NeighbourLinks'));
const SidePanel = deferred(() => import('./side/SidePanel'));
const TraceSelection = deferred(() => import('./origin/TraceSelection'));
const HandoffInspector = deferred(() => import('./handoff/HandoffInspector'));

/** Starts a comparison with the run on show. The selected span goes along, in case it is two spans that are wanted. */
function CompareButton() {
  const { view } = useHost();
  const a = sideText({ ...inputOf(view.get()), run: useRun().summary.id });
  const span = useView('span');
  if (useHome() !== 'app') return null;
  return (
    <ViewLink to={{ page: 'compare', a, span }} className="control">
      Compare
    </ViewLink>
  );
}

function Inspector() {
  const position = Number(useView('handoff'));
  return (
    position > 0 && (
      <Guarded name="hand-off inspector">
        <HandoffInspector index={position - 1} fallback={false} />
      </Guarded>
    )
  );
}

function Panels() {
  const isNarrow = useIsNarrow();
  const hasGraph = useHasGraph();
  const side = (
    <aside aria-label="Details" className="h-full">
      <Guarded name="side panel">
        <AfterGraph fallback={<div aria-busy className="h-full" />}>
          <SidePanel />
        </AfterGraph>
      </Guarded>
    </aside>
  );
  if (isNarrow) {
    return (
      <div className="divide-y">
        <div className="flex max-h-64 min-h-24 flex-col">
          <Answer />
        </div>
        {hasGraph && (
          <div className="h-64">
            <Topology />
          </div>
        )}
        <div className="flex max-h-72 flex-col">
          <Detections />
        </div>
        <div className="h-[70dvh]">
          <RunTabs />
        </div>
        <div className="h-[90dvh]">{side}</div>
      </div>
    );
  }
  const verdict = (
    <div className="flex h-full flex-col">
      <div className="flex max-h-[62%] min-h-20 shrink-0 flex-col border-b *:-ml-1">
        <Answer />
      </div>
      <Detections />
    </div>
  );
  const overview = hasGraph ? (
    <Split orientation="horizontal" share={62} minSize={200} first={<Topology />} second={verdict} />
  ) : (
    <div className="flex h-full flex-col">
      <Answer />
    </div>
  );
  const tabs = (
    <div className="flex h-full flex-col">
      {!hasGraph && <Detections isStrip />}
      <div className="min-h-0 flex-1">
        <RunTabs />
      </div>
    </div>
  );
  return (
    <Split
      orientation="horizontal"
      share={69}
      minSize={300}
      first={
        <Split orientation="vertical" share={hasGraph ? 40 : 22} minSize={hasGraph ? 120 : 72} first={overview} second={tabs} />
      }
      second={side}
    />
  );
}

export function RunPage({ sessionId, summary, overview }: { sessionId: string; summary: OpenSummary; overview: Overview }) {
  const host = useHost();
  const { data: snapshot } = useQuery({
    ...questionQuery(host, refOf(sessionId, summary), 'snapshot'),
    placeholderData: keepPreviousData,
    throwOnError: true,
  });
  const shown = useMemo(() => snapshot && { ref: refOf(sessionId, summary), summary, snapshot }, [sessionId, summary, snapshot]);
  useTitle(summary.title);
  if (!shown) return <OpeningPage sessionId={sessionId} />;

  const trail = (
    <>
      {overview.runs.length > 1 && (
        <>
          <ViewLink to={{ ...inputOf(host.view.get()), ...listFiltersIn(host.view.get()) }} className="text-muted hover:text-ink">
            {overview.runs.length} runs
          </ViewLink>
          <TrailSlash />
        </>
      )}
      <span title={summary.traceIds.join('\n')} className="truncate font-mono text-xs">
        {summary.id.replace(/^trace_|^tr-/, '').slice(0, 8)}
        {summary.traceIds.length > 1 && <span className="text-muted"> +{summary.traceIds.length - 1}</span>}
      </span>
      {(overview.runs.length > 1 || host.view.get().has('source')) && (
        <AfterGraph>
          <Guarded name="links to the next and previous run">
            <NeighbourLinks overview={overview} fallback={false} />
          </Guarded>
        </AfterGraph>
      )}
    </>
  );
  return (
    <RunContext value={shown}>
      <GraphDrawnProvider key={`${sessionId} ${summary.id}`}>
        <FindingsProvider>
          <OriginProvider>
            <NotesProvider>
              <TopBar
                trail={trail}
                centre={<SearchBox />}
                actions={
                  <>
                    <CompareButton />
                    <ShareButton />
                    <HelpButton />
                  </>
                }
              />
              <main className="flex min-h-0 flex-1 flex-col overflow-y-auto">
                <RunHeader />
                <Notices notices={[...overview.notices, ...shown.snapshot.notices]} />
                <div className="min-[800px]:min-h-0 min-[800px]:flex-1">
                  <Panels />
                </div>
              </main>
              <Inspector />
              <Guarded name="offer to trace a selection">
                <AfterGraph>
                  <TraceSelection fallback={false} />
                </AfterGraph>
              </Guarded>
            </NotesProvider>
          </OriginProvider>
        </FindingsProvider>
      </GraphDrawnProvider>
    </RunContext>
  );
}
