import type { Analysis } from '../analyse';
import { isSamePart } from '../messages/identity';
import type { Author, MessageRow } from '../messages/rows';
import type { Work } from '../work';
import type { Entry, Item } from './entries';
import { LEAST_WHOLE, Pastes, type Paste } from './pastes';

/** How many rows back a restatement's subject is looked for, and how many words of its own it may have. */
const [RECENT, OWN_WORDS] = [24, 16];
const LONGEST_RESTATEMENT = 100_000;
/** A shorter stretch of a template is shown again, and so is a shorter one that the user quotes. */
const LEAST_TEMPLATE = 200;

const WORTH: Record<Author, number> = { program: 2, tool: 3, model: 4, user: 4 };

const isTemplate = ({ author, isOutput }: MessageRow) => author === 'program' && !isOutput;

/** What someone wrote is a better source than what code made of it, or than a message that only a prompt records. */
const worthOf = ({ isOutput, author }: MessageRow) => (isOutput || author === 'user' ? WORTH[author] : 1);

const isLong = ({ from, to }: Paste) => to - from >= LEAST_TEMPLATE;

/** Finds the stretches of a text that the transcript shows elsewhere. */
export class Folding {
  private readonly messages = new Pastes();
  private readonly templates = new Pastes();

  constructor(private readonly analysis: Analysis) {}

  *read(rows: readonly MessageRow[]): Work<void> {
    yield* this.messages.add(rows, (row) => !isTemplate(row));
    yield* this.templates.add(rows, (row) => isTemplate(row) && row.role !== 'tools');
  }

  /** The messages before `limit` that a text holds. */
  inText(text: string, limit: number): Paste[] {
    return this.messages.in(text, limit, worthOf);
  }

  /** What a model wrote is never folded: that it repeats itself is news. */
  inItem(entry: Entry, { row, use, isReference }: Item): Paste[] {
    if (isReference) return [wholeOf(row, row)];
    if (use === 'tools' || (row.isOutput && row.author === 'model')) return [];
    if (use === 'result' && row.isOutput) return this.inResult(entry, row);
    const pasted = this.inText(row.text, row.index);
    if (use === 'said') return pasted.filter((paste) => isLong(paste) && paste.source.isOutput);
    return use === 'call' ? pasted : this.withTemplates(row, pasted);
  }

  /** A tool's result is its own, unless it is the reply of an agent that it ran, or little more than its arguments. */
  private inResult({ lastInside, items }: Entry, row: MessageRow): Paste[] {
    const sources = lastInside ?? items.flatMap((item) => (item.use === 'call' ? item.row : []));
    if (sources.length === 0 || row.text.length < LEAST_WHOLE) return [];
    const same = sources.findLast(({ text }) => isSamePart({ type: 'text', text }, row.part));
    if (same) return [wholeOf(row, same)];
    const limit = Math.max(...sources.map(({ index }) => index + 1));
    const pasted = this.messages.in(row.text, limit, (source) => Number(sources.includes(source)));
    return lastInside ? pasted : pasted.filter(({ from, to, extent }) => extent !== 'part' && to - from > row.text.length / 2);
  }

  /** Between the messages, a prompt may repeat an earlier one. Each agent's instructions are shown whole once. */
  private withTemplates(row: MessageRow, pasted: Paste[]): Paste[] {
    const { turnOf } = this.analysis.turns;
    const isLike = ({ role, span }: MessageRow) =>
      Number(role === row.role && (role !== 'system' || turnOf[span]?.agent === turnOf[row.span]?.agent));
    const between = (from: number, to: number) =>
      (to - from < LEAST_TEMPLATE ? [] : this.templates.in(row.text.slice(from, to), row.index, isLike))
        .filter(isLong)
        .map((paste) => ({ ...paste, from: paste.from + from, to: paste.to + from }));
    return [
      ...pasted.flatMap((paste, at) => [...between(pasted[at - 1]?.to ?? 0, paste.from), paste]),
      ...between(pasted.at(-1)?.to ?? 0, row.text.length),
    ];
  }
}

const wholeOf = ({ text }: MessageRow, source: MessageRow): Paste => ({ from: 0, to: text.length, source, extent: 'whole' });

/** A text without the quotes, brackets and spacing that differ between ways to print one value. */
const wordsOf = (text: string) => text.split(/(?:\\+[nt"']|[\s"'`{}[\],:])+/).filter(Boolean);

/** Whether a prompt's message only says again, in the framework's words, what an agent said or called, or a tool returned. */
export function isRestatement(rows: readonly MessageRow[], { row, use, isReference }: Item, pastes: readonly Paste[]): boolean {
  if (row.isOutput || isReference) return false;
  const [paste] = pastes.length === 1 ? pastes : [];
  const [before, after] = paste ? [row.text.slice(0, paste.from), row.text.slice(paste.to)] : ['', ''];
  // Any word beside a result may be news, unless it is only a label. A result that equals one from the history is another call's.
  if (use === 'result')
    return (
      paste?.source.author === 'tool' &&
      paste.source.isOutput &&
      paste.extent !== 'part' &&
      /^\s*(?:\w+:\s*)?$/.test(before) &&
      !after.trim()
    );
  if (use !== 'prompt' || !(row.isRestated ?? row.role === 'assistant') || row.text.length > LONGEST_RESTATEMENT) return false;
  const words = wordsOf(row.text);
  // The words that introduce a restatement.
  if (row.isRestated && words.length <= 3 && row.text.endsWith(':')) return true;
  const isQuote = paste && (paste.extent !== 'part' || /["']$/.test(before));
  if (isQuote && /^(?:<\/?\w+>|\W)*$/.test(after) && wordsOf(before).length <= OWN_WORDS) return true;
  return rows.slice(Math.max(0, row.index - RECENT), row.index).some(({ isOutput, text, part }) => {
    if (!isOutput || text.length > 2 * row.text.length) return false;
    const said = wordsOf(text);
    const own = words.length - said.length;
    const isNamed = part.type === 'tool-call' ? words.slice(0, own).includes(part.name) : said.length > 0;
    return own >= 0 && own <= OWN_WORDS && isNamed && said.every((word, at) => word === words[own + at]);
  });
}
