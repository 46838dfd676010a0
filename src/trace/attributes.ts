import { structured } from '../json/embedded';
import { asNumber, asText, type Json, type JsonObject } from '../json/value';

/**
 * An ordered list of attribute keys, shared by all spans that have the same ones. A question about
 * keys ("does any end in agent.name?") is answered once per layout instead of once per span.
 */
export class Layout {
  private readonly longer = new Map<string, Layout>();
  private lastKey: string | undefined;
  private lastLonger: Layout | undefined;
  private indexed: Map<string, number> | undefined;

  constructor(
    private readonly shorter?: Layout,
    private readonly key = '',
  ) {}

  with(key: string): Layout {
    if (key === this.lastKey) return this.lastLonger!;
    let layout = this.longer.get(key);
    if (!layout) {
      this.longer.set(key, (layout = new Layout(this, key)));
      if (++layoutCount > MAX_LAYOUTS) forgetLayouts();
    }
    this.lastKey = key;
    return (this.lastLonger = layout);
  }

  /** Key to position among the values. Of a repeated key, the last one counts. */
  get positions(): ReadonlyMap<string, number> {
    if (!this.indexed) {
      const keys: string[] = [];
      for (let { shorter, key } = this as Layout; shorter; { shorter, key } = shorter) keys.push(key);
      this.indexed = new Map(keys.toReversed().map((key, position) => [key, position]));
    }
    return this.indexed;
  }
}

// A long-lived server meets endless new keys, so the shared layouts start afresh now and then.
const MAX_LAYOUTS = 200_000;
let layoutCount = 0;
let empty = new Layout();

function forgetLayouts(): void {
  layoutCount = 0;
  empty = new Layout();
}

export const emptyLayout = (): Layout => empty;

/** Makes a question about a span's keys cost one look-up after the first time that it is asked. */
export function perLayout<Answer>(ask: (keys: string[]) => Answer): (attributes: Attributes) => Answer {
  const answers = new WeakMap<Layout, { answer: Answer }>();
  return ({ layout }) => {
    let known = answers.get(layout);
    if (!known) answers.set(layout, (known = { answer: ask([...layout.positions.keys()]) }));
    return known.answer;
  };
}

/** The attributes of a span, event, link or resource. Immutable. */
export class Attributes {
  static readonly NONE = new Attributes(new Layout(), []);

  constructor(
    readonly layout: Layout,
    readonly values: readonly Json[],
  ) {}

  static of(entries: Iterable<readonly [string, Json | undefined]> | JsonObject): Attributes {
    let layout = emptyLayout();
    const values: Json[] = [];
    for (const [key, value] of Symbol.iterator in entries ? entries : Object.entries(entries)) {
      if (value === undefined) continue;
      layout = layout.with(key);
      values.push(value);
    }
    return values.length ? new Attributes(layout, values) : Attributes.NONE;
  }

  has(key: string): boolean {
    return this.layout.positions.has(key);
  }

  get(key: string): Json | undefined {
    const position = this.layout.positions.get(key);
    return position === undefined ? undefined : this.values[position];
  }

  text(key: string): string | undefined {
    return asText(this.get(key));
  }

  number(key: string): number | undefined {
    return asNumber(this.get(key));
  }

  /** A list or object, whether it was recorded as one or as JSON text. */
  json(key: string): Json | undefined {
    return structured(this.get(key));
  }

  entries(): [string, Json][] {
    const entries: [string, Json][] = [];
    this.layout.positions.forEach((position, key) => entries.push([key, this.values[position]!]));
    return entries;
  }
}
