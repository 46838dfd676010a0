import { LazyText, textOf, type Text } from '../json/text';
import { isObject, isText, setField, type Json, type JsonObject } from '../json/value';
import { findCredentials, mayHoldCredential } from './find';
import { REDACTED, type CredentialKind } from './finding';
import { credentialName, isHeaderName, type CredentialName } from './names';

/** How many credentials of each kind were removed. */
export type Removed = Map<CredentialKind, number>;

const count = (removed: Removed | undefined, kind: CredentialKind) => removed?.set(kind, (removed.get(kind) ?? 0) + 1);

/** Removes credentials. Whatever holds none comes back as the very same value, so `===` tells whether anything was removed. */
export class Redactor {
  private readonly patterns: readonly RegExp[];

  /** `patterns` add to the built-in rules. Each match is removed whole, and none reaches across a `"`. */
  constructor(patterns: readonly (RegExp | string)[] = []) {
    this.patterns = patterns.map((pattern) => new RegExp(pattern, `${new RegExp(pattern).flags.replace(/[gy]/g, '')}g`));
  }

  text(text: string, removed?: Removed): string {
    let result = '';
    let kept = 0;
    for (const { start, end, kind, replacement } of findCredentials(text, this.patterns)) {
      result += text.slice(kept, start) + replacement;
      kept = end;
      count(removed, kind);
    }
    return kept ? result + text.slice(kept) : text;
  }

  /** `name` is what the key above the value says about it. */
  value(value: Json, removed?: Removed, name?: CredentialName): Json {
    if (Array.isArray(value)) {
      const header = headerIn(value);
      const items = value.map((item, position) => this.value(item, removed, position > 0 ? (header ?? name) : name));
      return items.some((item, position) => !Object.is(item, value[position])) ? items : value;
    }
    if (isObject(value)) return this.object(value, removed);
    if (name && holds(name, value)) {
      count(removed, name.kind);
      return REDACTED;
    }
    return isText(value) ? this.anyText(value, removed) : value;
  }

  private anyText(text: Text, removed?: Removed): Text {
    if (this.patterns.length === 0 && !mayHoldCredential(text instanceof LazyText ? text.escaped() : text)) return text;
    const decoded = textOf(text);
    const redacted = this.text(decoded, removed);
    return redacted === decoded ? text : redacted;
  }

  private object(object: JsonObject, removed?: Removed): JsonObject {
    const label = object.key ?? object.name;
    const result: JsonObject = {};
    let isChanged = false;
    for (const [key, field] of Object.entries(object)) {
      if (field === undefined) continue;
      const name = credentialName(key === 'value' && isText(label) ? textOf(label) : key);
      const [newKey, newField] = [this.text(key, removed), this.value(field, removed, name)];
      isChanged ||= newKey !== key || !Object.is(newField, field);
      setField(result, newKey, newField);
    }
    return isChanged ? result : object;
  }
}

function headerIn(pair: Json[]): CredentialName | undefined {
  const first = pair.length === 2 && isText(pair[0]) ? textOf(pair[0]) : '';
  return first.length < 64 && isHeaderName(first) ? credentialName(first) : undefined;
}

function holds(name: CredentialName, value: Json): boolean {
  if (!isText(value)) return /^\d{4,}$/.test(String(value)) && name.holds(String(value));
  return name.holds(textOf(value));
}
