import { parseLiteral } from '../../json/embedded';
import { asText, isObject, type Json } from '../../json/value';

import type { Analysis } from '../analyse';
import type { Exchange, MessageRow } from '../messages/rows';
import type { MessageTable } from '../messages/table';
import type { IndexIntoAgents } from '../turns/agents';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { entryOf, type Entry, type Item, type Use } from './entries';

/** What an exchange adds to the transcript. */
export interface Spoken {
  exchange: Exchange;
  /** What the user said, after the history that came with it. */
  asked: Entry[];
  given: Item[];
  wrote: Item[];
}

const MOST_REFERENCES = 6;

const isNewIn = (exchange: Exchange) => (row: MessageRow) => row.span === exchange.span && !row.isOutput;

function leavesOf(value: Json | undefined): Json[] {
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(leavesOf) : [value ?? null];
}

/** Whether the row is a record around another of the same input, such as a state that holds the request, and if it holds more. */
function recordUse(row: MessageRow, others: readonly MessageRow[]): Use | undefined {
  const record = parseLiteral(row.text);
  if (record === undefined) return undefined;
  const known = new Set(others.flatMap((other) => (other === row ? [] : other.text.trim())));
  const leaves = leavesOf(record).filter((leaf) => leaf !== null && leaf !== '');
  const unknown = leaves.filter((leaf) => !known.has(asText(leaf)?.trim() ?? ''));
  if (unknown.length === 0) return 'repeat';
  return unknown.length < leaves.length || row.role === 'state' || row.author === 'program' ? 'input' : undefined;
}

function givenUse(row: MessageRow, { kind, given }: Exchange): Use {
  if (row.part.type === 'tool-call') return 'call';
  if (row.part.type === 'tool-result') return 'result';
  if (row.part.type === 'reasoning') return 'reasoning';
  if (row.role === 'system') return 'instructions';
  return (kind === 'model' ? undefined : recordUse(row, given)) ?? (row.author === 'user' ? 'said' : 'prompt');
}

/** The earlier messages that code chose for a prompt. A conversation that is passed on as it stands needs no telling. */
function handedTo(exchange: Exchange): MessageRow[] {
  const said = exchange.given.filter(({ role }) => role !== 'system');
  const handed = said.filter(({ isOutput, part }) => isOutput && part.type !== 'reasoning');
  const isChosen =
    said.every(({ author }) => author !== 'user') || said.some((row) => row.author === 'program' && !row.isRestated);
  const isConversation = handed.some(({ part }) => part.type === 'tool-call') || said.some(({ isRestated }) => isRestated);
  return isChosen && !isConversation && handed.length <= MOST_REFERENCES ? handed : [];
}

function writtenUse({ part, author }: MessageRow): Use {
  if (part.type === 'tool-call') return 'call';
  if (part.type === 'tool-result' || author === 'tool') return 'result';
  return part.type === 'reasoning' ? 'reasoning' : author === 'program' ? 'output' : 'said';
}

/** Gives each row of the table its one item. */
export function* spokenIn({ run, turns }: Analysis, table: MessageTable): Work<Spoken[]> {
  const all: Spoken[] = [];
  const placed = new Set<MessageRow>();
  const place = (row: MessageRow, use: Use): Item[] => (placed.has(row) ? [] : (placed.add(row), [{ row, use }]));
  // A call that ran as it was asked for stands with its result.
  const executed = new Set(table.exchanges.flatMap(({ kind, given }) => (kind === 'tool' ? given : [])));
  const [unanswered, callsById] = [new Map<MessageRow, Item[]>(), new Map<string, MessageRow>()];
  const begun = new Set<Turn | undefined>();
  const userEntries = new Map<MessageRow, Spoken>();
  const answeredTraces = new Set<string>();

  /** A result that only the next prompt records stands with its call: the one with its id, else the one before it. */
  function joinsCall(item: Item, given: readonly MessageRow[], at: number): boolean {
    const { part } = item.row;
    if (part.type !== 'tool-result') return false;
    const call = part.id ? callsById.get(part.id) : given[at - 2]?.part.type === 'tool-call' ? undefined : given[at - 1];
    const items = call && unanswered.get(call);
    items?.splice(items.findIndex(({ row }) => row === call) + 1, 0, item);
    return unanswered.delete(call!);
  }
  function awaitResults(items: Item[]): void {
    for (const { row } of items) {
      if (row.part.type !== 'tool-call') continue;
      unanswered.set(row, items);
      if (row.part.id) callsById.set(row.part.id, row);
    }
  }

  /** By agent: its last model call, if that one's reply is not recorded. */
  const silent = new Map<IndexIntoAgents | undefined, Spoken | undefined>();

  /** A reply that only the agent's next prompt records stands with the call whose prompt it follows there. */
  function restoreReply({ given, span }: Exchange, earlier: Spoken): void {
    const prompt = earlier.exchange.given;
    if (prompt.length === 0 || prompt.some((row, at) => row !== given[at])) return;
    for (const row of given.slice(prompt.length)) {
      if (row.role !== 'assistant') break;
      if (row.span === span && !row.isOutput && !executed.has(row)) earlier.wrote.push(...place(row, writtenUse(row)));
    }
    awaitResults(earlier.wrote);
  }

  for (const exchange of table.exchanges) {
    yield;
    const { span, kind, offered } = exchange;
    const spoken: Spoken = { exchange, asked: [], given: [], wrote: [] };
    all.push(spoken);
    const { traceId } = run.spans[span]!;
    const isNew = isNewIn(exchange);
    const isFirstCall = kind === 'model' && !begun.has(turns.turnOf[span]);
    if (kind === 'model') {
      const turn = turns.turnOf[span];
      const earlier = silent.get(turn?.agent);
      begun.add(turn);
      if (earlier) restoreReply(exchange, earlier);
      silent.set(turn?.agent, exchange.wrote.length === 0 ? spoken : undefined);
    }

    // What stands before the request in a trace's first prompts was said in earlier turns of the conversation.
    const request = exchange.given.findLastIndex((row) => row.author === 'user' && row.role === 'user');
    const lastReply = exchange.given.findLastIndex((row, at) => at < request && row.role !== 'user' && row.role !== 'system');
    const historyEnd = answeredTraces.has(traceId) || exchange.given[lastReply]?.role === 'state' ? -1 : lastReply;
    const references = isFirstCall && !table.isChatLog ? handedTo(exchange) : [];
    const bringsRequest = exchange.given.some((row) => row.author === 'user' && !placed.has(row));
    const [history, asked]: [Item[], Item[]] = [[], []];
    exchange.given.forEach((row, at) => {
      if (kind === 'tool') return void spoken.given.push(...place(row, 'call'));
      if (references.includes(row)) return void spoken.given.push({ row, use: 'prompt', isReference: true });
      // The request has its row before any span is read, so another span may hold it first.
      if (!isNew(row) && (row.isOutput || placed.has(row))) return;
      const use = givenUse(row, exchange);
      const isHistory = at <= historyEnd && use !== 'instructions' && row.role !== 'state';
      for (const item of place(row, isHistory && (use === 'said' || use === 'prompt') ? 'history' : use)) {
        const isAsked = use === 'said' || ((use === 'input' || use === 'repeat') && bringsRequest);
        if (isHistory || !joinsCall(item, exchange.given, at)) (isHistory ? history : isAsked ? asked : spoken.given).push(item);
        if (use === 'said') userEntries.set(row, spoken);
      }
    });
    if (offered)
      spoken.given.splice(spoken.given.findLastIndex(({ use }) => use === 'instructions') + 1, 0, ...place(offered, 'tools'));
    if (asked.some(({ use }) => use !== 'repeat')) spoken.asked.push(entryOf('user', span, asked));
    if (history.length > 0)
      (userEntries.get(exchange.given[request]!) ?? spoken).asked.unshift(entryOf('history', span, history));

    for (const row of exchange.wrote) if (!executed.has(row)) spoken.wrote.push(...place(row, writtenUse(row)));
    if (kind !== 'tool') awaitResults(spoken.wrote);
    else if (exchange.wrote.length === 0) awaitResults(spoken.given);
    if (exchange.request && exchange.wrote.length > 0) unanswered.delete(exchange.request);
    if (exchange.wrote.some(({ author }) => author === 'model')) answeredTraces.add(traceId);
  }
  const [goal] = table.rows;
  if (goal && !placed.has(goal)) {
    const exchange: Exchange = { span: goal.span, kind: 'entry', given: [goal], wrote: [], isPartial: false };
    all.unshift({ exchange, asked: [entryOf('user', goal.span, place(goal, 'said'))], given: [], wrote: [] });
  }
  return all;
}
