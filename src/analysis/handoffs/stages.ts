import { payloadText } from '../../trace/content';
import type { Evidence } from '../../trace/facts';
import { nameKey } from '../../trace/ids';
import type { Analysis } from '../analyse';
import { handoffPayload } from './payload';
import type { Handoff } from './handoffs';
import { NgramIndex } from '../text/ngram-index';
import { statementsIn } from '../text/fields';
import { timelineOf } from '../turns/timeline';
import { turnInput } from '../turns/turn-content';
import { promptOf, replyOf, resultOf, spokenText, type Prompt, type Quote } from '../turns/turn-text';

interface Forwarded extends Quote {
  evidence: Evidence;
  /** It is the arguments of a call, so all of it was written for the receiver. */
  isArguments: boolean;
}

/** What was passed on: the recorded payload, else the arguments of the call, else the receiver's own input. */
export function forwardedIn({ run, turns }: Analysis, handoff: Handoff): Forwarded | undefined {
  const { calls, receiver } = handoff;
  const carries = (span: number) => run.facts[span]!.recordsHandoff || (turns.kinds[span] === 'agent' && run.content(span).input);
  // This spares decoding a prompt that would not be used.
  if (calls.length === 0 && !receiver?.spans.some(carries)) return undefined;
  const { pieces, evidence } = handoffPayload(run, turns, handoff);
  const piece = pieces.find(({ source }) => source !== 'note');
  // A receiver with no input of its own is known by its prompt alone, which is the next stage.
  if (!piece || (piece.source === 'input' && turns.kinds[piece.span] === 'model')) return undefined;
  return { span: piece.span, text: payloadText(piece.payload), evidence, isArguments: piece.source === 'arguments' };
}

/** What the sender's model wrote last before the hand-off: its call of the receiver, else its words. */
export function producedFor(
  analysis: Analysis,
  { sender, calls, span: start, to }: Handoff,
  forwarded?: Quote,
): Quote | undefined {
  if (!sender) return undefined;
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const [call] = calls;
  const span = timeline.callBefore(sender, call ?? start);
  const parts = replyOf(analysis, span);
  if (parts.length === 0) return timeline.follows(start, sender) ? resultOf(analysis, sender) : undefined;

  const requests = parts.filter((part) => part.type === 'tool-call');
  const callId = call === undefined ? undefined : run.content(call).toolCallId;
  const tool = call === undefined ? undefined : run.facts[call]!.tool;
  const named = requests.filter(({ name }) => name === tool || nameKey(name).endsWith(nameKey(turns.agents.names[to]!)));
  // One reply may call the same worker several times, with no ids to tell the calls apart.
  const sent = named.length > 1 ? new NgramIndex(forwarded?.text ?? '') : undefined;
  const likeness = (text: string) => sent?.share(statementsIn(text)) || 0;
  const request =
    requests.find(({ id }) => id && id === callId) ?? named.sort((a, b) => likeness(b.arguments) - likeness(a.arguments))[0];
  // A transfer whose arguments only name its target leaves the brief to the words around it.
  const isBrief = statementsIn(request?.arguments ?? '').some((value) => value && turns.agents.find(value) !== to);
  const text = isBrief ? request!.arguments : spokenText(parts) || request?.arguments;
  return text ? { span: span!, text } : undefined;
}

/** The prompt of the receiver's first model call, else the input of its turn. */
export function receivedBy(analysis: Analysis, { receiver }: Handoff): Prompt | undefined {
  if (!receiver) return undefined;
  const [first] = timelineOf(analysis).modelCalls(receiver);
  return promptOf(analysis, first ?? turnInput(analysis.run, analysis.turns, receiver)?.span);
}
