import { AfterGraph } from '../graph/graph-drawn';
import { Badge } from '../kit/Badge';
import { deferred } from '../kit/deferred';
import { Guarded } from '../kit/Guarded';
import { Tabs, type Tab } from '../kit/Tabs';
import { useNotes } from './notes/notes-context';
import { Waterfall } from './waterfall/Waterfall';

const Transcript = deferred(() => import('./transcript/Transcript'));
const Sequence = deferred(() => import('./handoff/Sequence'));
const AgentsTab = deferred(() => import('./agents/AgentsTab'));
const AuditTab = deferred(() => import('./audit/AuditTab'));
const NotesTab = deferred(() => import('./notes/NotesTab'));
const StepThrough = deferred(() => import('./steps/StepThrough'));

function NoteCount() {
  const count = useNotes()?.notes.length ?? 0;
  return count > 0 && <Badge tone="accent">{count}</Badge>;
}

const TABS: Tab[] = [
  { id: 'waterfall', title: 'Waterfall', panel: <Waterfall /> },
  { id: 'transcript', title: 'Transcript', panel: <Transcript /> },
  { id: 'handoffs', title: 'Hand-offs', panel: <Sequence /> },
  { id: 'agents', title: 'Agents', panel: <AgentsTab /> },
  { id: 'audit', title: 'Audit', panel: <AuditTab /> },
  { id: 'notes', title: 'Notes', badge: <NoteCount />, panel: <NotesTab /> },
];

export const RunTabs = () => (
  <Tabs
    fills
    viewKey="panel"
    label="Views of the run"
    tabs={TABS}
    actions={
      <Guarded name="step control">
        <AfterGraph>
          <StepThrough fallback={false} />
        </AfterGraph>
      </Guarded>
    }
  />
);
