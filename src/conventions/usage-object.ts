import { structured } from '../json/embedded';
import { asNumber, asObject, isObject, type Json } from '../json/value';
import type { Tokens } from '../trace/facts';

type Count = keyof Tokens | 'total';
type CountKeys = Partial<Record<Count, string>>;

const whole = (words: string) =>
  new RegExp(
    `^(?:${words})$|(?:^|_)(?:(?:${words})_?tokens?(?:_count|_total)?|(?:tokens?|usage)_(?:count_|usage_)?(?:${words}))$`,
  );

/** What a key counts, by its words. The first match stands, so the parts come before the wholes. */
const MEANINGS: [RegExp, Count | undefined][] = [
  [/(?:^|_)1h(?:_|$)/, 'cacheWriteHour'],
  [
    /(?:^|_)(?:5m|uncached|no_cache|non_cached|miss|text|image|video|tool|prediction)(?:_|$)|cache.*audio|audio.*cache/,
    undefined,
  ],
  [/(?:input|prompt).*audio|audio.*(?:input|prompt)/, 'inputAudio'],
  [/(?:output|completion).*audio|audio.*(?:output|completion)/, 'outputAudio'],
  [/cache_?(?:creation|write)/, 'cacheWrite'],
  [/cache_?(?:read|hit)|cached/, 'cacheRead'],
  [/reasoning|thoughts|thinking/, 'reasoning'],
  [whole('input|prompt|in'), 'input'],
  [whole('output|completion|candidates|out'), 'output'],
  [whole('total'), 'total'],
];

/** A key in lower case, with an underscore between its words. */
export const wordsOf = (key: string) => key.replace(/\.|(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();

/** A run spells its counts in few ways, and a usage object is read for each of its calls. */
const known = new Map<string, Count | undefined>();
const MAX_KNOWN_KEYS = 10_000;

function meaningOf(key: string): Count | undefined {
  if (known.has(key)) return known.get(key);
  const words = wordsOf(key);
  const count = MEANINGS.find(([pattern]) => pattern.test(words))?.[1];
  if (known.size < MAX_KNOWN_KEYS) known.set(key, count);
  return count;
}

/** Which of these keys holds each count. Of several, the shortest does. */
export function countKeys(keys: readonly string[]): CountKeys {
  const found: CountKeys = {};
  for (const key of keys.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    const count = meaningOf(key);
    if (count) found[count] ??= key;
  }
  return found;
}

export function tokensFrom(keys: CountKeys, count: (key: string) => number | undefined): Tokens | undefined {
  const found: Partial<Tokens> = {};
  for (const name in keys) if (name !== 'total') found[name as keyof Tokens] = count(keys[name as Count]!);
  const { input, output } = found;
  return input === undefined && output === undefined ? undefined : { ...found, input: input ?? 0, output: output ?? 0 };
}

/** These providers count thinking as output and leave the cache out of the input. The others do the reverse, if anything. */
const LEAVES_OUT_CACHE = /claude|anthropic|amazon|nova-/i;

/** Puts back what an emitter left out of input or output. The recorded total shows that, as does a part greater than its whole. */
export function reconciled(tokens: Tokens, total: number | undefined, model: string | undefined): Tokens {
  const { input, output, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = tokens;
  const cached = cacheRead + cacheWrite;
  const gap = (total ?? 0) - input - output;
  if (gap <= 0) {
    if (cached <= input && reasoning <= output) return tokens;
    return {
      ...tokens,
      input: cached > input ? input + cached : input,
      output: reasoning > output ? output + reasoning : output,
    };
  }
  const ofCache = [0, cached, cacheRead, cacheWrite].find((part) => part === gap || part + reasoning === gap);
  const isInput = input + cached === 0 || (output > 0 && LEAVES_OUT_CACHE.test(model ?? ''));
  // Once thinking is known, the rest of the gap is what built-in tools put into the prompt.
  const unthought = reasoning > 0 ? Math.max(0, gap - reasoning) : 0;
  const ofInput = ofCache ?? (isInput ? gap : cached > input ? Math.min(cached, gap) : unthought);
  return { ...tokens, input: input + ofInput, output: output + gap - ofInput };
}

/**
 * Token counts from a usage object with free-form keys. Some emitters take cache and reasoning tokens
 * out of input and output, so that the buckets add up: the total tells, else `bucketsAddUp` does.
 */
export function readUsage(recorded: Json | undefined, model: string | undefined, bucketsAddUp = false): Tokens | undefined {
  if (recorded === undefined) return undefined;
  const entries = Object.entries(asObject(structured(recorded)));
  const values = new Map(
    entries.flatMap(([key, value]): [string, Json | undefined][] =>
      isObject(value) ? Object.entries(value).map(([part, count]) => [`${key}.${part}`, count]) : [[key, value]],
    ),
  );
  const keys = countKeys([...values.keys()]);
  const tokens = tokensFrom(keys, (key) => asNumber(values.get(key)));
  if (!tokens) return undefined;
  const total = asNumber(values.get(keys.total!));
  const added = { ...tokens };
  for (const [key, value] of entries) {
    if (meaningOf(key) === 'input' || meaningOf(key) === 'output') continue;
    if (/^output|reasoning|thoughts/i.test(key)) added.output += asNumber(value) ?? 0;
    // Gemini's cached content is always part of its prompt.
    else if (/^input|cache(?!d_?content)|^tool_?use_?prompt/i.test(key)) added.input += asNumber(value) ?? 0;
  }
  const addsUp = total === undefined ? bucketsAddUp : added.input + added.output <= total;
  return reconciled(addsUp ? added : tokens, total, model);
}
