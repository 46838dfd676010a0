import { useRef } from 'react';
import { keyAt } from '../../../engine/columns';
import { Badge } from '../../kit/Badge';
import { Empty } from '../../kit/Empty';
import { useFirstMarkInView } from '../../kit/marks';
import { Tabs } from '../../kit/Tabs';
import { JudgedConflicts } from '../../replay/judge/JudgedResults';
import { useJudged } from '../../replay/judge/use-judged';
import { useRun, useView } from '../../state/hooks';
import { useAgentIn, useSelectedRow } from '../../state/selection';
import { useFindings } from '../detections/findings-context';
import { EdgePanel } from '../handoff/EdgePanel';
import { ConflictsPanel } from '../merge/ConflictsPanel';
import { ExclusionsPanel } from '../merge/ExclusionsPanel';
import { OriginPanel } from '../origin/OriginPanel';
import { PathBar } from '../origin/PathBar';
import { UnsourcedMarks } from '../origin/UnsourcedMarks';
import { useOrigin } from '../origin/use-origin';
import { SpanPanel } from '../span/SpanPanel';
import { AgentPanel } from './AgentPanel';
import { StartPanel } from './StartPanel';

/** A span on a traced path opens at the text, unless a search has its own match to show. */
function SelectedSpan({ spanKey }: { spanKey: string }) {
  const box = useRef<HTMLDivElement>(null);
  const { text, parts } = useOrigin();
  const part = parts.get(spanKey);
  const isSearching = useView('q') !== undefined;
  useFirstMarkInView(box, part && !isSearching ? `${spanKey} ${text}` : undefined, part === 'nearest' ? 'nearest' : 'origin');
  return (
    <div ref={box}>
      <UnsourcedMarks spanKey={spanKey}>
        <SpanPanel spanKey={spanKey} />
      </UnsourcedMarks>
    </div>
  );
}

/** Whatever is selected: a span, else an edge, else an agent. */
function Selection() {
  const { snapshot, summary } = useRun();
  const [key, row, agent, from, to] = [
    useView('span'),
    useSelectedRow(),
    useAgentIn('agent'),
    useAgentIn('from'),
    useAgentIn('to'),
  ];
  if (row >= 0) return <SelectedSpan spanKey={keyAt(snapshot, row)} />;
  if (key) {
    return (
      <Empty title="That span is not in this run">
        <p>
          The address names span {key}. {summary.isGrowing ? 'It may still arrive.' : 'Choose another in the waterfall.'}
        </p>
      </Empty>
    );
  }
  if (from >= 0 && to >= 0) return <EdgePanel key={`${from} ${to}`} from={from} to={to} />;
  return agent >= 0 ? <AgentPanel key={agent} agent={agent} /> : <StartPanel />;
}

export default function SidePanel() {
  const { snapshot } = useRun();
  const inferred = useFindings();
  const conflictCount = snapshot.conflictCount + (inferred?.conflictCount ?? 0) + useJudged().conflicts.length;
  const exclusionCount = snapshot.exclusionCount + (inferred?.exclusionCount ?? 0);
  return (
    <Tabs
      fills
      viewKey="tab"
      label="Details"
      tabs={[
        {
          id: 'span',
          title: 'Span',
          panel: (
            <>
              <PathBar />
              <Selection />
            </>
          ),
        },
        { id: 'origin', title: 'Origin', panel: <OriginPanel /> },
        {
          id: 'conflicts',
          title: 'Conflicts',
          badge: conflictCount > 0 && <Badge tone="warning">{conflictCount}</Badge>,
          panel: (
            <>
              <JudgedConflicts />
              <ConflictsPanel />
            </>
          ),
        },
        {
          id: 'exclusions',
          title: 'Exclusions',
          badge: exclusionCount > 0 && <Badge>{exclusionCount}</Badge>,
          panel: <ExclusionsPanel />,
        },
      ]}
    />
  );
}
