import { AgentDot } from '../../kit/Agent';
import { EvidenceBadge } from '../../kit/Fields';
import { SpanLink } from '../../kit/links';
import { useHost } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { FailureMode, FindingFigures, FindingTitle, QUOTE } from './FindingParts';
import { useFindings } from './findings-context';

/** The detections that touch a span, each with all of its evidence. */
export function SpanFindings({ spanKey }: { spanKey: string }) {
  const { view } = useHost();
  const select = useSelect();
  const findings = useFindings();
  return findings?.cardsOf.get(spanKey)?.map((position) => {
    const card = findings.cards[position]!;
    const { type, origin, handoff, evidence } = card;
    const isOrigin = origin.key === spanKey;
    return (
      <div key={position} className="space-y-1.5 rounded-lg border border-warning/25 bg-warning-soft/30 px-3 py-2 wrap-anywhere">
        <FindingTitle card={isOrigin ? card : { ...card, rank: undefined }} />
        <p>
          {card.message} {isOrigin && card.reason}
        </p>
        {card.quotes.map(({ span, text }, index) => (
          <blockquote key={index} className={QUOTE}>
            <AgentDot agent={span.agent} />{' '}
            {span.key === spanKey ? <span className="text-muted">{span.label}</span> : <SpanLink span={span} />} {text}
          </blockquote>
        ))}
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
          {evidence !== 'judged' && <EvidenceBadge evidence={evidence} />}
          <FindingFigures card={card} />
          {!isOrigin && <SpanLink span={origin}>Go to where it began</SpanLink>}
          {handoff !== undefined && (
            <button className="link" onClick={() => select.handoff(handoff)}>
              Inspect the hand-off
            </button>
          )}
          {type === 'ignored-result' && (
            <button className="link" onClick={() => view.visit({ tab: 'exclusions' })}>
              See what the merge used
            </button>
          )}
        </p>
        {card.mast && <FailureMode mast={card.mast} />}
      </div>
    );
  });
}
