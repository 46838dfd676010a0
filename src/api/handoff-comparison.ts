import type { Analysis } from '../analysis/analyse';
import { forwardedIn, producedFor, receivedBy } from '../analysis/handoffs/stages';
import { deliveredAround, leftOutOf, quotesBrief, toldTo } from '../analysis/handoffs/left-out';
import { messageTable } from '../analysis/messages/table';
import { objectIn } from '../json/embedded';
import { lostFields } from '../analysis/handoffs/lost-fields';
import { NgramIndex } from '../analysis/text/ngram-index';
import { resultOf, type Quote } from '../analysis/turns/turn-text';
import type { IndexIntoHandoffs } from './handoffs';
import { shown, withDifferences, type MarkedText } from './marked-text';
import { spanHandle, type SpanHandle } from '../analysis/span-label';

export interface Stage extends MarkedText {
  span: SpanHandle;
}

/** A hand-off at each of its stages. A stage is `undefined` when it is not recorded. */
export async function handoffComparison(analysis: Analysis, index: IndexIntoHandoffs) {
  const handoff = analysis.handoffs[index];
  if (!handoff) return null;
  await messageTable(analysis);
  const told = toldTo(analysis, handoff);
  const forwarded = forwardedIn(analysis, handoff);
  const produced = producedFor(analysis, handoff, forwarded);
  const received = receivedBy(analysis, handoff);
  const returned = handoff.receiver && resultOf(analysis, handoff.receiver);
  const delivered = { text: deliveredAround(analysis, handoff).join('\n') };
  const stage = ({ span, text }: Quote, ...others: ({ text: string } | undefined)[]): Stage => ({
    span: spanHandle(analysis, span),
    ...(others.some(Boolean) ? withDifferences(text, new NgramIndex(...others.map((other) => other?.text ?? ''))) : shown(text)),
  });
  const toldStage = told && stage(told);
  if (toldStage && received && !received.isPartial) toldStage.ranges = leftOutOf(toldStage.text, delivered.text);
  const isScaffold =
    produced && received && !objectIn(produced.text) && quotesBrief(produced.text, new NgramIndex(received.text));
  return {
    from: handoff.from,
    to: handoff.to,
    /** Of the run's hand-offs. */
    count: analysis.handoffs.length,
    isReceived: handoff.receiver !== undefined,
    /** What the sender had been told. Marked: the clauses and values that reached none of its receivers. */
    told: toldStage,
    /** Marked: what the later stages lack. What a prompt holds did get through, if only as shared history or to another worker. */
    produced: produced && (isScaffold ? stage(produced) : stage(produced, forwarded, received, received && delivered)),
    /** Marked: what the prompt lacks. A receiver's own input may be a whole state, most of which was never meant for its prompt. */
    forwarded: forwarded && {
      ...(forwarded.evidence === 'recorded' || forwarded.isArguments ? stage(forwarded, received) : stage(forwarded)),
      evidence: forwarded.evidence,
    },
    /** Marked: what the earlier stages lack, such as the receiver's own instructions. */
    received: received && { ...stage(received, forwarded, produced), isPartial: received.isPartial },
    /** The sender resumes with the receiver's result. */
    isReturned: handoff.kind === 'delegate',
    returned: returned && stage(returned),
    lostFields: lostFields(analysis, handoff)?.fields.map(({ path }) => path) ?? [],
  };
}
