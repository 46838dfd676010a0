import { keyAt } from '../../../engine/columns';
import { listed, plural } from '../../../trace/wording';
import { useHasGraph } from '../../graph/graph-drawn';
import { AgentButton } from '../../kit/Agent';
import { Section } from '../../kit/Fields';
import { Highlight } from '../../kit/Highlight';
import { SpanLink } from '../../kit/links';
import { useRun } from '../../state/hooks';
import { useLateAnswer } from '../../state/late-answer';
import { useFindings } from '../detections/findings-context';
import { TraceableText } from '../origin/TraceableText';
import { UnsourcedList } from '../origin/UnsourcedList';

function WhoDidWhat() {
  const { agents } = useRun().summary;
  const { data: lines } = useLateAnswer('agentLines', []);
  if (!lines?.length) return null;
  return (
    <Section title="Who did what">
      <ul className="space-y-2.5">
        {lines.map(({ agent, turns, tools, key, said }) => (
          <li key={agent}>
            <p className="flex flex-wrap items-baseline gap-x-2">
              <AgentButton agent={agent} />
              <span className="min-w-0 text-xs text-muted wrap-anywhere">
                {[turns > 1 && plural(turns, 'turn'), tools.length > 0 && `called ${listed(tools)}`].filter(Boolean).join(' · ')}
              </span>
            </p>
            {said && (
              <p data-text-span={key} className="line-clamp-2 pl-3.5 text-muted wrap-anywhere">
                <Highlight text={said} />
              </p>
            )}
          </li>
        ))}
      </ul>
      {agents.length > lines.length && <p className="text-xs text-muted">The Agents tab lists all {agents.length}.</p>}
    </Section>
  );
}

/** The run in brief, for while nothing is selected. */
export function StartPanel() {
  const { summary, snapshot } = useRun();
  const { goal } = summary.task;
  const hasGraph = useHasGraph();
  const first = useFindings()?.cards[0];
  return (
    <div className="space-y-5 p-4">
      {goal && (
        <Section title="What was asked">
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a long goal is scrolled by keyboard */}
          <div tabIndex={0} role="group" aria-label="Goal" className="max-h-40 overflow-y-auto">
            <TraceableText text={goal.text} spanKey={keyAt(snapshot, goal.span)} />
          </div>
        </Section>
      )}
      <UnsourcedList />
      <WhoDidWhat />
      <Section title="Where to start">
        <ul className="list-disc space-y-1 pl-4 text-muted marker:text-faint">
          {first && (
            <li>
              <SpanLink span={first.origin}>Go to where the run first went wrong</SpanLink>.
            </li>
          )}
          <li>If something in the answer is wrong, click or select it to see where it came from.</li>
          {hasGraph && <li>If a requirement was ignored, select it in the question to see who was told.</li>}
          <li>Click a span to read what it was given and what it said. Press ? for the keys.</li>
        </ul>
      </Section>
    </div>
  );
}
