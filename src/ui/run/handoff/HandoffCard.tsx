import type { HandoffDetail } from '../../../api/handoffs';
import { plural } from '../../../trace/wording';
import { AgentButton } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { HowToRecord } from '../../kit/Disclosure';
import { Code } from '../../kit/Empty';
import { EvidenceBadge, NotRecorded } from '../../kit/Fields';
import { Highlight } from '../../kit/Highlight';
import { SpanLink } from '../../kit/links';
import { useRawText } from '../../kit/text-buttons';
import { useAnswer, useView } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { useFindings } from '../detections/findings-context';
import { Gone, PayloadView } from '../span/PayloadView';

const VERBS = { delegate: 'delegated to', transfer: 'transferred to', message: 'sent a message to' };
const SOURCES = {
  recorded: undefined,
  arguments: 'Arguments of the call',
  note: 'Said with the transfer',
  input: 'The receiver’s first input',
};
/** A transfer hands over the whole history. Its end is what matters, so the rest starts folded. */
const MESSAGES_UNFOLDED = 3;

export function HandoffCard({ handoff, title = 'Hand-off payload' }: { handoff: HandoffDetail; title?: string }) {
  const { pieces, sender, call, receiver } = handoff;
  const selected = useView('span');
  const select = useSelect();
  const lost = useFindings()?.handoffs.get(handoff.index)?.lostFields ?? 0;
  const [isRaw, buttons] = useRawText(handoff.text ?? '', 'payload');
  const jumps = [
    [sender, 'Sender’s turn'],
    [call, 'Call'],
    [receiver, 'Receiver’s turn'],
  ] as const;
  return (
    <section aria-label="Hand-off payload" className="space-y-2 rounded-lg border border-accent-line bg-accent-wash p-3">
      <div className="flex flex-wrap items-center gap-x-1.5">
        <h3 className="eyebrow mr-auto">{title}</h3>
        {handoff.text !== null && (
          <>
            <EvidenceBadge evidence={handoff.evidence} />
            {buttons}
          </>
        )}
      </div>
      <p className="flex flex-wrap items-center gap-x-2">
        <AgentButton agent={handoff.from} /> <span className="text-muted">{VERBS[handoff.kind]}</span>{' '}
        <AgentButton agent={handoff.to} />
      </p>
      <p className="wrap-anywhere">
        <span className="text-muted">Reason:</span> {handoff.reason ? <Highlight text={handoff.reason} /> : <NotRecorded />}
      </p>
      {pieces.map(({ source, span, payload }) => (
        <div key={source} className="space-y-1">
          {SOURCES[source] && (
            <p className="pt-1 text-xs text-muted">
              {span.key === selected ? SOURCES[source] : <SpanLink span={span}>{SOURCES[source]}</SpanLink>}
            </p>
          )}
          <PayloadView
            payload={payload}
            isRaw={isRaw}
            isBare
            folded={Math.max(0, (payload.messages?.length ?? 0) - MESSAGES_UNFOLDED)}
            foldedAs="earlier"
          />
        </div>
      ))}
      <p className="flex flex-wrap items-center gap-2 text-xs">
        {lost > 0 && <Badge tone="warning">{plural(lost, 'field')} lost</Badge>}
        <button className="link" onClick={() => select.handoff(handoff.index)}>
          Compare with the sender’s output and the prompt
        </button>
      </p>
      <div className="space-y-1 border-t border-accent-line/60 pt-2 text-xs text-muted">
        {!receiver && <p className="text-warning">The receiver has no turn after this call.</p>}
        {handoff.gone && <Gone why={handoff.gone} />}
        {handoff.evidence === 'inferred' && !handoff.gone && (
          <div>
            {pieces.length === 0 ? 'The payload is not recorded.' : 'What was really forwarded is not recorded.'}{' '}
            <HowToRecord>
              Set <Code>handoff.payload</Code>
              {!handoff.reason && (
                <>
                  {' '}
                  and <Code>delegation.reason</Code>
                </>
              )}{' '}
              on the receiver’s span.
            </HowToRecord>
          </div>
        )}
        {handoff.edgeEvidence === 'inferred' && <p>The hand-off itself is inferred: {handoff.basis}.</p>}
        <p className="flex flex-wrap gap-x-3" title={`Known because ${handoff.basis}.`}>
          {jumps.map(
            ([span, text]) =>
              span &&
              span.key !== selected && (
                <SpanLink key={text} span={span}>
                  {text}
                </SpanLink>
              ),
          )}
        </p>
      </div>
    </section>
  );
}

/** One of many hand-offs, fetched when it is shown. */
export function ListedHandoff({ index, title }: { index: number; title?: (handoff: HandoffDetail) => string }) {
  const { data: handoff } = useAnswer('handoffDetail', index);
  return handoff ? (
    <HandoffCard handoff={handoff} title={title?.(handoff)} />
  ) : (
    <div aria-busy className="h-32 rounded-lg border" />
  );
}
