import { partText, payloadText } from '../../../trace/content';
import { append } from '../../../json/collections';
import { PERSON, spaced } from '../../../trace/lexicon';
import { isPlaceholder } from '../../../trace/span';
import type { IndexIntoSpans } from '../../../trace/tree';
import type { Analysis } from '../../analyse';
import type { Handoff } from '../../handoffs/handoffs';
import { timelineOf } from '../../turns/timeline';
import { replyOf, type Quote } from '../../turns/turn-text';
import type { Work } from '../../work';
import { isEmpty } from '../tool-arguments';
import type { Detector, DraftDetection, Observations } from './detector';
import { toolNameOf } from '../../../trace/run';

const STOPS = new Set<string | undefined>(['budget_exhausted', 'paused', 'cancelled']);

/** Whether the trace has another account of a call that no turn answers. */
function isExplained(analysis: Analysis, { kind, sender, span, to }: Handoff, lastActive: number[]): boolean {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  // A message may be taken up in another trace, and a person leaves no spans.
  if (kind === 'message' || run.spans[span]!.links.length > 0 || run.facts[span]!.error) return true;
  if (lastActive[to] === undefined ? PERSON.test(spaced(turns.agents.names[to]!)) : lastActive[to] > timeline.start(span))
    return true;
  // Work that follows under no other name may be the receiver's, from an emitter that does not name it.
  if (kind === 'transfer')
    return [sender, undefined].some((turn) => timeline.next(timeline.modelCalls(turn), span, 1).length > 0);
  // A worker that answered was reached, though it is not traced.
  const { output } = run.content(span);
  return !output || !isEmpty(payloadText(output));
}

interface Lost {
  from: string;
  to: string;
  quote: Quote;
  handoff?: Handoff;
  affected: IndexIntoSpans[];
}

function unanswered({ run, turns }: Analysis, handoff: Handoff): Lost {
  const { from, to, span, sender } = handoff;
  const text = `${toolNameOf(run, span)}(${payloadText(run.content(span).input)})`;
  return {
    from: turns.agents.names[from]!,
    to: turns.agents.names[to]!,
    quote: { span, text },
    handoff,
    affected: sender?.spans ?? [span],
  };
}

/** Control can go to only one agent, so where a reply asks for several transfers the framework drops the others without a span. */
function dropped(analysis: Analysis, { sender, from, to, calls }: Handoff, lastActive: number[]): Lost[] {
  const { agents } = analysis.turns;
  const timeline = timelineOf(analysis);
  const span = timeline.callBefore(sender, calls[0]!);
  if (span === undefined) return [];
  const requests = replyOf(analysis, span).filter((part) => part.type === 'tool-call');
  const target = ` ${spaced(agents.names[to]!)}`;
  const prefix = requests
    .map(({ name }) => spaced(name))
    .find((name) => name.endsWith(target))
    ?.slice(0, 1 - target.length);
  return requests.flatMap((request) => {
    const other = prefix && spaced(request.name).startsWith(prefix) ? spaced(request.name).slice(prefix.length) : undefined;
    if (!other || lastActive[agents.find(other)]! > timeline.start(span)) return [];
    return {
      from: agents.names[from]!,
      to: agents.names[agents.find(other)] ?? other,
      quote: { span, text: partText(request) },
      affected: [span],
    };
  });
}

/** A run that was stopped leaves its last hand-off open, and one with spans missing may have lost the receiver's. */
function endedInFull({ analysis: { run, task }, failures }: Observations): boolean {
  return (
    task.status === 'completed' &&
    !run.spans.some((span, index) => index > 0 && isPlaceholder(span)) &&
    !failures.some(({ outcome }) => outcome === 'limit') &&
    !run.facts.some(({ stopReason }) => STOPS.has(stopReason))
  );
}

function describe(lost: Lost[]): DraftDetection {
  const { from, to, quote, affected } = lost[0]!;
  return {
    type: 'handoff-not-received',
    title: 'Hand-off never received',
    message: `${from} handed work to ${to}, which never took it up.`,
    mast: '2.5',
    evidence: 'inferred',
    spans: lost.map((one) => one.quote.span),
    handoffs: lost.flatMap(({ handoff }) => handoff ?? []),
    quotes: [quote],
    affected,
  };
}

function* find(observations: Observations): Work<DraftDetection[]> {
  const { analysis } = observations;
  if (!endedInFull(observations)) return [];
  const lastActive: number[] = [];
  for (const { agent, spans } of analysis.turns.turns)
    lastActive[agent] = Math.max(lastActive[agent] ?? -Infinity, timelineOf(analysis).start(spans.at(-1)!));
  const byEdge = new Map<string, Lost[]>();
  const note = (lost: Lost) => append(byEdge, `${lost.from} ${spaced(lost.to)}`, lost);
  for (const handoff of analysis.handoffs) {
    yield;
    if (!handoff.receiver && !isExplained(analysis, handoff, lastActive)) note(unanswered(analysis, handoff));
    if (handoff.receiver && handoff.kind === 'transfer' && handoff.calls.length > 0)
      dropped(analysis, handoff, lastActive).forEach(note);
  }
  return [...byEdge.values()].map(describe);
}

/** An agent passes control on, and the run ends as if all were well though the target never started. */
export const handoffNotReceived: Detector = { waitsForEnd: true, find };
