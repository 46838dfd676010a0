import type { Analysis } from '../analysis/analyse';
import { HANDOFF_RULES } from '../analysis/handoffs/handoffs';
import { handoffPayload, payloadAsText } from '../analysis/handoffs/payload';
import { spanHandle } from '../analysis/span-label';
import { statementsIn } from '../analysis/text/fields';
import { turnOutput } from '../analysis/turns/turn-content';
import { payloadText } from '../trace/content';
import { payloadsGone } from '../trace/payload-markers';
import { spanKey } from '../trace/run';
import { excerpt } from '../trace/wording';

/** A position in the run's hand-offs, which are in order of time. */
export type IndexIntoHandoffs = number;

export function handoffDetail(analysis: Analysis, index: IndexIntoHandoffs) {
  const { run, turns } = analysis;
  const handoff = analysis.handoffs[index]!;
  const payload = handoffPayload(run, turns, handoff);
  const handle = (span: number | undefined) => (span === undefined ? undefined : spanHandle(analysis, span));
  return {
    index,
    from: handoff.from,
    to: handoff.to,
    kind: handoff.kind,
    /** From the start of the run. */
    at: run.spans[handoff.span]!.start - run.start,
    /** Of the hand-off itself, with how it is known. */
    edgeEvidence: handoff.evidence,
    basis: HANDOFF_RULES[handoff.rule].basis,
    reason: payload.reason,
    /** Of the payload. */
    evidence: payload.evidence,
    pieces: payload.pieces.map((piece) => ({ ...piece, span: spanHandle(analysis, piece.span) })),
    text: payloadAsText(payload),
    /** Why its payloads were removed, if they were. */
    gone: [handoff.span, ...handoff.calls].map((span) => payloadsGone(run.spans[span]!)).find(Boolean),
    sender: handle(handoff.sender?.span),
    call: handle(handoff.calls[0]),
    receiver: handle(handoff.receiver?.span),
  };
}

export type HandoffDetail = ReturnType<typeof handoffDetail>;

export function edgeHandoffs({ handoffs }: Analysis, from: number, to: number): IndexIntoHandoffs[] {
  return handoffs.flatMap((handoff, index) => (handoff.from === from && handoff.to === to ? [index] : []));
}

/** Every hand-off in order of time, without its payload. */
export const handoffArrows = ({ run, handoffs }: Analysis) =>
  handoffs.map(({ from, to, kind, span, evidence, receiver }) => ({
    from,
    to,
    kind,
    at: run.spans[span]!.start - run.start,
    key: spanKey(run, span),
    isInferred: evidence === 'inferred',
    isReceived: receiver !== undefined,
  }));

export type HandoffArrow = ReturnType<typeof handoffArrows>[number];

/** A hand-off in one line: its reason, else the gist of what was passed. */
export function handoffGist({ run, turns, handoffs }: Analysis, index: IndexIntoHandoffs): string {
  const { reason, pieces } = handoffPayload(run, turns, handoffs[index]!);
  const piece = pieces.find(({ source }) => source === 'note') ?? pieces[0];
  // The input of a graph's node is the whole state, and what is new in it is the sender's result.
  const { sender, kind } = handoffs[index]!;
  const result = piece?.source === 'input' && kind === 'transfer' && sender ? turnOutput(run, turns, sender) : undefined;
  const payload = (result ?? piece)?.payload;
  const text = payloadText(payload?.messages ? { messages: payload.messages.slice(-1) } : payload);
  return excerpt(reason ?? statementsIn(text).join(' · '));
}
