import { ArrowRight, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Stage } from '../../../api/handoff-comparison';
import { grouped } from '../../../trace/wording';
import { AgentName } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { IconButton } from '../../kit/controls';
import { Dialog } from '../../kit/Dialog';
import { HowToRecord } from '../../kit/Disclosure';
import { Code, Empty } from '../../kit/Empty';
import { EvidenceBadge } from '../../kit/Fields';
import { Marked } from '../../kit/Marked';
import { SpanLink } from '../../kit/links';
import { useAnswer } from '../../state/hooks';
import { useSelect } from '../../state/selection';

interface StageProps {
  title: string;
  stage: Stage | undefined;
  tone: 'lost' | 'added';
  badge?: ReactNode;
  /** It lies above the others, and must not push them out of view. */
  isStrip?: boolean;
  /** What to say when the stage is not recorded. */
  children: ReactNode;
}

function StageView({ title, stage, tone, badge, isStrip, children }: StageProps) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col overflow-hidden rounded-lg border">
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 border-b bg-sunken px-3 py-1">
        <h3 className="eyebrow">{title}</h3>
        {badge}
        {stage && <SpanLink span={stage.span} className="link ml-auto max-w-40 truncate text-xs" title="Go to this span" />}
      </div>
      <div
        data-text-span={stage?.span.key}
        className={`${isStrip ? 'max-h-[20dvh]' : 'max-h-[36dvh]'} overflow-y-auto p-3 ${/^[[{]/.test(stage?.text ?? '') ? 'font-mono text-xs leading-[18px]' : ''}`}
      >
        {stage ? <Marked marked={stage} tone={tone} /> : <div className="text-muted">{children}</div>}
      </div>
    </section>
  );
}

function Comparison({ index }: { index: number }) {
  const select = useSelect();
  const { data: comparison } = useAnswer('handoffComparison', index);
  if (comparison === undefined) return <div aria-busy className="h-64" />;
  if (comparison === null) return <Empty title="That hand-off is not in this run" />;
  const { told, produced, forwarded, received, returned, lostFields, isReceived, count } = comparison;
  const unreceived = 'The receiver has no turn after this call.';
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <AgentName agent={comparison.from} />
        <ArrowRight role="img" aria-label="to" className="size-4 text-muted" />
        <AgentName agent={comparison.to} />
        {lostFields.length > 0 && <Badge tone="warning">never arrived: {lostFields.join(', ')}</Badge>}
        <span className="ml-auto flex items-center gap-2 text-xs text-muted tabular-nums">
          <IconButton
            icon={ChevronLeft}
            label="Previous hand-off"
            disabled={index === 0}
            onClick={() => select.handoff(index - 1)}
          />
          {grouped(index + 1)} of {grouped(count)}
          <IconButton
            icon={ChevronRight}
            label="Next hand-off"
            disabled={index + 1 >= count}
            onClick={() => select.handoff(index + 1)}
          />
        </span>
      </div>
      <StageView title="Sender had been told" stage={told} tone="lost" isStrip>
        Cannot tell: no request to the sender is recorded before the hand-off.
      </StageView>
      <div className="grid gap-3 md:grid-cols-3">
        <StageView title="Sender produced" stage={produced} tone="lost">
          Cannot tell: no output of the sender is recorded before the hand-off.
        </StageView>
        <StageView
          title="Forwarded"
          stage={forwarded}
          tone="lost"
          badge={forwarded && <EvidenceBadge evidence={forwarded.evidence} />}
        >
          Cannot tell: the payload is not recorded.
          <HowToRecord>
            Set <Code>handoff.payload</Code> on the receiver’s span.
          </HowToRecord>
        </StageView>
        <StageView
          title="Receiver’s prompt"
          stage={received}
          tone="added"
          badge={received?.isPartial && <Badge tone="warning">cut or redacted</Badge>}
        >
          {isReceived ? 'Cannot tell: the receiver’s prompt is not recorded.' : unreceived}
        </StageView>
      </div>
      <div className="flex flex-wrap gap-x-5 text-xs">
        <Marked marked={legend('Missing from the later stages')} tone="lost" />
        <Marked marked={legend('In the prompt from elsewhere, such as instructions or history')} tone="added" />
      </div>
      <StageView title={comparison.isReturned ? 'Came back' : 'Receiver’s result'} stage={returned} tone="added">
        {isReceived ? 'The receiver’s result is not recorded.' : unreceived}
      </StageView>
    </div>
  );
}

const legend = (text: string) => ({ text, ranges: [[0, text.length] as [number, number]], omitted: 0 });

/** What the sender was told and produced, what was forwarded and what reached the receiver, side by side. */
export default function HandoffInspector({ index }: { index: number }) {
  const select = useSelect();
  return (
    <Dialog title="Hand-off inspector" isWide close={() => select.handoff(undefined)}>
      <Comparison index={index} />
    </Dialog>
  );
}
