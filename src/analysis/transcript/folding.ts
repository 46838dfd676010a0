import type { Analysis } from '../analyse';
import { isSamePart } from '../messages/identity';
import type { MessageRow } from '../messages/rows';
import type { Entry, Item } from './entries';
import { LEAST_WHOLE, type Paste, type Pastes } from './pastes';

/** How many rows back a restatement's subject is looked for, and how many words of its own it may have. */
const [RECENT, OWN_WORDS] = [24, 16];
const LONGEST_RESTATEMENT = 100_000;

/** What someone wrote is a better source than what code made of it. */
const worthOf = ({ isOutput, author }: MessageRow) =>
  author === 'program' ? (isOutput ? 2 : 0) : isOutput || author === 'user' ? 3 : 1;

export const pastesInValue = (pastes: Pastes, text: string, limit: number): Paste[] => pastes.in(text, limit, worthOf);

/** The stretches of an item that are shown elsewhere. What a model wrote is never folded: that it repeats itself is news. */
export function pastesIn({ turns }: Analysis, pastes: Pastes, entry: Entry, { row, use, isReference }: Item): Paste[] {
  const whole = (source: MessageRow): Paste[] => [{ from: 0, to: row.text.length, source, extent: 'whole' }];
  if (isReference) return whole(row);
  if (use === 'said' || use === 'tools' || (row.isOutput && row.author === 'model')) return [];
  // Each agent's instructions are shown whole once, and after that only what has changed.
  const isLike = (source: MessageRow) =>
    source.role === row.role &&
    (use === 'instructions' ? turns.turnOf[source.span]?.agent === turns.turnOf[row.span]?.agent : use !== 'call');
  if (use !== 'result' || !row.isOutput)
    return pastes.in(row.text, row.index, (source) => worthOf(source) || Number(isLike(source)));
  // A tool's result is its own, unless it is the reply of an agent that it ran, or its own arguments.
  const sources = entry.lastInside ?? entry.items.flatMap((item) => (item.use === 'call' ? item.row : []));
  const same = sources.findLast(({ text }) => isSamePart({ type: 'text', text }, row.part));
  if (sources.length === 0 || row.text.length < LEAST_WHOLE) return [];
  return same
    ? whole(same)
    : pastes.in(row.text, Math.max(...sources.map(({ index }) => index + 1)), (source) => Number(sources.includes(source)));
}

/** A text without the quotes, brackets and spacing that differ between ways to print one value. */
const wordsOf = (text: string) => text.split(/(?:\\+[nt"']|[\s"'`{}[\],:])+/).filter(Boolean);

/** Whether a prompt's message only says again, in the framework's words, what an agent said or called. */
export function isRestatement(rows: readonly MessageRow[], { row, use, isReference }: Item, pastes: readonly Paste[]): boolean {
  if (use !== 'prompt' || isReference || !(row.isRestated ?? row.role === 'assistant')) return false;
  if (row.text.length > LONGEST_RESTATEMENT) return false;
  const words = wordsOf(row.text);
  // The words that introduce a restatement.
  if (row.isRestated && words.length <= 3 && row.text.endsWith(':')) return true;
  const last = pastes.at(-1);
  const isQuote = last && pastes.length === 1 && (last.extent !== 'part' || /["']/.test(row.text[last.from - 1] ?? ''));
  if (isQuote && wordsOf(row.text.slice(last.to)).length === 0 && wordsOf(row.text.slice(0, last.from)).length <= OWN_WORDS)
    return true;
  return rows.slice(Math.max(0, row.index - RECENT), row.index).some(({ isOutput, text, part }) => {
    if (!isOutput || text.length > 2 * row.text.length) return false;
    const said = wordsOf(text);
    const own = words.length - said.length;
    const isNamed = part.type === 'tool-call' ? words.slice(0, own).includes(part.name) : said.length > 0;
    return own >= 0 && own <= OWN_WORDS && isNamed && said.every((word, at) => word === words[own + at]);
  });
}
