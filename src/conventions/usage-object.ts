import { structured } from '../json/embedded';
import { asNumber, asObject, isObject, type Json } from '../json/value';
import type { Tokens } from '../trace/facts';

const INPUT = /^(?:input|prompt)(?:_?tokens)?$/i;
const OUTPUT = /^(?:output|completion)(?:_?tokens)?$/i;
const TOTAL = /^total(?:_?tokens)?$/i;
const CACHE_READ = /cache_?read|cached/i;
const CACHE_WRITE = /cache_?(?:creation|write)/i;
const REASONING = /reasoning/i;

/**
 * Token counts from a usage object with free-form keys. Some emitters take cache and reasoning tokens
 * out of input and output, so that the buckets add up: the total tells, else `bucketsAddUp` does.
 */
export function readUsage(recorded: Json | undefined, bucketsAddUp = false): Tokens | undefined {
  const entries = Object.entries(asObject(structured(recorded)));
  const details = entries.flatMap(([, value]) => (isObject(value) ? Object.entries(value) : []));
  const count = (pattern: RegExp, among = entries) =>
    asNumber(among.find(([key, value]) => pattern.test(key) && !isObject(value))?.[1]);
  const [input, output, total] = [count(INPUT), count(OUTPUT), count(TOTAL)];
  if (input === undefined && output === undefined) return undefined;
  const [cacheRead, cacheWrite, reasoning] = [CACHE_READ, CACHE_WRITE, REASONING].map(
    (pattern) => count(pattern) ?? count(pattern, details),
  );
  const tokens = { input: input ?? 0, output: output ?? 0, cacheRead, cacheWrite, reasoning };
  if (total === undefined ? bucketsAddUp : total > tokens.input + tokens.output) {
    for (const [key, value] of entries) {
      if (INPUT.test(key) || OUTPUT.test(key)) continue;
      if (/^output|reasoning/i.test(key)) tokens.output += asNumber(value) ?? 0;
      else if (/^input|cache/i.test(key)) tokens.input += asNumber(value) ?? 0;
    }
  }
  return tokens;
}
