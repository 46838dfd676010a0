import { useMemo, type ReactNode } from 'react';
import type { TranscriptIndex } from '../../../api/transcript-window';
import { NO_TRANSCRIPT } from '../../../api/transcript-wording';
import { AgentName } from '../../kit/Agent';
import { HowToRecord } from '../../kit/Disclosure';
import { Code, Empty } from '../../kit/Empty';
import { useHost, useRun } from '../../state/hooks';
import { useLateAnswer } from '../../state/late-answer';
import { useAgentIn } from '../../state/selection';
import { ConversationLink } from '../reading/ReadingChoices';
import { EntryList } from './EntryList';

const Bar = ({ children }: { children: ReactNode }) => (
  <div className="flex shrink-0 items-center gap-1.5 border-b bg-sunken px-4 py-1 text-xs text-muted empty:hidden">
    {children}
  </div>
);

function Nothing({ isGrowing }: { isGrowing: boolean }) {
  const isRemoved = useRun().snapshot.notices.some(({ type }) => type === 'payloads-gone');
  if (isGrowing) return <Empty title="No message has arrived yet" />;
  if (isRemoved) return <Empty title="This run’s payloads were removed">Its steps and their times are in the waterfall.</Empty>;
  return (
    <Empty title={NO_TRANSCRIPT}>
      <p>Its spans say what ran and when, but not what was said. The waterfall shows them.</p>
      <HowToRecord>
        <p>
          Most instrumentations leave prompts and replies out unless asked. Those of OpenTelemetry record them with{' '}
          <Code>OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT</Code> set.
        </p>
      </HowToRecord>
    </Empty>
  );
}

function Entries({ index }: { index: TranscriptIndex }) {
  const { view } = useHost();
  const agent = useAgentIn('agent');
  // An agent's part keeps what the user asked, and the hand-offs that it made.
  const positions = useMemo(
    () =>
      [...index.keys.keys()].filter(
        (at) => agent < 0 || index.agents[at] === agent || index.senders[at] === agent || index.kinds[at] === 'user',
      ),
    [index, agent],
  );
  return (
    <>
      <Bar>
        <ConversationLink />
      </Bar>
      {agent >= 0 && (
        <Bar>
          Only the part of <AgentName agent={agent} />
          <button className="link ml-1" onClick={() => view.set({ agent: undefined })}>
            Show all agents
          </button>
        </Bar>
      )}
      <EntryList index={index} positions={positions} />
    </>
  );
}

/** The run as one conversation across its agents. */
export default function Transcript() {
  const { data: index, error } = useLateAnswer('transcriptIndex', []);
  if (error) throw error;
  return (
    <section aria-label="Transcript" aria-busy={!index} className="@container flex h-full flex-col">
      {!index ? (
        <p className="px-5 py-10 text-center text-muted">Reading the run’s messages…</p>
      ) : index.keys.length === 0 ? (
        <Nothing isGrowing={index.isGrowing} />
      ) : (
        <Entries index={index} />
      )}
    </section>
  );
}
