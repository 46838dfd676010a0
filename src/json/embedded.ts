import { JsonFault, JsonParser, PADDING } from './parser';
import { LazyText, textOf } from './text';
import { asText, isObject, isText, isTooDeep, MAX_VALUE_DEPTH, parseJson, type Json, type JsonObject } from './value';

const STARTS_LIKE_JSON = /^\s*[[{]/;
/** A number that `JSON.parse` may round, or that would be written differently afterwards, such as `129.00` or `1e-05`. */
const MAY_CHANGE = /\d{16}|[:,[]\s*-?\d+(?:\.\d*0|\.0{6}\d+|(?:\.\d+)?[eE][-+]?\d+)\s*[,\]}]/;
const NO_ENVELOPE: ReadonlySet<string> = new Set();
const salvaged = new WeakSet<object>();

/**
 * The list or object that `text` spells, else `undefined`. Text cut by an attribute length limit
 * gives the part that is there; `wasCut` tells. JSON that is nested too deeply to walk stays text.
 */
export function parseEmbedded(text: string): Json | undefined {
  const value = STARTS_LIKE_JSON.test(text) ? parse(text) : undefined;
  return text.length > MAX_VALUE_DEPTH && isTooDeep(value) ? undefined : value;
}

function parse(text: string): Json | undefined {
  const plain = MAY_CHANGE.test(text) ? undefined : parseJson(text);
  if (plain !== undefined) return plain as Json;
  // The byte pass also reads NaN and cut text.
  const block = new TextEncoder().encode(text + '\0'.repeat(PADDING));
  const documents: (Json | undefined)[] = [];
  const parser = new JsonParser({
    envelopeKeys: NO_ENVELOPE,
    keepsSpellings: true,
    take: () => false,
    document: (value) => documents.push(value),
  });
  try {
    parser.read(block, 0, true);
    return documents.length === 1 ? documents[0] : undefined;
  } catch (fault) {
    if (!(fault instanceof JsonFault)) throw fault;
    if (fault.reason !== 'cut' || documents.length > 0 || !text.includes('":')) return undefined;
    const at = parser.unfinishedAt;
    const value = parser.salvage(block[at] === 0x22 ? new LazyText(block, at + 1, block.length - PADDING) : undefined);
    salvaged.add(value as object);
    return value;
  }
}

export const wasCut = (value: Json | undefined): boolean => typeof value === 'object' && value !== null && salvaged.has(value);

/** Lists and objects arrive as real values or as JSON text. This gives the value either way. */
export function structured(value: Json | undefined): Json | undefined {
  if (!isText(value)) return value;
  const text = textOf(value);
  return parseEmbedded(text) ?? text;
}

/** A list of names or ids: a real list, JSON text, or text with commas. */
export function textList(recorded: Json | undefined): string[] {
  const value = structured(recorded);
  const items = Array.isArray(value) ? value.map(asText) : (asText(value)?.split(',') ?? []);
  return items.map((item) => item?.trim() ?? '').filter(Boolean);
}

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/g;
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const ESCAPES: Record<string, string> = { "\\'": "'", '"': '\\"', '\\x': '\\u00' };

const asJsonToken = (token: string) =>
  WORDS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/g, (escape) => ESCAPES[escape] ?? escape)}"`;

/** The list or dictionary that `text` spells, as JSON or as Python prints one. */
export function parseLiteral(text: string | undefined): Json | undefined {
  return text && /^\s*[[{]/.test(text) ? (parseEmbedded(text) ?? parseEmbedded(text.replace(TOKEN, asJsonToken))) : undefined;
}

/** The object that a text spells, bare or in a Markdown code fence. */
export function objectIn(text: string | undefined): JsonObject | undefined {
  const bare = text?.startsWith('```') ? text.trimEnd().replace(/^```\w*|```$/g, '') : text;
  const value = parseEmbedded(bare ?? '');
  return isObject(value) ? value : undefined;
}
