import { append } from '../../json/collections';
import { payloadText } from '../../trace/content';
import { isWithin, type IndexIntoSpans } from '../../trace/tree';
import { excerpt } from '../../trace/wording';
import { perAnalysis, type Analysis } from '../analyse';
import { isSamePart } from '../messages/identity';
import { isInstruction, type Exchange, type MessageRow } from '../messages/rows';
import { exchangeAt, inputsOf, tableOf } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import { gapIn, type Gap } from './gaps';
import type { Holder, Holders } from './holders';
import { pastedFrom } from './pasted';

export type Source = 'user' | 'tool' | 'model' | 'program' | 'unknown';

/** One step back from a row: the rows that it has the text from, or else what kind of source it is. */
export type StepBack =
  { from: Holder[]; isInferred?: boolean; source?: undefined } | { source: Source; gap?: Gap; from?: undefined };

/** How many of a prompt's messages that hold the text are followed, the earliest first. */
const FOLLOWED = 6;
const LATE_ROWS = 16;

/** By call: the turns that it delegated to, which may be recorded beside it. By transfer call: none. */
const delegations = perAnalysis(({ handoffs }) => {
  const turns = new Map<IndexIntoSpans, IndexIntoSpans[]>();
  for (const { calls, kind, receiver } of handoffs)
    for (const call of calls)
      if (kind === 'transfer') turns.set(call, []);
      else if (receiver) append(turns, call, receiver.span);
  return turns;
});

/** The last row that holds the text, of those written inside any of the spans. */
export function lastWrittenIn(
  holders: Holders,
  analysis: Analysis,
  tops: IndexIntoSpans[],
  except?: IndexIntoSpans,
): Holder | undefined {
  const { bySpan } = tableOf(analysis);
  const rows: MessageRow[] = [];
  for (const top of tops) {
    const turn = analysis.turns.turnOf[top];
    const end = analysis.run.after[turn?.span === top && turn.isImplicit ? turn.spans.at(-1)! : top]!;
    for (let span = top; span < end; span++) if (span !== except) for (const row of bySpan.get(span)?.wrote ?? []) rows.push(row);
  }
  const holderOf = holders.in(analysis);
  const row = rows.sort((a, b) => b.index - a.index).find(holderOf);
  return row && holderOf(row);
}

function pasted(holders: Holders, { analysis, row }: Holder): StepBack | undefined {
  const found = pastedFrom(holders, analysis, {
    span: row.span,
    copy: row.text,
    limit: row.index,
    isInstruction: isInstruction(row),
  });
  return found && { from: [found.holder], isInferred: !found.isCertain };
}

function fromPrompt(holders: Holders, holder: Holder, exchange: Exchange): StepBack {
  const { analysis } = holder;
  const inputs = inputsOf(tableOf(analysis), exchange);
  const given = holders.among(analysis, inputs).sort((a, b) => a.row.index - b.row.index);
  if (given.length > 0) return { from: [...new Set(given)].slice(0, FOLLOWED) };
  // A turn with no recorded call may have used tools, or asked other agents.
  const inner = exchange.kind === 'agent' ? lastWrittenIn(holders, analysis, [exchange.span], exchange.span) : undefined;
  if (inner) return { from: [inner], isInferred: true };
  const gap = gapIn(analysis, exchange, inputs);
  return gap ? { source: 'unknown', gap } : { source: 'model' };
}

/** A tool's arguments come from the model call that asked for it, in a call or in its words, else from code. */
function fromArguments(holders: Holders, holder: Holder, { span, request }: Exchange): StepBack {
  const { analysis } = holder;
  const call = request?.span ?? timelineOf(analysis).callBefore(analysis.turns.turnOf[span], span);
  const reply = exchangeAt(analysis, call);
  const asked = holders.among(analysis, request ? [request] : (reply?.wrote ?? []));
  if (asked.length > 0) return { from: asked.slice(-1) };
  if (call !== undefined && !reply?.wrote.length) return { source: 'unknown', gap: 'request' };
  return pasted(holders, holder) ?? (request ? { source: 'program' } : { source: 'unknown', gap: 'request' });
}

/** In a coding agent's log, a sub-agent's reply may come back through a later call than the one that started it. */
function collectedReply(holders: Holders, { analysis, row }: Holder): Holder | undefined {
  const turn = analysis.turns.turnOf[row.span];
  if (!turn || !analysis.run.content(tableOf(analysis).bySpan.get(row.span)?.request?.span ?? row.span).logged) return undefined;
  const timeline = timelineOf(analysis);
  const replies = timeline.turns
    .filter(({ above }) => above?.agent === turn.agent)
    .flatMap((worker) => exchangeAt(analysis, timeline.modelCalls(worker).at(-1))?.wrote ?? []);
  const isQuoted = ({ text }: MessageRow) => row.text.includes(JSON.stringify(text)) || row.text.includes(`>\n${text}\n<`);
  return holders.among(analysis, replies).findLast((reply) => reply.row.index < row.index && isQuoted(reply.row));
}

function fromResult(holders: Holders, holder: Holder, { span, given }: Exchange): StepBack {
  const { analysis } = holder;
  const delegates = delegations(analysis).get(span);
  if (delegates?.length === 0) return pasted(holders, holder) ?? { source: 'program' };
  const beside = (delegates ?? []).filter((turn) => !isWithin(analysis.run, span, turn));
  const inner = lastWrittenIn(holders, analysis, [span, ...beside], span) ?? collectedReply(holders, holder);
  if (inner) return { from: [inner] };
  // A result that echoes its arguments, as errors do, is no source. One that only rounds to the same is.
  const echoed = holders.among(analysis, given).filter(({ place }) => place.isExact || !holder.place.isExact);
  return echoed.length > 0 ? { from: echoed } : { source: 'tool' };
}

/** What a step stores comes from a call inside it, else from what it was given, else from its code. */
function fromStep(holders: Holders, holder: Holder): StepBack {
  const inner = lastWrittenIn(holders, holder.analysis, [holder.row.span], holder.row.span);
  if (inner) return { from: [inner] };
  const { input } = holder.analysis.run.content(holder.row.span);
  const isOwn = input !== undefined && !input.cut && !holders.isTakenFrom(payloadText(input));
  return (isOwn ? undefined : pasted(holders, holder)) ?? { source: 'program' };
}

/** A message of the user's that this run has only as history, in the run that it began. */
function saidEarlier(holders: Holders, { analysis, row }: Holder): Holder | undefined {
  const { goal } = analysis.task;
  if (goal && excerpt(row.text, goal.text.length) === goal.text) return undefined;
  for (const run of analysis.earlierRuns?.().toReversed() ?? []) {
    const same = tableOf(run).rows.find((other) => other.author === 'user' && other.text === row.text);
    if (same) return holders.in(run)(same);
  }
  return undefined;
}

export function stepBack(holders: Holders, holder: Holder): StepBack {
  const { analysis, row } = holder;
  const exchange = tableOf(analysis).bySpan.get(row.span);
  if (holder.isStored || (row.isOutput && row.author === 'program')) return fromStep(holders, holder);
  if (exchange?.kind === 'tool') return (row.isOutput ? fromResult : fromArguments)(holders, holder, exchange);
  if (row.isOutput && row.author === 'model') return fromPrompt(holders, holder, exchange!);
  if (row.isOutput && row.author === 'tool') {
    // A group chat's executor runs the code of the message before.
    const code = holders.among(analysis, exchange!.given);
    return code.length > 0 ? { from: code } : { source: 'tool' };
  }
  // A result is its tool's, even where that tool's clock puts it after the prompt that holds it.
  const late =
    row.author === 'tool'
      ? tableOf(analysis)
          .rows.slice(row.index, row.index + LATE_ROWS)
          .find((other) => other.isOutput && other.author === 'tool' && isSamePart(other.part, row.part))
      : undefined;
  if (late && holders.in(analysis)(late)) return { from: [holders.in(analysis)(late)!] };
  const said = row.author === 'user' ? saidEarlier(holders, holder) : undefined;
  if (said) return { from: [said] };
  // In a prompt, the user's role is also how frameworks pass on results and history.
  if (row.author === 'user' && exchange?.kind !== 'model') return { source: 'user' };
  const copied = pasted(holders, holder);
  // The user may say what an earlier message says, but not what only code had seen.
  if (copied?.from && (row.author !== 'user' || !copied.isInferred || copied.from[0]!.isStored)) return copied;
  return row.author === 'model' ? { source: 'unknown', gap: 'history' } : { source: row.author };
}
