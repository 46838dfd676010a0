import { parseEmbedded } from '../../json/embedded';
import { textOf } from '../../json/text';
import { isObject, isText, stringify, type Json } from '../../json/value';
import type { ChatMessage } from '../chat';
import { rewritten, textsIn } from '../chat-messages';
import { canonical } from '../output';

/** An output as it was recorded, and what is to stand in its place in later prompts. */
export interface Replacement {
  before: string;
  after: string;
  /** Messages that were there before the output was, and so cannot have come from it. */
  older: readonly ChatMessage[];
  /** For a tool's result: the call that it answers. */
  callId?: string;
}

type Pair = readonly [before: string, after: string];

/** A shorter text, such as `ok` or `42`, turns up by chance. */
const DISTINCT_LENGTH = 12;
const MAX_DEPTH = 8;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** The text fields of a JSON text, by path. */
export function textFields(text: string): Map<string, string> {
  const fields = new Map<string, string>();
  const visit = (value: Json | undefined, path: string[]) => {
    if (isText(value)) fields.set(path.join('\n'), textOf(value));
    else if (path.length < MAX_DEPTH && (isObject(value) || Array.isArray(value)))
      for (const [key, field] of Object.entries(value)) visit(field, [...path, key]);
  };
  visit(parseEmbedded(text), []);
  return fields;
}

export function changedFields(before: string, after: string): Pair[] {
  const fresh = textFields(after);
  return [...textFields(before)].flatMap(([path, text]): Pair[] =>
    fresh.get(path) === text ? [] : [[text, fresh.get(path) ?? '']],
  );
}

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
const asciiOnly = (text: string) => text.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Compact, as Python writes it, and as JavaScript does, which respells numbers: on one line and indented. */
function layouts(text: string): string[] {
  const value = parseEmbedded(text);
  if (value === undefined) return [text, text, text, text];
  const compact = stringify(value);
  const spaced = compact.replace(/"(?:[^"\\]|\\.)*"|[,:]/g, (token) => (token.length === 1 ? `${token} ` : token));
  const rewritten = (indent: number) => (/\d{16}/.test(compact) ? compact : JSON.stringify(JSON.parse(compact), null, indent));
  return [compact, spaced, rewritten(0), rewritten(2)];
}

/** The ways in which code writes a value into a prompt, each with the new value written the same way. */
function spellings(before: string, after: string): Pair[] {
  const fresh = layouts(after);
  const plain: Pair[] = [
    [before.trim(), after.trim()],
    ...(parseEmbedded(before) ? layouts(before).map((text, layout): Pair => [text, fresh[layout]!]) : []),
    ...changedFields(before, after).filter(([text]) => text.length >= DISTINCT_LENGTH),
  ];
  const ways = [
    (text: string) => text,
    escaped,
    (text: string) => asciiOnly(escaped(text)),
    (text: string) => escaped(escaped(text)),
  ];
  const all = ways.flatMap((way) => plain.map(([old, text]): Pair => [way(old), way(text)]));
  // The plainest spelling of a text wins, and an empty one would match everywhere.
  return [...new Map(all.toReversed())].filter(([old]) => old);
}

function standsAlone(text: string, from: number, to: number): boolean {
  const joins = (outer: number, inner: number, beyond: number) =>
    WORD_CHARACTER.test(text[inner]!) &&
    (WORD_CHARACTER.test(text[outer] ?? '') || /^\d[.,:/-]\d$/.test(`${text[inner]}${text[outer]}${text[beyond]}`));
  const followsEscape = /\\[nt]$/.test(text.slice(Math.max(0, from - 2), from));
  return (followsEscape || !joins(from - 1, from, from - 2)) && !joins(to, to - 1, to + 1);
}

/** Whether a stretch of JSON text lies inside a string. */
const isQuoted = (text: string, at: number) => (text.slice(0, at).replace(/\\./g, '').split('"').length - 1) % 2 === 1;

type Place = Pick<ChatMessage, 'role' | 'tool_call_id'>;

const placed = (text: string, { role, tool_call_id: callId }: Place) => `${role} ${callId} ${text}`;

interface Entry extends Omit<Replacement, 'older'> {
  older: Set<string>;
  whole: string;
  pairs: Pair[];
}

/** The outputs that have changed so far. */
export class Replacements {
  private readonly entries: Entry[] = [];

  /** An output that came out the same counts too: it shields its text from the replacement of a value that it quotes. */
  add(replacement: Replacement): void {
    const { before, after } = replacement;
    const older = new Set(replacement.older.flatMap((message) => textsIn(message).map((text) => placed(text, message))));
    if (before.trim()) this.entries.push({ ...replacement, older, whole: canonical(before), pairs: spellings(before, after) });
  }

  /** The messages with every changed output replaced, or `undefined` if they hold none. */
  applyTo(messages: readonly ChatMessage[]): ChatMessage[] | undefined {
    let isChanged = false;
    const noting = (replace: (text: string) => string) => (text: string) => {
      const result = replace(text);
      isChanged ||= result !== text;
      return result;
    };
    const result = messages.map((message) =>
      rewritten(
        message,
        noting((text) => this.inText(text, message)),
        // A call's arguments are a model's own output, so they change only when that model wrote new ones.
        noting((text) => this.wholly(text, this.entries) ?? text),
      ),
    );
    return isChanged ? result : undefined;
  }

  private wholly(text: string, entries: readonly Entry[]): string | undefined {
    const whole = entries.length > 0 && canonical(text);
    const found = entries.findLast((entry) => entry.whole === whole);
    return found && found.before === found.after ? text : found?.after;
  }

  inText(text: string, place: Place): string {
    const { role, tool_call_id: callId } = place;
    const mark = placed(text, place);
    const entries = this.entries.filter((entry) => (callId && entry.callId ? entry.callId === callId : !entry.older.has(mark)));
    const whole = this.wholly(text, entries);
    if (whole !== undefined) return whole;

    const found: { from: number; to: number; after: string }[] = [];
    for (const [before, after] of entries.toReversed().flatMap(({ pairs }) => pairs)) {
      const isShort = before.length < DISTINCT_LENGTH;
      if (isShort && role === 'system') continue;
      for (let from = text.indexOf(before); from >= 0; from = text.indexOf(before, from + before.length)) {
        const to = from + before.length;
        const isField = text[from - 1] === '"' && text[to] === '"';
        if (!isShort || (role === 'tool' ? isField : standsAlone(text, from, to))) found.push({ from, to, after });
      }
    }
    // One pass over the recorded text, so that nothing put in is replaced again.
    const isJson = found.length > 0 && parseEmbedded(text) !== undefined;
    let [result, kept] = ['', 0];
    for (const { from, to, after } of found.sort((a, b) => a.from - b.from || b.to - a.to)) {
      if (from < kept) continue;
      const needsEscaping =
        isJson && after !== text.slice(from, to) && !text.slice(from, to).includes('\\') && isQuoted(text, from);
      result += text.slice(kept, from) + (needsEscaping ? escaped(after) : after);
      kept = to;
    }
    return result + text.slice(kept);
  }
}
