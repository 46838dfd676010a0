import { Maximize2 } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { AgentDot } from '../../kit/Agent';
import { Dialog } from '../../kit/Dialog';
import { EvidenceBadge } from '../../kit/Fields';
import { SpanLink } from '../../kit/links';
import { useFirstMarkInView } from '../../kit/marks';
import { useAnswer, useRun, useView } from '../../state/hooks';
import { TraceableText } from '../origin/TraceableText';
import { UnsourcedMarks } from '../origin/UnsourcedMarks';

function Text({ text, spanKey }: { text: string; spanKey: string }) {
  const box = useRef<HTMLDivElement>(null);
  useFirstMarkInView(box, useView('origin'), 'origin');
  useFirstMarkInView(box, useView('q'), 'match');
  return (
    <div
      ref={box}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a long answer is scrolled by keyboard
      tabIndex={0}
      role="group"
      aria-label="Text of the answer"
      className="min-h-0 overflow-y-auto mask-b-from-[calc(100%-12px)] px-4 pb-2.5"
    >
      <div className="max-w-4xl leading-5">
        <UnsourcedMarks>
          <TraceableText text={text} spanKey={spanKey} />
        </UnsourcedMarks>
      </div>
      <p className="pt-1.5 text-xs text-muted select-none">Click a value, or select any text, to see where it came from.</p>
    </div>
  );
}

export default function AnswerText({ waiting }: { waiting: ReactNode }) {
  const { agents, task } = useRun().summary;
  const { data: answer } = useAnswer('answer');
  const [isEnlarged, setEnlarged] = useState(false);
  if (!answer) return waiting;
  const request = answer.request && (
    <p className="shrink-0 truncate px-4 pb-1 text-xs text-muted" title={answer.request}>
      To the last request: <span className="text-ink">{answer.request}</span>
    </p>
  );
  if (answer.reason !== undefined) {
    return (
      <>
        {request}
        <div className="min-h-0 space-y-1 overflow-y-auto px-4 pb-3 wrap-anywhere">
          <p>{answer.reason}</p>
          {task.error && <p className="line-clamp-2 text-xs text-error">{task.error}</p>}
        </div>
      </>
    );
  }
  const { text, span, evidence } = answer;
  return (
    <>
      <p className="absolute top-2.5 right-3 left-20 flex h-5 items-center gap-2 text-xs">
        <SpanLink
          span={span}
          title="Go to the step that wrote it"
          className="flex min-w-0 items-center gap-1.5 text-muted hover:underline"
        >
          {span.agent >= 0 && <AgentDot agent={span.agent} />}
          <span className="truncate">{agents[span.agent] ?? span.label}</span>
        </SpanLink>
        {evidence === 'inferred' && <EvidenceBadge evidence={evidence} />}
        <button
          aria-label="Enlarge the answer"
          title="Enlarge the answer"
          className="ml-auto shrink-0 rounded-md p-1.5 text-muted hover:bg-hover"
          onClick={() => setEnlarged(true)}
        >
          <Maximize2 aria-hidden className="size-3" />
        </button>
      </p>
      {request}
      <Text text={text} spanKey={span.key} />
      {isEnlarged && (
        <Dialog title="Answer" close={() => setEnlarged(false)}>
          <div className="-mx-4">
            <Text text={text} spanKey={span.key} />
          </div>
        </Dialog>
      )}
    </>
  );
}
