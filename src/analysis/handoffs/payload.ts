import { parseEmbedded } from '../../json/embedded';
import { readable } from '../../json/outline';
import { asObject, asText } from '../../json/value';
import { messageText, type Payload } from '../../trace/content';
import type { Evidence } from '../../trace/facts';
import { nameKey } from '../../trace/ids';
import type { Run } from '../../trace/run';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Handoff } from './handoffs';
import { modelCalls, turnInput } from '../turns/turn-content';
import type { Turns } from '../turns/turns';

export interface PayloadPiece {
  source: 'recorded' | 'arguments' | 'note' | 'input';
  span: IndexIntoSpans;
  payload: Payload;
}

interface HandoffPayload {
  reason: string | null;
  evidence: Evidence;
  /** Empty when the trace holds no content. */
  pieces: PayloadPiece[];
}

const hasContent = (text: string | undefined): text is string =>
  text !== undefined && !/^\s*(?:\{\s*\}|\[\s*\]|null)?\s*$/.test(text);

/** The recorded payload, else the transfer's arguments together with the receiver's first input. */
export function handoffPayload(run: Run, turns: Turns, handoff: Handoff): HandoffPayload {
  const carriers = [
    ...(handoff.receiver?.spans.filter((index) => run.facts[index]!.recordsHandoff).slice(0, 2) ?? []),
    ...handoff.calls,
  ];
  const reason = carriers.map((index) => run.content(index).delegationReason).find(Boolean);
  for (const span of carriers) {
    const text = run.content(span).handoffPayload;
    if (text !== undefined)
      return { reason: reason ?? null, evidence: 'recorded', pieces: [{ source: 'recorded', span, payload: { text } }] };
  }

  const pieces = sentPieces(run, turns, handoff);
  const argued = asObject(parseEmbedded(pieces.find(({ source }) => source === 'arguments')?.payload.text ?? ''));
  const input = handoff.receiver && turnInput(run, turns, handoff.receiver);
  // The receiver's instructions are its own, not something that it was handed.
  const messages = input?.payload.messages?.filter(({ role }) => role !== 'system');
  if (input && messages?.length !== 0)
    pieces.push({ source: 'input', span: input.span, payload: messages ? { messages, cut: input.payload.cut } : input.payload });
  return { reason: reason ?? asText(argued.reason) ?? null, evidence: 'inferred', pieces };
}

/** The call's arguments and what the sender said with it. A bare transfer span has neither: they are in the model's output before it. */
function sentPieces(run: Run, turns: Turns, { calls, sender, to, kind }: Handoff): PayloadPiece[] {
  const pieces: PayloadPiece[] = [];
  // A turn that is its own call addresses its result to the receiver.
  const result = kind === 'message' && sender && calls[0] === sender.span ? run.content(sender.span).output : undefined;
  if (result) return [{ source: 'arguments', span: calls[0]!, payload: result }];
  const tool = calls.find((index) => turns.kinds[index] === 'tool' && hasContent(run.content(index).input?.text));
  if (tool !== undefined) pieces.push({ source: 'arguments', span: tool, payload: run.content(tool).input! });
  if (!sender || calls.length === 0 || (tool !== undefined && kind !== 'transfer')) return pieces;

  const span = modelCalls(sender, turns).findLast((index) => index < calls[0]!);
  const parts = (span === undefined ? undefined : run.content(span).output?.messages)?.flatMap((message) => message.parts) ?? [];
  const [callId, toolName] = [run.content(calls[0]!).toolCallId, run.facts[calls[0]!]!.tool];
  const target = nameKey(turns.agents.names[to]!);
  const requests = parts.filter((part) => part.type === 'tool-call');
  const request =
    requests.find(({ id }) => id && id === callId) ??
    requests.find(({ name }) => name === toolName || nameKey(name).endsWith(target));
  if (span === undefined || !request) return pieces;
  if (tool === undefined && hasContent(request.arguments))
    pieces.push({ source: 'arguments', span, payload: { text: request.arguments } });
  const note = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  if (note.trim()) pieces.push({ source: 'note', span, payload: { text: note } });
  return pieces;
}

function pieceText({ messages, text }: Payload): string {
  if (!messages) return readable(text);
  const label = (role: string) => (messages.length > 1 ? `${role}: ` : '');
  return messages.map((message) => label(message.name ?? message.role) + readable(messageText(message))).join('\n');
}

/** The whole payload as one text. An input that is just the call's argument is not said again. */
export const payloadAsText = ({ pieces }: HandoffPayload): string | null =>
  pieces.length > 0 ? [...new Set(pieces.map(({ payload }) => pieceText(payload)))].join('\n\n') : null;
