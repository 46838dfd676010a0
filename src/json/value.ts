import { LazyText, textOf, type Text } from './text';

/**
 * A JSON value as the byte pass gives it. It differs from `JSON.parse` in two ways: text may be
 * undecoded (read it with `asText`), and an integer that a double would round is a `bigint`.
 */
export type Json = Text | number | bigint | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export const isText = (value: unknown): value is Text => typeof value === 'string' || value instanceof LazyText;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LazyText);

const NO_FIELDS: JsonObject = Object.freeze({});
const NO_ITEMS: readonly Json[] = Object.freeze([]);

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : NO_FIELDS);
export const asList = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : NO_ITEMS);

/** A scalar as decoded text. Empty text, lists and objects give `undefined`. */
export function asText(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (typeof value === 'object') return value instanceof LazyText ? textOf(value) : undefined;
  return value === undefined ? undefined : String(value);
}

/** A finite number, also when it was written as text. */
export function asNumber(value: Json | undefined): number | undefined {
  const isNumeric = typeof value === 'number' || typeof value === 'bigint' || (typeof value === 'string' && value.trim());
  const number = isNumeric ? Number(value) : NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** Sets an own property, even one named `__proto__`. */
export function setField(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * How many lists and objects may lie inside one another in one value. OTLP/JSON spends four levels on each, and must stay within
 * what the byte pass reads. Code that walks a value may recurse this far.
 */
export const MAX_VALUE_DEPTH = 240;

export function isTooDeep(value: Json | undefined, room = MAX_VALUE_DEPTH): boolean {
  if (typeof value !== 'object' || value === null || value instanceof LazyText) return false;
  if (room === 0) return true;
  for (const item of Array.isArray(value) ? value : Object.values(value)) if (isTooDeep(item, room - 1)) return true;
  return false;
}

/** On a list or an object: by key, the numbers that were not written as JavaScript writes them. Spreading an object keeps it. */
const SPELLINGS = Symbol('spellings');
type Holder = (JsonObject | Json[]) & { [SPELLINGS]?: Map<string | number, string> };

/** Makes `stringify` write the number under `key` as `spelling`, such as `129.00`. */
export function keepSpelling(holder: Holder, key: string | number, spelling: string): void {
  (holder[SPELLINGS] ??= new Map()).set(key, spelling);
}

function stringifyIn(holder: Holder, key: string | number, value: Json | undefined): string {
  const spelling = typeof value === 'number' ? holder[SPELLINGS]?.get(key) : undefined;
  return spelling !== undefined && Object.is(Number(spelling), value) ? spelling : stringify(value);
}

/** Compact JSON for a value of the byte pass: text decoded, large integers exact. */
export function stringify(value: Json | undefined): string {
  if (isText(value)) return JSON.stringify(textOf(value));
  if (value === undefined || value === null) return 'null';
  if (typeof value !== 'object') return Number.isFinite(Number(value)) ? String(value) : `"${value}"`;
  if (Array.isArray(value)) return `[${value.map((item, at) => stringifyIn(value, at, item)).join(',')}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${stringifyIn(value, key, field)}`).join(',')}}`;
}

/** What `JSON.parse` gives, or `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Text as it is, and anything else as JSON. */
export function plainText(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (isText(value)) return textOf(value);
  return typeof value === 'object' ? stringify(value) : String(value);
}

/** A copy of plain data with each text in it rewritten, the names of fields included. */
export function mapTexts<Data>(data: Data, rewrite: (text: string) => string): Data {
  if (typeof data === 'string') return rewrite(data) as Data;
  if (Array.isArray(data)) return data.map((item: unknown) => mapTexts(item, rewrite)) as Data;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [rewrite(key), mapTexts(value, rewrite)])) as Data;
}

/** The value under the first of these keys that has one. */
export function firstOf(object: JsonObject, keys: readonly string[]): Json | undefined {
  for (const key of keys) if (object[key] != null) return object[key];
  return undefined;
}
