import { useQuery } from '@tanstack/react-query';
import { plural } from '../../../trace/wording';
import { deferred } from '../../kit/deferred';
import { useDialog } from '../../kit/Guarded';
import { ViewLink } from '../../kit/links';
import { useHost, useRun, useView } from '../../state/hooks';
import { inputOf, sessionQuery } from '../../state/session-query';

const AgentKeyDialog = deferred(() => import('./AgentKeyDialog'));

export function ConversationLink() {
  const host = useHost();
  const { ref, summary } = useRun();
  const { data } = useQuery(sessionQuery(host, ref.session));
  const isJoined = useView('conversation') !== undefined;
  const panel = useView('panel');
  const { conversation } = summary;
  const runCount = data?.overview?.runs.filter((run) => run.conversation === conversation).length ?? 0;
  if (conversation === undefined || (!isJoined && runCount < 2)) return null;
  return (
    <ViewLink
      to={{ ...inputOf(host.view.get()), conversation: isJoined ? undefined : conversation, panel }}
      title={`Conversation ${conversation}`}
      className="link"
    >
      {isJoined
        ? `${plural(summary.traceIds.length, 'trace')} of one conversation: show apart`
        : `Open all ${runCount} runs of this conversation`}
    </ViewLink>
  );
}

/** The reader's say in how the trace is read: what names an agent, and whether a conversation's traces are one run. */
export function ReadingChoices() {
  const [dialog, open] = useDialog('list of attributes', AgentKeyDialog);
  const agentKey = useView('agentKey');
  const hasFew = useRun().summary.agents.length < 2;
  return (
    <>
      <button
        className={
          agentKey || hasFew ? 'link max-w-64 truncate' : 'underline decoration-line-strong underline-offset-2 hover:text-ink'
        }
        onClick={open}
      >
        {agentKey ? `Agents named by ${agentKey}` : 'Name agents by…'}
      </button>
      <ConversationLink />
      {dialog}
    </>
  );
}
