import { append } from '../../json/collections';
import { parseLiteral } from '../../json/embedded';
import { asObject, parseJson, plainText, stringify } from '../../json/value';
import type { Part } from '../../trace/content';
import { nameKey } from '../../trace/ids';
import { textOfPart, type MessageRow } from './rows';

/** The engine hashes all of a shorter text, and nothing but the length of a very long one. */
const SAMPLED_FROM = 600;
const SAMPLE = 80;
/** How many rows are tried for one part. This keeps the work linear where a run says the same again and again. */
const TRIED = 32;

/** A text without what printing it may add: spacing around it, JSON's quotes, or the decimal place of a whole number in Python. */
function bare(printed: string): string {
  const text = printed.trim();
  const unquoted = text.startsWith('"') && text.endsWith('"') ? parseJson(text) : undefined;
  if (typeof unquoted === 'string') return unquoted.trim();
  return text.endsWith('.0') && /^-?\d+\.0$/.test(text) ? text.slice(0, -2) : text;
}

function keyOf(part: Part): string {
  const text = part.type === 'media' ? (part.data ?? part.uri ?? '') : bare(textOfPart(part));
  if (text.length < SAMPLED_FROM) return text;
  const middle = text.length >> 1;
  return `${text.length} ${text.slice(0, SAMPLE)}${text.slice(middle, middle + SAMPLE)}${text.slice(-SAMPLE)}`;
}

const callIdOf = (part: Part) => (part.type === 'tool-call' || part.type === 'tool-result' ? part.id : undefined);

/** JSON is the same whatever its spacing and escapes, and as Python prints it. */
function isSameData(a: string, b: string): boolean {
  const value = parseLiteral(a);
  return value !== undefined && stringify(value) === stringify(parseLiteral(b));
}

export const isSameMessageText = (a: string, b: string): boolean => a === b || bare(a) === bare(b) || isSameData(a, b);

/** Whether two parts say the same. One agent's words are the same when another gets them as a tool's result. */
export function isSamePart(a: Part, b: Part): boolean {
  if (a === b) return true;
  if (a.type === 'media' || b.type === 'media')
    return a.type === 'media' && b.type === 'media' && a.data === b.data && a.uri === b.uri;
  if (a.type === 'tool-call' ? b.type !== 'tool-call' || a.name !== b.name : b.type === 'tool-call') return false;
  return isSameMessageText(textOfPart(a), textOfPart(b));
}

/** The value of an object that has one key, or that one key. */
function onlyValue(text: string, key?: string): string | undefined {
  const [entry, ...others] = Object.entries(asObject(parseLiteral(text)));
  return entry && others.length === 0 && (key ?? entry[0]) === entry[0] ? plainText(entry[1]) : undefined;
}

/** Whether a tool ran as it was asked to. LangChain's tracers record its arguments under `input`, or a lone one without its name. */
export function isSameCall(asked: Part, ran: Part): boolean {
  if (asked.type !== 'tool-call' || ran.type !== 'tool-call' || nameKey(asked.name) !== nameKey(ran.name)) return false;
  const spellings = (text: string, key?: string) => [text, onlyValue(text, key) ?? text];
  return (
    isSamePart(asked, ran) ||
    spellings(asked.arguments).some((one) => spellings(ran.arguments, 'input').some((other) => isSameMessageText(one, other)))
  );
}

/** Finds the rows that a part may be a repeat of. */
export class Repeats {
  private readonly byText = new Map<string, MessageRow[]>();
  private readonly byCallId = new Map<string, MessageRow[]>();
  /** Calls and results that no prompt has held yet. A framework may spell their JSON anew, and drop their ids. */
  private unread: MessageRow[] = [];

  add(row: MessageRow): void {
    append(this.byText, keyOf(row.part), row);
    const id = callIdOf(row.part);
    if (id) append(this.byCallId, id, row);
    if ((row.isOutput || row.part.type === 'tool-call') && /^\s*[[{]/.test(row.text) && this.unread.push(row) > 2 * TRIED)
      this.unread = this.unread.slice(-TRIED);
  }

  /** The latest of the rows that `rank` puts highest. It gives 0 for a row that cannot be the one, and at most `best`. */
  find(part: Part, rank: (row: MessageRow) => number, best: number): MessageRow | undefined {
    const among = (rows: MessageRow[] = []) => {
      let [found, foundRank]: [MessageRow | undefined, number] = [undefined, 0];
      for (let at = rows.length - 1; at >= 0 && at >= rows.length - TRIED && foundRank < best; at--) {
        const ranked = rank(rows[at]!);
        if (ranked > foundRank && isSamePart(rows[at]!.part, part)) [found, foundRank] = [rows[at], ranked];
      }
      return found;
    };
    const id = callIdOf(part);
    const known = (id ? among(this.byCallId.get(id)) : undefined) ?? among(this.byText.get(keyOf(part)));
    const respelled = known || !/^\s*[[{]/.test(textOfPart(part)) ? undefined : among(this.unread);
    if (respelled) append(this.byText, keyOf(part), respelled);
    const row = known ?? respelled;
    const at = row ? this.unread.lastIndexOf(row) : -1;
    if (at >= 0) this.unread.splice(at, 1);
    return row;
  }
}
