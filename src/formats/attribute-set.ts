import { isObject, type Json, type JsonObject } from '../json/value';
import { Attributes } from '../trace/attributes';

/** Attributes whose value is an object in its own right, and not a level of a dotted name. */
const WHOLE_VALUE =
  /(?:^|[._])(?:payload|params|parameters|arguments|args|result|value|metadata|reason|conflicts|content|schema|inputs?|outputs?|(?:usage|cost)_details)$|^mlflow\.(?:span|chat\.|llm\.cost)|^gcp\.vertex\.agent\./;
const GEN_AI_LEVEL = /^gen_ai\.(?:in|out)put$/;
const TEXT_LEVEL_KEYS = new Set(['value', 'mime_type', 'hash', 'ref']);
/** Lists that OpenInference and OpenLLMetry spell with an index in the key. */
const INDEXED_LIST =
  /^(?:llm\.(?:(?:in|out)put_messages|tools)|retrieval\.documents|reranker\.\w+_documents|embedding\.embeddings|gen_ai\.(?:prompt|completion))(?:$|\..*\.(?:tool_calls|contents)$)/;

function isLevel(key: string, value: JsonObject): boolean {
  if (key === 'input' || key === 'output') return Object.keys(value).every((inner) => TEXT_LEVEL_KEYS.has(inner));
  return GEN_AI_LEVEL.test(key) || !WHOLE_VALUE.test(key);
}

/** Gathers a span's attributes from several places. Nulls are left out, and the first value for a key stays. */
export class AttributeSet {
  private readonly values = new Map<string, Json>();

  add(key: string, value: Json | undefined): this {
    if (value !== undefined && value !== null && !this.values.has(key)) this.values.set(key, value);
    return this;
  }

  addAll(fields: JsonObject, prefix = ''): this {
    for (const key of Object.keys(fields)) this.add(prefix + key, fields[key]);
    return this;
  }

  /** Stores and dataframes nest attributes by their dots. This gives them their dotted names back. */
  addNested(key: string, value: Json | undefined): this {
    if (isObject(value) && isLevel(key, value)) return this.addAllNested(value, `${key}.`);
    if (!Array.isArray(value) || !isObject(value[0]) || !INDEXED_LIST.test(key)) return this.add(key, value);
    value.forEach((item, index) => this.addNested(`${key}.${index}`, item));
    return this;
  }

  addAllNested(fields: JsonObject, prefix = ''): this {
    for (const key of Object.keys(fields)) this.addNested(prefix + key, fields[key]);
    return this;
  }

  keys(): string[] {
    return [...this.values.keys()];
  }

  build(): Attributes {
    return Attributes.of(this.values);
  }
}

export const snakeCased = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const attributesOf = (fields: JsonObject): Attributes => new AttributeSet().addAll(fields).build();

/** `undefined` for an empty list or object, which exports write where nothing was recorded. */
export const filled = (value: Json | undefined): Json | undefined =>
  (Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0 ? undefined : (value ?? undefined);

/** `own`, and after it whatever `more` adds. */
export const joined = (own: Attributes, more: Attributes): Attributes =>
  Attributes.of([...own.entries(), ...more.entries().filter(([key]) => !own.has(key))]);
