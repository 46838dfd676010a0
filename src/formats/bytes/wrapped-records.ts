import { isObject, type Json, type JsonObject } from '../../json/value';
import type { RecordContext } from '../format';
import { ENVELOPE_KEYS } from '../json-formats';

/** Deep enough for lists by session, a report with a trace for each test, or a log store's rows with the record in one column. */
const MAX_WRAPPERS = 3;

/** Where the object on offer lies. */
export type Place = Pick<RecordContext, 'holder' | 'keyIn'>;

/** Finds traces under keys of the exporter's own choosing. It offers their objects as the byte pass would, if each were a document. */
export class WrappedRecords implements Place {
  private readonly path: { holder: JsonObject; key: string }[] = [];

  constructor(private readonly take: (object: JsonObject) => boolean) {}

  holder(level: number): JsonObject | undefined {
    return this.path.at(-1 - level)?.holder;
  }

  keyIn(level: number): string | undefined {
    return this.path.at(-1 - level)?.key;
  }

  search(value: Json | undefined, depth = 0): void {
    if (Array.isArray(value)) for (const item of value) this.search(item, depth);
    else if (isObject(value) && !this.offer(value) && depth < MAX_WRAPPERS)
      for (const inner of Object.values(value)) this.search(inner, depth + 1);
  }

  /** Whether the value is a record or leads to one. */
  private offer(value: Json | undefined): boolean {
    if (Array.isArray(value)) return value.map((item) => this.offer(item)).includes(true);
    if (!isObject(value)) return false;
    let holdsRecords = false;
    for (const key of Object.keys(value)) {
      if (!ENVELOPE_KEYS.has(key)) continue;
      this.path.push({ holder: value, key });
      holdsRecords = this.offer(value[key]) || holdsRecords;
      this.path.pop();
    }
    return this.take(value) || holdsRecords;
  }
}
