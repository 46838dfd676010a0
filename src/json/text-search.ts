import { literalPattern } from './literal-pattern';
import { LazyText, textOf, unescapeAnywhere } from './text';
import { type Json } from './value';

const MAX_EMBEDDING = 4;

/** Makes a test for whether a value holds `query`, in any case, at any depth of JSON inside JSON. */
export function textMatcher(query: string): (value: Json | undefined) => boolean {
  const wanted = new RegExp(literalPattern(query), 'i');
  // Escaping leaves letters and digits alone unless it writes them as \u…, so text that has neither
  // the query's longest word nor such an escape cannot match, and need not be unescaped.
  const word = (query.match(/[\p{L}\p{N}]+/gu) ?? ['']).reduce((longest, next) =>
    next.length > longest.length ? next : longest,
  );
  const possible = new RegExp(`${word}|${/^\w*$/.test(word) ? '\\\\u00[3-7]' : '\\\\u'}`, 'i');

  function inText(decoded: string): boolean {
    // Once inner JSON is unescaped, a query could match across what only looks like an escape, so try each level.
    for (let text = decoded, level = 0; level < MAX_EMBEDDING; level++) {
      if (wanted.test(text)) return true;
      if (!text.includes('\\')) return false;
      text = unescapeAnywhere(text);
    }
    return false;
  }

  return function matches(value): boolean {
    if (value === undefined || value === null) return false;
    if (typeof value === 'string') return possible.test(value) && inText(value);
    if (value instanceof LazyText) return possible.test(value.escaped()) && inText(textOf(value));
    if (Array.isArray(value)) return value.some(matches);
    if (typeof value !== 'object') return wanted.test(String(value));
    return Object.entries(value).some(([key, field]) => wanted.test(key) || matches(field));
  };
}
