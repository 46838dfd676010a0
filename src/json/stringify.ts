import { MAX_NESTING } from './parser';
import { textOf } from './text';
import { isText, type Json } from './value';

/** Compact JSON for a value of the byte pass: text decoded, large integers exact. */
export function stringify(value: Json | undefined, depth = 0): string {
  if (isText(value)) return JSON.stringify(textOf(value));
  if (value === undefined || value === null) return 'null';
  if (typeof value !== 'object') return Number.isFinite(Number(value)) ? String(value) : `"${value}"`;
  // Only JSON inside a string can be this deep, and the string itself stays readable.
  if (depth > MAX_NESTING) return '"…"';
  if (Array.isArray(value)) return `[${value.map((item) => stringify(item, depth + 1)).join(',')}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${stringify(field, depth + 1)}`).join(',')}}`;
}

/** Text as it is, and anything else as JSON. */
export function plainText(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (isText(value)) return textOf(value);
  return typeof value === 'object' ? stringify(value) : String(value);
}
