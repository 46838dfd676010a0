import { Fragment, type ReactNode } from 'react';
import type { OriginPath, OriginStep } from '../../../api/origin-steps';
import { plural } from '../../../trace/wording';
import { agentColour } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { useHost, useRun, useView } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { inputOf } from '../../state/session-query';
import { TraceableText } from './TraceableText';
import { keepFocus } from './use-origin';
import { actorOf, deedOf } from '../../../api/origin-wording';

/** Selects a step's span. In an earlier run, the text is traced again from that span, since this run's start is not there. */
export function useGoToStep(): (step: OriginStep) => void {
  const { view, portalRoot } = useHost();
  const select = useSelect();
  const origin = useView('origin');
  return ({ span: { key }, run }) => {
    if (run) view.go({ ...inputOf(view.get()), run, span: key, origin, start: key });
    else select.jump(key);
    keepFocus(portalRoot);
  };
}

export function Quotation({ isOrigin, children }: { isOrigin?: boolean; children: ReactNode }) {
  return (
    <div className={`@container rounded-md border px-2.5 py-1.5 ${isOrigin ? 'border-trouble' : 'bg-sunken'}`}>{children}</div>
  );
}

const wordsOf = (step: OriginStep | undefined) => step?.excerpt.join('').trim();

const excerptOf = (step: OriginStep) => (
  <TraceableText
    text={wordsOf(step)!}
    spanKey={step.span.key}
    run={step.run}
    hasFields={step.act === 'called' || step.act === 'returned'}
  />
);

interface StepProps {
  step: OriginStep;
  /** The step before it on the path. */
  before?: OriginStep;
  /** The label of the step at which the traced text began. */
  tag?: string;
  /** A tool's arguments, or the message in which a model read the nearest value. */
  given?: string | OriginStep;
}

function Evidence({ step, tag, given }: StepProps) {
  const { span, run } = step;
  const lines =
    typeof given === 'string'
      ? { Arguments: <TraceableText text={given} spanKey={span.key} run={run} hasFields />, Result: excerptOf(step) }
      : given && { Given: excerptOf(given), Wrote: excerptOf(step) };
  return (
    <Quotation isOrigin={tag !== undefined}>
      {lines ? (
        <dl className="grid items-baseline gap-x-2.5 gap-y-0.5 @2xs:grid-cols-[auto_minmax(0,1fr)] @2xs:gap-y-1.5">
          {Object.entries(lines).map(([label, line]) => (
            <Fragment key={label}>
              <dt className="text-xs text-muted select-none">{label}</dt>
              <dd>{line}</dd>
            </Fragment>
          ))}
        </dl>
      ) : (
        excerptOf(step)
      )}
    </Quotation>
  );
}

export function Step(props: StepProps) {
  const { step, before, tag } = props;
  const { agents } = useRun().summary;
  const goTo = useGoToStep();
  const { span, run, act, agent, by } = step;
  const colour = agentColour(act === 'said' || agent === null ? -1 : agents.indexOf(agent));
  const isSame = wordsOf(step) !== '' && wordsOf(step) === wordsOf(before);
  return (
    <li data-step={span.key} className="group/step relative space-y-1 pb-3 pl-5 last:pb-0">
      <span aria-hidden className="absolute top-3 -bottom-3 left-1 m-0 w-px bg-line-strong group-last/step:hidden" />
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
          <span className="font-semibold">{actorOf(step)}</span>{' '}
          <span className="text-muted">
            {deedOf(step, !before)}
            {isSame && ', in the same words'}
            <span aria-hidden>&nbsp;›</span>
          </span>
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
      {!isSame && wordsOf(step) && <Evidence {...props} />}
    </li>
  );
}

/** That a call was given the text goes without saying where its reply is the next step, unless the link to it is in doubt. */
const isImplied = ({ act, span, isInferred, isLoose }: OriginStep, next: OriginStep | undefined) =>
  act === 'passed' && !isInferred && !isLoose && next?.span.key === span.key;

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
  const shown = steps.filter((step, at) => at === 0 || omitted > 0 || !isImplied(step, steps[at + 1]));
  const items = shown.map((step, at) => <Step key={at} step={step} before={shown[at - 1]} {...(at === 0 && first)} />);
  const gap = (
    <li key="gap" className="pb-3 pl-5 text-xs text-muted">
      {plural(omitted, 'step is', 'steps are')} left out here.
    </li>
  );
  return <ol aria-label={label}>{omitted > 0 ? items.toSpliced(steps.length / 2, 0, gap) : items}</ol>;
}
