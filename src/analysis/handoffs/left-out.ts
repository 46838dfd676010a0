// What a sender knew or wrote that its receiver's prompt lacks.
import type { Analysis } from '../analyse';
import { exchangeAt, inputsOf, tableOf } from '../messages/table';
import { NgramIndex, WHOLE, wordCount, type Range } from '../text/ngram-index';
import { keywords } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import { briefOf, textOfRows, type Quote } from '../turns/turn-text';
import { finderOf } from '../values/finder';
import { valuesIn } from '../values/values';
import type { Handoff } from './handoffs';
import { receivedBy } from './stages';

/** How many of the sender's other hand-offs, before and after this one, are read. */
const NEIGHBOURS = 4;
/** A sentence, a line or an item of a list. A stop inside a number or an address ends none. */
const CLAUSE = /[\p{L}\p{N}](?:[^.!?;\n。！？]|[.!?;](?=[^\s"]))*/gu;
const QUOTED = /"{3}([^]*?)"{3}|"((?:[^"\\\n]|\\.)*)"|(?<!\w)'((?:[^'\\\n]|\\.)*)'/g;
/** A shorter string in quotes is a name or a key. */
const BRIEF_WORDS = 3;

/** What the sender itself had been told: the requests in the prompt from which it wrote the brief, without its instructions. */
export function toldTo(analysis: Analysis, handoff: Handoff): Quote | undefined {
  const { sender } = handoff;
  if (!sender) return undefined;
  const call = exchangeAt(analysis, timelineOf(analysis).briefingCall(handoff));
  const given = call ? inputsOf(tableOf(analysis), call) : [];
  const requests = given.filter(({ role, author }) => author === 'user' || (role === 'user' && author === 'program'));
  // A brief that is another agent's words as they stand is that agent's message in the table.
  const told = requests.length > 0 ? textOfRows(requests) : briefOf(analysis, sender);
  return told ? { span: call?.span ?? sender.span, text: told } : undefined;
}

/** What the receiver was given, and what the sender's other receivers were: a task that went to one of them is not lost. */
export function deliveredAround(analysis: Analysis, handoff: Handoff): string[] {
  const sent = handoff.sender ? timelineOf(analysis).handoffsFrom(handoff.sender) : [handoff];
  const at = sent.indexOf(handoff);
  return sent.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).flatMap((other) => {
    const prompt = receivedBy(analysis, other);
    // Long instructions hold nearly any word.
    return prompt?.rows.length ? textOfRows(prompt.rows.filter(({ role }) => role !== 'system')) : (prompt?.text ?? []);
  });
}

/** A sender puts its task into words of its own, so only these count as left out: a clause of which no word arrived, and a value. */
export function leftOutOf(told: string, delivered: string): Range[] {
  const arrived = keywords(delivered);
  return [...told.matchAll(CLAUSE)].flatMap(({ 0: clause, index }): Range[] => {
    const words = [...keywords(clause)];
    if (words.length > 1 && !words.some((word) => arrived.has(word))) return [[index, index + clause.trimEnd().length]];
    return valuesIn(clause).flatMap(({ text, from, to }) =>
      finderOf(text)(delivered).length > 0 ? [] : [[index + from, index + to]],
    );
  });
}

/** Whether an output only quotes the brief, as code and `Action Input:` do. The rest of it was never meant for the receiver. */
export const quotesBrief = (output: string, prompt: NgramIndex): boolean =>
  [...output.matchAll(QUOTED)].some((match) => {
    const quoted = match[1] ?? match[2] ?? match[3]!;
    return wordCount(quoted) >= BRIEF_WORDS && prompt.share([quoted]) >= WHOLE;
  });
