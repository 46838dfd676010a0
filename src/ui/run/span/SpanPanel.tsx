import { useLayoutEffect, useRef } from 'react';
import type { MergeRole, SpanDetail } from '../../../api/span';
import { compact, dollars, duration, plural } from '../../../trace/wording';
import { AgentButton } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { Highlight } from '../../kit/Highlight';
import { KIND_NAMES, KindIcon } from '../../kit/KindIcon';
import { LongText } from '../../kit/LongText';
import { useFirstMarkInView } from '../../kit/marks';
import { Paged } from '../../kit/Paged';
import { Tabs } from '../../kit/Tabs';
import { SpanLink } from '../../kit/links';
import { SpanActions } from '../../replay/SpanActions';
import { useAnswer, useHost, useRun, useView } from '../../state/hooks';
import { useSpanChoice } from '../../state/selection';
import { SpanFindings } from '../detections/SpanFindings';
import { HandoffCard, ListedHandoff } from '../handoff/HandoffCard';
import { ScoreList } from '../notes/ScoreList';
import { AddSpanNote, SpanNotes } from '../notes/SpanNotes';
import { InputOutput } from './InputOutput';
import { CutOff } from './PayloadView';
import { AttributesView, EventsView, RawView } from './RecordViews';
import { SpanFacts } from './SpanFacts';
import { useSectionOfMatch } from './use-section-of-match';

function Heading({ detail }: { detail: SpanDetail }) {
  const figures = [
    !Number.isNaN(detail.duration) && duration(detail.duration) + (detail.isTimeEstimated ? ' (estimated)' : ''),
    detail.at > 0 && `starts at ${duration(detail.at)}`,
    detail.subtreeTokens > 0 && `${compact(detail.subtreeTokens)} tokens`,
    detail.costUsd !== undefined && dollars(detail.costUsd),
    detail.stopReason && `stopped: ${detail.stopReason.replaceAll('_', ' ')}`,
  ];
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <KindIcon kind={detail.kind} agent={detail.agent} />
        <h2 className="max-w-[calc(100%-1.5rem)] text-[15px] font-semibold wrap-anywhere">
          <Highlight text={detail.label} />
        </h2>
        <span className="flex shrink-0">
          <Badge>{detail.role ?? KIND_NAMES[detail.kind]}</Badge>
        </span>
        <span title={detail.spanId} className="ml-auto font-mono text-xs text-muted">
          {detail.spanId.replace(/^span_/, '').slice(0, 8)}
        </span>
      </div>
      <p className="text-xs text-muted">{figures.filter(Boolean).join(' · ')}</p>
      {detail.kind !== 'agent' && detail.agent >= 0 && (
        <p className="flex flex-wrap items-center gap-x-2 text-xs">
          <AgentButton agent={detail.agent} />
          {detail.receivingTurn && <SpanLink span={detail.receivingTurn}>See what this turn was handed</SpanLink>}
        </p>
      )}
    </div>
  );
}

function Warnings({ detail: { error, redacted, dropped, isPlaceholder } }: { detail: SpanDetail }) {
  const { isGrowing } = useRun().summary;
  const note = 'rounded-lg bg-warning-soft/50 px-3 py-2 wrap-anywhere';
  return (
    <>
      {isPlaceholder && (
        <p className={note}>
          {isGrowing
            ? 'This span has not ended, so only its children have arrived.'
            : 'Other spans name this one as their parent, but it is not in the trace.'}{' '}
          Its times here are those of its children.
        </p>
      )}
      {error && (
        <div className="max-h-56 space-y-0.5 overflow-y-auto rounded-lg bg-error-soft/60 px-3 py-2 whitespace-pre-wrap wrap-anywhere">
          <p className="font-semibold text-error">{error.code ? `Error: ${error.code}` : 'Error'}</p>
          <p>{error.message ? <LongText text={error.message} /> : 'No message is recorded.'}</p>
        </div>
      )}
      {redacted && redacted.length > 0 && (
        <p className={note}>
          <Badge tone="warning">redacted</Badge> Text was removed
          {redacted[0] === 'true' ? '' : ` from ${redacted.join(', ')}`}.
        </p>
      )}
      {dropped > 0 && (
        <p className={note}>
          The emitter dropped {plural(dropped, 'attribute, event or link', 'attributes, events or links')} from this span.
        </p>
      )}
    </>
  );
}

function MergeRoleCard({ role: { merge, outcome, reason, conflicts } }: { role: MergeRole }) {
  return (
    <div
      className={`space-y-1 rounded-lg border px-3 py-2 wrap-anywhere ${conflicts.length > 0 ? 'border-warning/25 bg-warning-soft/30' : ''}`}
    >
      <p className="flex flex-wrap items-center gap-2">
        <span className="eyebrow">In the merge</span>
        {outcome && <Badge tone={outcome === 'selected' ? 'good' : 'neutral'}>{outcome}</Badge>}
        <span className="ml-auto text-xs">
          <SpanLink span={merge} />
        </span>
      </p>
      {reason && (
        <p>
          <LongText text={reason} />
        </p>
      )}
      {conflicts.map(({ other, description, resolution, cut }, index) => (
        <div key={index}>
          <Badge tone="warning">conflicts with {other}</Badge> <LongText text={description} />{' '}
          {resolution && (
            <span className="text-muted">
              Resolved: <LongText text={resolution} />
            </span>
          )}
          {cut && <CutOff what="The record of conflicts" />}
        </div>
      ))}
    </div>
  );
}

export function SpanPanel({ spanKey }: { spanKey: string }) {
  const { view } = useHost();
  const { data: detail } = useAnswer('spanDetail', spanKey);
  const top = useRef<HTMLDivElement>(null);
  const scroller = useRef<Element>(null);
  const [query, choice] = [useView('q'), useSpanChoice()];
  useLayoutEffect(() => {
    scroller.current = top.current?.closest('[role=tabpanel]') ?? null;
    if (scroller.current) scroller.current.scrollTop = 0;
  }, [detail?.key]);
  const search = query && detail?.key === spanKey ? `${choice} ${query}` : undefined;
  useSectionOfMatch(top, spanKey, search);
  useFirstMarkInView(scroller, search, 'match');
  if (!detail) return null;
  const { key } = detail;
  const main = (
    <div key={key} className="space-y-5">
      <InputOutput detail={detail} />
      <SpanFacts detail={detail} />
    </div>
  );
  return (
    <div ref={top} className="space-y-3 p-4">
      <Heading detail={detail} />
      <SpanActions detail={detail}>
        <AddSpanNote spanKey={key} />
      </SpanActions>
      <SpanNotes spanKey={key} />
      <SpanFindings spanKey={key} />
      {detail.handoff && <HandoffCard key={key} handoff={detail.handoff} />}
      <Paged key={`more ${key}`} items={detail.moreHandoffs} size={5}>
        {(index) => <ListedHandoff key={index} index={index} />}
      </Paged>
      <Warnings detail={detail} />
      <ScoreList spanKey={key} />
      {detail.mergeRoles.map((role) => (
        <MergeRoleCard key={role.merge.key} role={role} />
      ))}
      {detail.kind === 'merge' && (
        <p className="flex gap-2">
          <button className="control" onClick={() => view.set({ tab: 'conflicts' })}>
            See its conflicts
          </button>
          <button className="control" onClick={() => view.set({ tab: 'exclusions' })}>
            See what it used and dropped
          </button>
        </p>
      )}
      {!detail.isPlaceholder && (
        <Tabs
          viewKey="section"
          label="Span details"
          tabs={[
            { id: 'content', title: 'Input and output', panel: main },
            { id: 'attributes', title: 'Attributes', panel: <AttributesView spanKey={key} /> },
            { id: 'events', title: 'Events', panel: <EventsView spanKey={key} /> },
            { id: 'raw', title: 'Raw', panel: <RawView spanKey={key} /> },
          ]}
        />
      )}
    </div>
  );
}
