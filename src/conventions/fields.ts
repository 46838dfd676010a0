import { asNumber, asText, plainText, setField, type Json, type JsonObject } from '../json/value';
import { spellingsOf } from '../record/attributes';
import { perLayout, type Attributes } from '../trace/attributes';
import type { Tokens } from '../trace/facts';

/** Reads whichever of several spellings a span has, the earliest listed first, at the cost of one look-up. */
export function field(...spellings: string[]): (attributes: Attributes) => Json | undefined {
  const keyIn = perLayout((keys) => spellings.find((spelling) => keys.includes(spelling)));
  return (attributes) => {
    const key = keyIn(attributes);
    return key === undefined ? undefined : attributes.get(key);
  };
}

/** Reads token counts from attributes. Each count may have several spellings. */
export function tokenFields(spellings: { [Count in keyof Tokens]: string[] }): (attributes: Attributes) => Tokens | undefined {
  const keysIn = perLayout((keys) => {
    const [input, output, cacheRead, cacheWrite, reasoning] = (
      ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const
    ).map((count) => spellings[count]?.find((spelling) => keys.includes(spelling)));
    return input || output ? { input, output, cacheRead, cacheWrite, reasoning } : undefined;
  });
  return (attributes) => {
    const keys = keysIn(attributes);
    if (!keys) return undefined;
    const count = (key: string | undefined) => (key === undefined ? undefined : asNumber(attributes.get(key)));
    const [input, output] = [count(keys.input), count(keys.output)];
    if (input === undefined && output === undefined) return undefined;
    return {
      input: input ?? 0,
      output: output ?? 0,
      cacheRead: count(keys.cacheRead),
      cacheWrite: count(keys.cacheWrite),
      reasoning: count(keys.reasoning),
    };
  };
}

/**
 * Rebuilds the value that was flattened into the keys under `prefix`: `0.message.role` and so on.
 * Numbered levels become lists in numeric order, whatever number they start from.
 */
export function unflatten(attributes: Attributes, prefix: string): Json | undefined {
  interface Branch extends Map<string, Branch | { leaf: Json }> {}
  const root: Branch = new Map();
  for (const [key, position] of attributes.layout.positions) {
    if (!key.startsWith(prefix)) continue;
    const path = key.slice(prefix.length).split('.', 32);
    let branch = root;
    for (const step of path.slice(0, -1)) {
      if (!(branch.get(step) instanceof Map)) branch.set(step, new Map());
      branch = branch.get(step) as Branch;
    }
    if (!branch.has(path.at(-1)!)) branch.set(path.at(-1)!, { leaf: attributes.values[position]! });
  }
  const build = (node: Branch | { leaf: Json }): Json => {
    if (!(node instanceof Map)) return node.leaf;
    const entries = [...node];
    if (entries.every(([step]) => /^\d+$/.test(step)))
      return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => build(item));
    const object: JsonObject = {};
    for (const [step, item] of entries) setField(object, step, build(item));
    return object;
  };
  return root.size > 0 ? build(root) : undefined;
}

/** Adds the values that are set and not yet there, as text. */
export function addTexts<Key extends string>(
  target: Partial<Record<Key, string>>,
  values: { [Name in NoInfer<Key>]?: Json },
): void {
  for (const [key, value] of Object.entries<Json | undefined>(values)) {
    const text = plainText(value);
    if (text && !Object.hasOwn(target, key)) setField(target, key, text);
  }
}

/** Reads a run-record attribute in any of its spellings. */
export const recordField = (...names: string[]) => field(...names.flatMap(spellingsOf));

/** A model's name. OpenLLMetry writes `unknown` where it has none. */
export const modelIn = (value: Json | undefined): string | undefined =>
  value === 'unknown' ? undefined : asText(value) || undefined;
