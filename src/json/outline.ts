import { parseJson } from './value';

/** One line of indented JSON. Numbers keep the spelling that they had in the trace. */
export interface OutlineLine {
  depth: number;
  key?: string;
  type: 'open' | 'close' | 'string' | 'literal';
  /** A bracket, a decoded string, or a number, keyword or empty container as written. */
  text: string;
  comma: boolean;
  /** On an opening line: the index of its closing line. */
  closedAt?: number;
  /** On an opening line: this value was JSON inside a string. */
  embedded?: boolean;
}

export const MAX_EMBEDDING = 4;
const MAX_INDENT = 40;
const NEXT_TOKEN = /"|\[\s*\]|\{\s*\}|[[\]{},]|[^\s"[\]{},:]+/g;

const isJsonContainer = (text: string) => /^\s*[[{]/.test(text) && parseJson(text) !== undefined;
/** There is nothing to open in it, and without its quotes a string would pass for a list or an object. */
const IS_EMPTY = /^\s*[[{]\s*[\]}]\s*$/;

/** The lines of a JSON list or object, with JSON inside strings opened too. `undefined` for other text. */
export function outline(text: string): OutlineLine[] | undefined {
  if (!isJsonContainer(text)) return undefined;
  const lines: OutlineLine[] = [];
  append(lines, text, 0, undefined, 0);
  return lines;
}

function append(lines: OutlineLine[], text: string, indent: number, firstKey: string | undefined, embedding: number): void {
  const tokens = new RegExp(NEXT_TOKEN);
  const open: OutlineLine[] = [];
  let key = firstKey;
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    const depth = indent + open.length;
    if (token === ',') {
      lines.at(-1)!.comma = true;
    } else if (token === '}' || token === ']') {
      open.pop()!.closedAt = lines.length;
      lines.push({ depth: depth - 1, type: 'close', text: token, comma: false });
    } else if (token === '{' || token === '[') {
      const line: OutlineLine = {
        depth,
        key,
        type: 'open',
        text: token,
        comma: false,
        embedded: embedding > 0 && open.length === 0,
      };
      lines.push(line);
      open.push(line);
    } else if (token === '"') {
      tokens.lastIndex = closingQuote(text, match.index) + 1;
      const string = JSON.parse(text.slice(match.index, tokens.lastIndex)) as string;
      if (key === undefined && open.at(-1)?.text === '{') {
        key = string;
        continue;
      }
      if (embedding < MAX_EMBEDDING && isJsonContainer(string) && !IS_EMPTY.test(string))
        append(lines, string, depth, key, embedding + 1);
      else lines.push({ depth, key, type: 'string', text: string, comma: false });
    } else {
      lines.push({ depth, key, type: 'literal', text: token.replace(/\s+/, ''), comma: false });
    }
    key = undefined;
  }
}

// A regular expression for the whole string would overflow its stack on a value of many megabytes.
function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); ; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at;
  }
}

export const indentOf = (line: OutlineLine): number => Math.min(line.depth, MAX_INDENT) * 2;

/** What stands before a line's value. */
export const labelOf = ({ key }: OutlineLine): string => (key === undefined ? '' : `"${key}": `);

export const valueOf = ({ type, text }: OutlineLine): string => (type === 'string' ? `"${text}"` : text);

export const shownLine = (line: OutlineLine): string => labelOf(line) + valueOf(line) + (line.comma ? ',' : '');

/** The characters of the tree as the page lays it out, which are what a reader sees, selects and searches. Indentation is not among them. */
export const shownText = (lines: OutlineLine[]): string => lines.map(shownLine).join('\n');

/** Text as the page shows it: JSON indented, with escapes decoded and numbers exact; anything else unchanged. */
export function readable(text: string): string {
  const lines = outline(text);
  if (!lines) return text;
  const print = (line: OutlineLine) =>
    ' '.repeat(indentOf(line)) +
    (line.key === undefined ? '' : `${JSON.stringify(line.key)}: `) +
    (line.type === 'string' ? JSON.stringify(line.text) : line.text) +
    (line.comma ? ',' : '');
  return lines.map(print).join('\n');
}
