import type { ReactNode } from 'react';
import { keyAt } from '../../engine/columns';
import { compact, dollars, duration, grouped, plural } from '../../trace/wording';
import { useIsGraphDrawn } from '../graph/graph-drawn';
import { Badge, BadgeButton, errorTone, StatusBadge } from '../kit/Badge';
import { clock } from '../kit/clock';
import { deferred } from '../kit/deferred';
import { Highlight } from '../kit/Highlight';
import { useHost, useRun } from '../state/hooks';
import { useSelect } from '../state/selection';
import { CostFigure, useCosts } from './agents/costs';
import { useFindings } from './detections/findings-context';
import { endsSelection } from './origin/text-selection';
import { ReadingChoices } from './reading/ReadingChoices';

const ArrivingBadge = deferred(() => import('./ArrivingBadge'));
const ModelBadges = deferred(() => import('../replay/ModelBadges'));
const NoteBadges = deferred(() => import('./notes/NoteBadges'));
const VerdictButtons = deferred(() => import('./notes/VerdictButtons'));

/** The run header's badge, which leads to the first divergence. */
function DetectionCount() {
  const findings = useFindings();
  const select = useSelect();
  if (!findings?.detectionCount) return null;
  return (
    <BadgeButton
      tone="warning"
      title="Go to where the run first went wrong"
      onClick={() => select.jump(findings.cards[0]!.origin.key)}
    >
      {plural(findings.detectionCount, 'detection')}
    </BadgeButton>
  );
}

interface FigureProps {
  label: string;
  /** NaN when not recorded. */
  spent: number;
  budget?: number;
  format: (value: number) => string;
  title?: string;
  /** Shown in place of the plain figure. */
  children?: ReactNode;
}

function Figure({ label, spent, budget, format, title, children }: FigureProps) {
  const isOver = budget !== undefined && spent >= budget;
  return (
    <div
      className="border-l px-2 whitespace-nowrap last:pr-0 max-sm:first:border-l-0 max-sm:first:pl-0 sm:px-3.5"
      title={Number.isNaN(spent) ? 'Not recorded' : title}
    >
      <dt className="text-xs text-muted">{budget === undefined ? label : `${label} / budget`}</dt>
      <dd className={`text-[15px] font-semibold tabular-nums ${isOver ? 'text-warning' : ''}`}>
        {children ?? (Number.isNaN(spent) ? '–' : format(spent))}
        {budget !== undefined && <span className="font-normal text-muted"> / {format(budget)}</span>}
        {isOver && <span className="text-xs font-normal"> used up</span>}
      </dd>
    </div>
  );
}

export function RunHeader() {
  const { view } = useHost();
  const select = useSelect();
  const isGraphDrawn = useIsGraphDrawn();
  const { summary, snapshot } = useRun();
  const { task, usage, errorCount, isGrowing } = summary;
  const { goal, budget, stopReason } = task;
  const goalKey = keyAt(snapshot, goal?.span ?? task.span);
  const total = useCosts()?.total;
  const cost = total?.knownUsd === null ? undefined : total;
  const context = [
    task.tenant && `tenant ${task.tenant}`,
    task.workflow && `workflow ${task.workflow}`,
    task.service,
    clock(summary.start),
  ].filter(Boolean);
  return (
    <section aria-label="Run" className="flex shrink-0 flex-wrap items-center gap-x-6 gap-y-2 border-b px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-80 space-y-1">
        <div className="flex items-center gap-x-3 gap-y-2 max-sm:flex-wrap">
          <h1 data-text-span={goalKey} className="min-w-0 text-base leading-5 font-semibold">
            <button
              title={goal?.text}
              className="max-w-full text-left select-text max-sm:line-clamp-3 max-sm:wrap-anywhere sm:block sm:truncate"
              onClick={(event) => endsSelection(event) || select.jump(goalKey)}
            >
              <Highlight text={goal?.text ?? task.name} />
            </button>
          </h1>
          {isGraphDrawn && <VerdictButtons fallback={false} />}
        </div>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
          {isGrowing && task.status !== 'completed' ? (
            <ArrivingBadge fallback={<StatusBadge status={task.status} />} />
          ) : (
            <StatusBadge status={task.status} />
          )}
          {stopReason && stopReason !== task.status && stopReason !== 'tool_call' && (
            <Badge tone="warning">stop reason: {stopReason.replaceAll('_', ' ')}</Badge>
          )}
          <DetectionCount />
          {isGraphDrawn && <ModelBadges fallback={<></>} />}
          {isGraphDrawn && <NoteBadges fallback={false} />}
          {errorCount > 0 && (
            <BadgeButton
              tone={errorTone(task.status)}
              title="Show only the spans with errors"
              onClick={() => view.set({ errors: '1' })}
            >
              {plural(errorCount, 'error')}
            </BadgeButton>
          )}
          {goal?.evidence !== 'recorded' && (
            <Badge title="Set task.goal on the root span to record the goal.">
              {goal ? 'goal inferred from the input' : 'goal not recorded'}
            </Badge>
          )}
          {task.error && (
            <span className="max-w-80 truncate text-error" title={task.error}>
              {task.error}
            </span>
          )}
          <span className="min-w-0 truncate">{context.join(' · ')}</span>
          <ReadingChoices />
        </div>
      </div>
      <dl className="flex flex-wrap gap-y-2">
        {/* It comes after the first paint, so it stands where it moves no other figure. */}
        {(cost || budget?.usd !== undefined) && (
          <Figure label="Cost" spent={cost?.knownUsd ?? NaN} budget={budget?.usd} format={dollars}>
            {cost && <CostFigure cost={cost} />}
          </Figure>
        )}
        <Figure label="Duration" spent={summary.duration} budget={budget?.seconds && budget.seconds * 1e6} format={duration} />
        <Figure label="Spans" spent={summary.spanCount} format={grouped} />
        <Figure label="Agents" spent={summary.agents.length} format={grouped} />
        <Figure
          label="Tokens"
          spent={usage.inputTokens + usage.outputTokens || NaN}
          budget={budget?.tokens}
          format={compact}
          title={`${grouped(usage.inputTokens)} in, ${grouped(usage.outputTokens)} out`}
        />
      </dl>
    </section>
  );
}
