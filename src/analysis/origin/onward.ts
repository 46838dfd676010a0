import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import type { Handoff } from '../handoffs/handoffs';
import { isInstruction, type Exchange, type MessageRow } from '../messages/rows';
import { exchangeAt, inputsOf, tableOf } from '../messages/table';
import type { IndexIntoAgents } from '../turns/agents';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';
import { soleValue } from '../values/finder';
import { nearestPassage } from '../values/nearest';
import { gapIn } from './gaps';
import type { Holder } from './holders';
import type { Trail, Trails } from './trail';

/** A hand-off whose sender had the text, and whose receiver's prompts all lack it. */
export interface Drop {
  handoff: Handoff;
  /** The sender's last model call before it, which wrote the brief. */
  brief: IndexIntoSpans;
}

/** Where a text went from its origin. */
export interface Onward {
  /** The agents whose prompts held it, in the order in which they first saw it. */
  seenBy: IndexIntoAgents[];
  drops: Drop[];
}

/** How many of the rows that hold the text are traced for one agent, to tell the text from a namesake. */
const TRIED_PER_AGENT = 8;
const MAX_DROPS = 20;

export function onwardFrom(trails: Trails, analysis: Analysis, { origin, source }: Trail): Onward {
  const table = tableOf(analysis);
  const timeline = timelineOf(analysis);
  const { turnOf } = analysis.turns;
  const holderOf = trails.holders.in(analysis);
  const firstRow = origin.analysis === analysis && source !== 'user' ? origin.row.index : 0;
  const mayCarry = (row: MessageRow) => row.index >= firstRow && holderOf(row) !== undefined;
  const isOfOrigin = (trail: Trail) => trail.origin === origin || (source === 'user' && trail.source === source);
  const carries = (holder: Holder) => holder === origin || [trails.from(holder), ...trails.from(holder).others].some(isOfOrigin);
  const isCall = ({ kind }: Exchange) => kind === 'model' || kind === 'agent';

  const tried = new Map<IndexIntoAgents, Set<MessageRow>>();
  const seenBy = new Set<IndexIntoAgents>();
  for (const exchange of table.exchanges) {
    const agent = turnOf[exchange.span]?.agent;
    if (agent === undefined || seenBy.has(agent) || !isCall(exchange)) continue;
    const rows = tried.get(agent) ?? new Set();
    tried.set(agent, rows);
    for (const row of rows.size < TRIED_PER_AGENT ? inputsOf(table, exchange) : []) {
      if (seenBy.has(agent) || rows.has(row) || !mayCarry(row)) continue;
      rows.add(row);
      if (carries(holderOf(row)!)) seenBy.add(agent);
    }
  }

  const callsOf = (turn: Turn) => timeline.modelCalls(turn).flatMap((span) => table.bySpan.get(span) ?? []);
  // A brief may put a phrase into other words. Instructions have nearly any word.
  const { text } = trails.holders;
  const isPhrase = !soleValue(text);
  const isReworded = (row: MessageRow) => isPhrase && !isInstruction(row) && nearestPassage(text, row.text);
  const holds = (exchange: Exchange) => inputsOf(table, exchange).some((row) => holderOf(row)) || exchange.given.some(isReworded);
  const drops: Drop[] = [];
  for (const handoff of analysis.handoffs) {
    const { sender, receiver, from } = handoff;
    if (drops.length === MAX_DROPS) break;
    if (!sender || !receiver || !(seenBy.has(from) || from === turnOf[origin.row.span]?.agent)) continue;
    const brief = exchangeAt(analysis, timeline.briefingCall(handoff));
    if (!brief || !(inputsOf(table, brief).some(mayCarry) || brief.wrote.some(mayCarry))) continue;
    const prompts = callsOf(receiver);
    if (prompts.length > 0 && prompts.every((prompt) => !holds(prompt) && !gapIn(analysis, prompt, prompt.given)))
      drops.push({ handoff, brief: brief.span });
  }
  return { seenBy: [...seenBy], drops };
}
