import { ArrowRight, Split } from 'lucide-react';
import { memo, useState, type MouseEvent } from 'react';
import type { ShownEntry } from '../../../api/transcript-window';
import { branchText, CUTS, handoffText, untoldError } from '../../../api/transcript-wording';
import { compact, duration } from '../../../trace/wording';
import { AgentDot, agentColour } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { Highlight } from '../../kit/Highlight';
import { LongText } from '../../kit/LongText';
import { useView } from '../../state/hooks';
import { useLateAnswer } from '../../state/late-answer';
import { useSelect } from '../../state/selection';
import { endsSelection } from '../origin/text-selection';
import { UnsourcedMarks } from '../origin/UnsourcedMarks';
import { useOrigin } from '../origin/use-origin';
import { EntryContext } from './Fold';
import { Items } from './Items';
import { StateWrites } from './StateWrites';

/** Deeper calls are indented no further. */
const MOST_RAILS = 6;

interface Props {
  entryKey: string;
  agent: number;
  /** The entry above has the same speaker. */
  goesOn: boolean;
  /** The speaker's name is several entries up, and may be out of sight. */
  isFarBelow: boolean;
  isCurrent: boolean;
  /** What it takes up until its text is there. */
  height: number;
  choose(key: string): void;
}

function Speaker({ entry: { kind, agent: name, name: step, handoff }, agent }: { entry: ShownEntry; agent: number }) {
  const speaker = kind === 'user' ? 'User' : kind === 'history' ? 'Earlier' : (handoff?.to ?? name ?? step);
  return (
    <span
      title={speaker}
      className={`flex min-w-0 items-center gap-1.5 ${agent < 0 && kind !== 'user' ? 'text-muted' : 'font-semibold'}`}
    >
      <AgentDot agent={agent} />
      <span className="line-clamp-2 wrap-anywhere">
        <Highlight text={speaker} />
      </span>
    </span>
  );
}

function Handoff({ entry: { handoff, handoffIndex }, agent }: { entry: ShownEntry; agent: number }) {
  const select = useSelect();
  return (
    <p className="flex flex-wrap items-center gap-x-1.5 text-xs leading-[19px] text-muted">
      <button
        title="Show what was handed over"
        className="text-left wrap-anywhere hover:text-ink hover:underline"
        onClick={() => select.handoff(handoffIndex)}
      >
        <ArrowRight aria-hidden className="mr-1 inline size-3 align-[-2px]" style={{ color: agentColour(agent) }} />
        {handoffText(handoff!)}
      </button>
      {handoff!.inferred && <span title="The trace does not record this hand-off itself.">(inferred)</span>}
      {handoff!.arrived || <Badge tone="warning">never started</Badge>}
    </p>
  );
}

function Outcome({ entry }: { entry: ShownEntry }) {
  const { kind, name, cut } = entry;
  const error = untoldError(entry);
  return (
    <>
      {cut && <p className="text-xs text-warning">{CUTS[cut]}</p>}
      {error !== undefined && (
        <div className="rounded-md bg-error-soft px-2 py-1 text-xs text-error wrap-anywhere">
          <b className="font-semibold">
            {kind === 'error' ? `${name} failed` : 'Failed'}
            {error && ':'}
          </b>
          {error && (
            <>
              {' '}
              <LongText text={error} />
            </>
          )}
        </div>
      )}
    </>
  );
}

/** The start of an entry's long texts, and all of them once the reader wants the rest or a mark may lie there. */
function useEntry(entryKey: string, isCurrent: boolean) {
  const [wantsRest, setWantsRest] = useState(false);
  const isSought = useView('q') !== undefined;
  const isTraced = useOrigin().text !== undefined;
  const start = useLateAnswer('shownEntry', [entryKey, false]);
  const needsRest = start.data?.hasMore && (wantsRest || (isCurrent && (isSought || isTraced)));
  if (needsRest && !wantsRest) setWantsRest(true);
  const whole = useLateAnswer('shownEntry', needsRest ? [entryKey, true] : undefined);
  if (start.error ?? whole.error) throw start.error ?? whole.error;
  return { entry: whole.data ?? start.data, isLoading: needsRest && !whole.data, loadRest: () => setWantsRest(true) };
}

export const EntryRow = memo(function EntryRow({ entryKey, agent, goesOn, isFarBelow, isCurrent, height, choose }: Props) {
  const { entry, isLoading, loadRest } = useEntry(entryKey, isCurrent);
  const { parts } = useOrigin();
  if (!entry) return <div aria-busy={entry === undefined} style={{ height }} />;
  const { kind, spanId, depth, branch, isAnswer, tokens } = entry;
  const part = kind === 'branch' || kind === 'handoff' ? undefined : parts.get(spanId);
  const rails = Array.from({ length: Math.min(depth, MOST_RAILS) }, (_, at) => (
    <span key={at} className={`mr-2.5 w-0.5 shrink-0 bg-line-strong/70 ${branch && at === depth - 1 ? 'mt-2 rounded-t' : ''}`} />
  ));
  if (branch)
    return (
      <div data-entry={kind} className="flex px-4">
        {rails}
        <p className="flex items-center gap-1.5 pt-2 pb-1 text-xs font-medium text-muted">
          <Split aria-hidden className="size-3 rotate-180" />
          {branchText(branch)}
        </p>
      </div>
    );

  function onClick(event: MouseEvent<HTMLElement>): void {
    if (!endsSelection(event) && !(event.target as Element).closest('button, a, summary')) choose(entryKey);
  }
  const lit =
    part === 'origin' ? 'shadow-[inset_3px_0_var(--color-trouble)]' : part ? 'shadow-[inset_3px_0_var(--color-origin)]' : '';
  const wash = isCurrent ? 'bg-accent-soft' : kind === 'user' ? 'bg-sunken hover:bg-hover' : 'hover:bg-hover/60';
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- The list has the keys.
    <div
      data-entry={kind}
      data-text-span={spanId}
      data-path={part}
      aria-busy={isLoading || undefined}
      aria-current={isCurrent || undefined}
      className={`flex px-4 ${wash} ${lit}`}
      onClick={onClick}
    >
      {rails}
      <div
        className={`grid min-w-0 flex-1 items-start gap-x-3 @xl:grid-cols-[var(--speaker)_minmax(0,1fr)_5.5rem] ${goesOn ? 'py-1' : 'border-t pt-2 pb-1'}`}
        style={{ '--speaker': `calc(10.5rem - ${Math.min(depth, 3) * 12}px)` } as object}
      >
        <div className="min-w-0">
          {goesOn || <Speaker entry={entry} agent={agent} />}
          {goesOn && isFarBelow && entry.items.some(({ type }) => type === 'said') && (
            <span className="hidden truncate pl-3.5 text-xs leading-[19px] text-muted select-none @xl:block">{entry.agent}</span>
          )}
          {(isAnswer || part === 'origin') && (
            <span className="flex gap-1 pl-3.5 select-none">
              {isAnswer && <Badge tone="accent">answer</Badge>}
              {part === 'origin' && <Badge tone="warning">origin</Badge>}
            </span>
          )}
        </div>
        <div className="min-w-0 space-y-1">
          <EntryContext value={{ entryKey, loadRest }}>
            {entry.handoff && <Handoff entry={entry} agent={agent} />}
            <UnsourcedMarks spanKey={spanId}>
              <Items entry={entry} />
            </UnsourcedMarks>
            {entry.state && <StateWrites writes={entry.state} />}
            <Outcome entry={entry} />
          </EntryContext>
        </div>
        <p
          title={entry.name}
          className="hidden text-right text-xs leading-[19px] whitespace-nowrap text-muted tabular-nums select-none @xl:block"
        >
          {[entry.duration !== undefined && duration(entry.duration), tokens && compact(tokens)].filter(Boolean).join(' · ')}
        </p>
      </div>
    </div>
  );
});
