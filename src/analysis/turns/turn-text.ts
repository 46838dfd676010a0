import { partText, payloadText, type Part, type Payload } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import type { MessageRow } from '../messages/rows';
import { exchangeAt } from '../messages/table';
import { timelineOf } from './timeline';
import { turnInput, turnOutput } from './turn-content';
import { agentAt, type Turn } from './turns';

/** A text, and the span on which it is recorded. */
export interface Quote {
  span: IndexIntoSpans;
  text: string;
}

/** What a model call wrote. */
export const replyOf = (analysis: Analysis, span: IndexIntoSpans | undefined): Part[] =>
  exchangeAt(analysis, span)?.wrote.map(({ part }) => part) ?? [];

export const partsOf = (payload: Payload | undefined): Part[] =>
  payload?.messages?.flatMap(({ parts }) => parts) ?? (payload ? [{ type: 'text', text: payload.text! }] : []);

export const spokenText = (parts: readonly Part[]): string =>
  parts
    .flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('\n')
    .trim();

/** A message's words, else the arguments of its call, which is how structured answers often come. */
const gistOf = (parts: readonly Part[]) =>
  spokenText(parts) || (parts.findLast((part) => part.type === 'tool-call')?.arguments ?? '');

/** The gist of an output's last message. */
export const answerIn = (payload: Payload | undefined): string =>
  gistOf(payload?.messages?.at(-1)?.parts ?? []) || payloadText(payload);

/** What a turn came back with. Its last model call is asked first, since a turn's own output may be a graph's whole state. */
export function resultOf(analysis: Analysis, turn: Turn): Quote | undefined {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const span = timeline.modelCalls(turn).at(-1);
  const reply = replyOf(analysis, span);
  const text = gistOf(reply) || reply.map(partText).join('\n');
  if (text) return { span: span!, text };
  const own = turnOutput(run, turns, turn);
  if (own) return { span: own.span, text: answerIn(own.payload) };
  const call = timeline.handoffsTo(turn).find(({ kind }) => kind === 'delegate')?.calls[0];
  const returned = call === undefined ? '' : answerIn(run.content(call).output);
  return returned ? { span: call!, text: returned } : undefined;
}

/** What a turn was asked: the last message of its input. */
export function briefOf(analysis: Analysis, turn: Turn): string | undefined {
  const { run, turns } = analysis;
  const own = turn.isImplicit ? undefined : run.content(turn.span).input;
  const last = own ? undefined : exchangeAt(analysis, timelineOf(analysis).modelCalls(turn)[0])?.given.at(-1);
  if (last) return partText(last.part);
  const payload = turnInput(run, turns, turn)?.payload;
  return payloadText(payload?.messages ? { messages: payload.messages.slice(-1) } : payload) || undefined;
}

export interface Prompt extends Quote {
  /** Its messages, as the table has them. A span that only wraps others has none there. */
  rows: readonly MessageRow[];
  /** Some of it was cut or redacted, so a text that it lacks may have been there. */
  isPartial: boolean;
}

export const textOfRows = (rows: readonly MessageRow[]): string => rows.map(({ part }) => partText(part)).join('\n\n');

/** All that a span was given, instructions included. A call that continues others also has what those were given after `since`. */
export function promptOf(analysis: Analysis, span: IndexIntoSpans | undefined, since = Infinity): Prompt | undefined {
  if (span === undefined) return undefined;
  const exchange = exchangeAt(analysis, span);
  if (exchange?.kind === 'model') {
    const { given, isPartial, continues } = exchange;
    const pieces = [given];
    for (let earlier = continues; earlier && analysis.run.spans[earlier.span]!.start >= since; earlier = earlier.continues)
      pieces.push(earlier.given);
    const rows = pieces.length > 1 ? pieces.reverse().flat() : given;
    return rows.length > 0 ? { span, rows, text: textOfRows(rows), isPartial: isPartial || continues !== undefined } : undefined;
  }
  const { input, redacted } = analysis.run.content(span);
  const isPartial = Boolean(input?.cut || redacted?.length || analysis.run.spans[span]!.dropped);
  return payloadText(input) ? { span, rows: [], text: payloadText(input), isPartial } : undefined;
}

export const agentName = ({ turns }: Analysis, span: IndexIntoSpans): string => agentAt(turns, span) ?? 'The run';
