import type { ReactNode } from 'react';
import type { OriginPath, OriginStep } from '../../../api/origin';
import { plural } from '../../../trace/wording';
import { agentColour } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { useHost, useRun, useView } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { inputOf } from '../../state/session-query';
import { TraceableText } from './TraceableText';
import { actorOf, deedOf } from './wording';

/** Selects a step's span. In an earlier run, the text is traced again from that span, since this run's start is not there. */
export function useGoToStep(): (step: OriginStep) => void {
  const { view } = useHost();
  const select = useSelect();
  const origin = useView('origin');
  return ({ span: { key }, run }) =>
    run ? view.go({ ...inputOf(view.get()), run, span: key, origin, start: key }) : select.jump(key);
}

export function Quotation({ isOrigin, children }: { isOrigin?: boolean; children: ReactNode }) {
  return (
    <div className={`space-y-1 rounded-md border px-2.5 py-1.5 ${isOrigin ? 'border-trouble' : 'bg-sunken'}`}>{children}</div>
  );
}

function Line({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <div className="flex gap-2">
      {label && <span className="w-16 shrink-0 text-xs leading-[19px] text-muted select-none">{label}</span>}
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

const Excerpt = ({ step: { excerpt, span, run, act } }: { step: OriginStep }) => (
  <TraceableText text={excerpt.join('').trim()} spanKey={span.key} run={run} hasFields={act === 'called' || act === 'returned'} />
);

interface StepProps {
  step: OriginStep;
  isFirst: boolean;
  /** The label of the step at which the traced text began. */
  tag?: string;
  /** A tool's arguments, or the message in which a model read the nearest value. */
  given?: string | OriginStep;
}

export function Step({ step, isFirst, tag, given }: StepProps) {
  const { agents } = useRun().summary;
  const goTo = useGoToStep();
  const { span, run, act, agent, by } = step;
  const colour = agentColour(act === 'said' || agent === null ? -1 : agents.indexOf(agent));
  const isArguments = typeof given === 'string';
  return (
    <li data-step={span.key} className="group/step relative space-y-1 pb-3 pl-5 last:pb-0">
      <span aria-hidden className="absolute top-3 -bottom-3 left-1 w-px bg-line-strong group-last/step:hidden" />
      <span
        aria-hidden
        className="absolute top-[5px] left-0 size-[9px] rounded-full ring-2 ring-page"
        style={{ background: colour }}
      />
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5">
        <button
          aria-current={(useView('span') === span.key && !run) || undefined}
          title={`Go to this step: ${act === 'wrote' && by ? by : span.label}`}
          className="text-left wrap-anywhere hover:underline aria-[current]:text-accent"
          onClick={() => goTo(step)}
        >
          <span className="font-semibold">{actorOf(step)}</span> <span className="text-muted">{deedOf(step, isFirst)} ›</span>
        </button>
        {tag && <Badge tone="warning">{tag}</Badge>}
        {run && <Badge title={`It is in run ${run} of this conversation.`}>earlier run</Badge>}
        {step.isLoose && <Badge title="What stands here rounds to the text, or has it as a part.">not exact</Badge>}
        {step.isInferred && (
          <Badge tone="accent" title="Only the text itself, and not the words around it, ties this step to the one before.">
            inferred
          </Badge>
        )}
      </div>
      <Quotation isOrigin={tag !== undefined}>
        {given && (
          <Line label={isArguments ? 'Arguments' : 'Given'}>
            {isArguments ? <TraceableText text={given} spanKey={span.key} run={run} hasFields /> : <Excerpt step={given} />}
          </Line>
        )}
        <Line label={given && (isArguments ? 'Result' : 'Wrote')}>
          <Excerpt step={step} />
        </Line>
      </Quotation>
    </li>
  );
}

/** A path from its origin on. `first` adds to the origin's step. */
export function Steps({
  label,
  path: { steps, omitted },
  first,
}: {
  label: string;
  path: OriginPath;
  first?: Pick<StepProps, 'tag' | 'given'>;
}) {
  const items = steps.map((step, at) => <Step key={at} step={step} isFirst={at === 0} {...(at === 0 && first)} />);
  const gap = (
    <li key="gap" className="pb-3 pl-5 text-xs text-muted">
      {plural(omitted, 'step is', 'steps are')} left out here.
    </li>
  );
  return <ol aria-label={label}>{omitted > 0 ? items.toSpliced(steps.length / 2, 0, gap) : items}</ol>;
}
