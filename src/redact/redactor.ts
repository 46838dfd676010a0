import { memoized } from '../json/collections';
import { LazyText, textOf, type Text } from '../json/text';
import { isObject, isText, setField, type Json, type JsonObject } from '../json/value';
import { Finder } from './find';
import { REDACTED, type CredentialKind, type Finding } from './finding';
import { AUTH_SCHEME, credentialName, isHeaderName, LABEL_FIELD, labelName, VALUE_FIELD, type CredentialName } from './names';
import { memberName } from './records';
import { tagOf } from './tags';

/** How many credentials of each kind were removed. */
export type Removed = Map<CredentialKind, number>;

export const count = (removed: Removed | undefined, kind: CredentialKind, times = 1): void =>
  void removed?.set(kind, (removed.get(kind) ?? 0) + times);

export interface RedactorOptions {
  /** Follows each `[REDACTED]` with an invisible tag that is equal for equal values. Show such text through `withoutTags`. */
  distinguishes?: boolean;
  /** Hears of each value as it is removed, so that one credential in many places can be counted as one. */
  onRemoval?(value: string, kind: CredentialKind): void;
}

/** The user's own patterns. */
export type Patterns = readonly (RegExp | string)[];

const LONG_TEXT_BYTES = 512;

const compiled = memoized((patterns: Patterns) =>
  patterns.map((pattern) => new RegExp(pattern, `${new RegExp(pattern).flags.replace(/[gy]/g, '')}g`)),
);

/**
 * Removes credentials. It remembers those that it removes and takes them out of all later text too, so one redactor serves one
 * run. Whatever holds none comes back as the very same value, so `===` tells whether anything was removed.
 */
export class Redactor {
  readonly distinguishes: boolean;
  private readonly finder: Finder;
  /** By long text that held nothing to remove: how many values were remembered then. Spans of a log share their texts. */
  private readonly cleanAt = new WeakMap<LazyText, number>();
  private readonly onRemoval: RedactorOptions['onRemoval'];

  /** `patterns` add to the built-in rules. Each match is removed whole, and none reaches across a `"`. */
  constructor(patterns: Patterns = [], { distinguishes = false, onRemoval }: RedactorOptions = {}) {
    this.finder = new Finder(patterns.length > 0 ? compiled(patterns) : []);
    this.distinguishes = distinguishes;
    this.onRemoval = onRemoval;
  }

  get hasPatterns(): boolean {
    return this.finder.patterns.length > 0;
  }

  /** The values that are removed wherever they stand, in the order in which they were learned. It only grows. */
  get remembered(): ReadonlyMap<string, CredentialKind> {
    return this.finder.known.kinds;
  }

  /** Has no effect on a value that could be ordinary text. */
  remember(value: string, kind: CredentialKind): void {
    this.finder.known.add(value, kind);
  }

  text(text: string, removed?: Removed): string {
    return this.without(this.finder.find(text), text, removed);
  }

  /** For a key or a scope. A run is read by these, so a remembered value stays in them if it is made only of words. */
  key(key: string, removed?: Removed): string {
    return this.without(this.finder.find(key, true), key, removed);
  }

  private without(findings: Finding[], text: string, removed?: Removed): string {
    let result = '';
    let kept = 0;
    for (const { start, end, kind, value, quote = '' } of findings) {
      result += text.slice(kept, start) + quote + this.mark(value ?? text.slice(start, end), kind) + quote;
      kept = end;
      count(removed, kind);
    }
    return kept ? result + text.slice(kept) : text;
  }

  /** `name` is what the key above the value says about it. */
  value(value: Json, removed?: Removed, name?: CredentialName): Json {
    const known = this.remembered.size;
    const redacted = this.anyValue(value, removed, name);
    return this.remembered.size > known && !isText(value) ? this.anyValue(redacted, removed, name) : redacted;
  }

  private mark(value: string, kind: CredentialKind): string {
    const secret = value.replace(AUTH_SCHEME, '');
    this.onRemoval?.(secret, kind);
    return this.distinguishes ? REDACTED + tagOf(secret) : REDACTED;
  }

  private anyValue(value: Json, removed?: Removed, name?: CredentialName, record?: JsonObject): Json {
    if (Array.isArray(value)) {
      const header = headerIn(value);
      const items =
        !name && !header && isCommand(value)
          ? this.command(value, removed)
          : value.map((item, position) => this.anyValue(item, removed, position > 0 ? (header ?? name) : name));
      return items.some((item, position) => !Object.is(item, value[position])) ? items : value;
    }
    if (isObject(value)) return this.object(value, removed, name);
    if (name && holds(name, value)) {
      const secret = isText(value) ? textOf(value) : String(value);
      this.finder.learn(secret, name.kind, record ? fieldsHolding(record, value) : '');
      count(removed, name.kind);
      return this.mark(secret, name.kind);
    }
    return isText(value) ? this.anyText(value, removed) : value;
  }

  /** An argument means what the program and the flag before it say, so the list is read as one text. */
  private command(items: Text[], removed?: Removed): Json[] {
    const texts = items.map(textOf);
    const redacted = JSON.parse(this.text(JSON.stringify(texts), removed)) as string[];
    return redacted.map((text, position) => (text === texts[position] ? items[position]! : text));
  }

  private anyText(text: Text, removed?: Removed): Text {
    if (!(text instanceof LazyText) || text.end - text.start < LONG_TEXT_BYTES) return this.searched(text, removed);
    if (this.cleanAt.get(text) === this.remembered.size) return text;
    const redacted = this.searched(text, removed);
    if (redacted === text) this.cleanAt.set(text, this.remembered.size);
    return redacted;
  }

  private searched(text: Text, removed?: Removed): Text {
    if (text instanceof LazyText && !this.hasPatterns && !this.finder.mayFindIn(text.escaped())) return text;
    const decoded = textOf(text);
    const redacted = this.text(decoded, removed);
    return redacted === decoded ? text : redacted;
  }

  private object(object: JsonObject, removed?: Removed, above?: CredentialName): JsonObject {
    const result: JsonObject = {};
    let isChanged = false;
    for (const [key, field] of Object.entries(object)) {
      if (field === undefined) continue;
      const name =
        credentialName(key) ?? (IS_VALUE_FIELD.test(key) ? labelIn(object) : undefined) ?? (above && memberName(above, key));
      const [newKey, newField] = [this.key(key, removed), this.anyValue(field, removed, name, object)];
      isChanged ||= newKey !== key || !Object.is(newField, field);
      setField(result, newKey, newField);
    }
    return isChanged ? result : object;
  }
}

const IS_LABEL_FIELD = new RegExp(`^(?:${LABEL_FIELD})$`);
const IS_VALUE_FIELD = new RegExp(`^(?:${VALUE_FIELD})$`);

/** What the other fields of a record say about its value, as in `{ selector: '#password', value: … }`. */
function labelIn(record: JsonObject): CredentialName | undefined {
  for (const [key, field] of Object.entries(record)) {
    const name = isText(field) && IS_LABEL_FIELD.test(key) ? labelName(textOf(field)) : undefined;
    if (name) return name;
  }
  return undefined;
}

const isCommand = (items: Json[]): items is Text[] =>
  items.length <= 256 && items.some((item) => typeof item === 'string' && /^--?[A-Za-z]/.test(item)) && items.every(isText);

/** As text, the fields of a record that have this value. */
const fieldsHolding = (record: JsonObject, value: Json): string =>
  Object.keys(record)
    .filter((key) => record[key] === value)
    .map((key) => `${key}=${String(value)}`)
    .join(' ');

function headerIn(pair: Json[]): CredentialName | undefined {
  const first = pair.length === 2 && isText(pair[0]) ? textOf(pair[0]) : '';
  return first.length < 64 && isHeaderName(first) ? credentialName(first) : undefined;
}

function holds(name: CredentialName, value: Json): boolean {
  if (!isText(value)) return /^\d{4,}$/.test(String(value)) && name.holds(String(value));
  return name.holds(textOf(value));
}
