import { unescapeAnywhere } from '../json/text';
import { disjoint, finding, numberFinding, REDACTED, type Finding } from './finding';
import { findNamedValues, NAME_HINT } from './named-values';
import { escapedPositions, nextQuote } from './quotes';
import { findShapes, SHAPE_HINT } from './shapes';

const HINT = new RegExp(`${SHAPE_HINT}|${NAME_HINT}|\\\\u00[2-7]`, 'i');

/** One cheap scan that clears most text, escaped or not, of the built-in rules. */
export const mayHoldCredential = (text: string): boolean => HINT.test(text);

// Each level doubles the backslashes, so one quote at this depth takes 16 MB.
const MAX_EMBEDDING = 24;
const BETWEEN_STRINGS = /^[\s\d[\]{}:,.+Eaeflnrstu-]*$/;
const JSON_NUMBER = /-?\d[\d.eE+-]*/g;

function findCustom(piece: string, offset: number, patterns: readonly RegExp[], findings: Finding[]): void {
  for (const part of piece.split(REDACTED)) {
    for (const pattern of patterns)
      for (const { 0: match, index } of part.matchAll(pattern))
        if (match) findings.push(finding(offset + index, offset + index + match.length, 'custom pattern'));
    offset += part.length + REDACTED.length;
  }
}

function findCustomNumbers(piece: string, offset: number, patterns: readonly RegExp[], findings: Finding[]): void {
  for (const { 0: number, index } of piece.matchAll(JSON_NUMBER))
    if (patterns.some((pattern) => number.match(pattern)?.some(Boolean)))
      findings.push(numberFinding(offset + index, offset + index + number.length, 'custom pattern'));
}

/**
 * The credentials in a text, in order. Whatever lies between two quotes and holds escapes is read
 * again with them undone. That reaches JSON inside JSON without parsing it, so it also works on
 * JSON that is cut short or set in prose.
 */
export function findCredentials(text: string, patterns: readonly RegExp[], depth = 0): Finding[] {
  const findings: Finding[] = [];
  if (mayHoldCredential(text)) {
    findNamedValues(text, findings);
    findShapes(text, findings);
  } else if (patterns.length === 0) return findings;

  const isJson = /^\s*[[{]/.test(text);
  for (let start = 0, isQuoted = false; start < text.length; isQuoted = !isQuoted) {
    const piece = text.slice(start, nextQuote(text, start));
    const isWorthUnescaping = depth < MAX_EMBEDDING && piece.includes('\\') && (patterns.length > 0 || mayHoldCredential(piece));
    const inner = isWorthUnescaping ? unescapeAnywhere(piece) : piece;
    if (inner.length < piece.length) {
      const place = escapedPositions(piece);
      for (const found of findCredentials(inner, patterns, depth + 1)) {
        const replacement = JSON.stringify(found.replacement).slice(1, -1);
        findings.push({ start: start + place(found.start), end: start + place(found.end), kind: found.kind, replacement });
      }
    } else if (patterns.length > 0) {
      const find = isJson && !isQuoted && BETWEEN_STRINGS.test(piece) ? findCustomNumbers : findCustom;
      find(piece, start, patterns, findings);
    }
    start += piece.length + 1;
  }
  return disjoint(findings);
}
