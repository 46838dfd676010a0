import { textList } from '../json/embedded';
import { matchAt, unescapeAnywhere } from '../json/text';
import { plainText, type Json } from '../json/value';
import { spanKey, type Run } from '../trace/run';
import { isPlaceholder } from '../trace/span';

/** A longer value of an attribute is a payload, which is searched for and not filtered by. */
export const MAX_ATTRIBUTE_LENGTH = 200;

/** A shorter string in JSON is read with what surrounds it, each time. */
const SHORTEST_SHARED = 24;
const LONGEST_INLINE = 2000;
const SHORTEST_STRETCH = 80;
const MAX_LEVELS = 6;
const STARTS_LIKE_JSON = /^\s*[[{"]/;
const STRETCH_END = /(?:\n|[})],|\.\s|。)\s*/g;
const ESCAPE = /\\[nrtu"]/;
/** Base64, such as an image, and embeddings. Nobody searches for them, and they would be most of the index. */
const OPAQUE = /(?<![\w+/])[A-Za-z\d+/]{500}[A-Za-z\d+/]*|\[(?:-?\d\.[\de-]{5,24},\s{0,20}){100}[\d\s.,e-]*/;

/** Where the JSON string that opens at `start` closes, or the text's end if it was cut. */
function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Gives each text once, however it is resent: alone, as a string in JSON, or as a stretch of a longer text. */
class DistinctTexts {
  private readonly seen = new Set<string>();

  private isNew(text: string): boolean {
    return this.seen.size < this.seen.add(text).size;
  }

  *of(text: string, level = 0): Generator<string> {
    if (this.isNew(text))
      yield* level < MAX_LEVELS && STARTS_LIKE_JSON.test(text) ? this.inJson(text, level) : this.inProse(text);
  }

  /** The JSON as it is spelled, with its strings decoded, and broken where a string has been given before. It need not be valid. */
  private *inJson(text: string, level: number): Generator<string> {
    let [pending, copied] = ['', 0];
    for (let open, close = -1; (open = text.indexOf('"', close + 1)) >= 0;) {
      close = closingQuote(text, open);
      const written = text.slice(open + 1, close);
      const isShared = written.length >= SHORTEST_SHARED && text[close + 1] !== ':';
      pending += text.slice(copied, open + 1);
      copied = close;
      const decoded = isShared && this.seen.has(written) ? written : unescapeAnywhere(written);
      if (!isShared || (decoded.length <= LONGEST_INLINE && !STARTS_LIKE_JSON.test(decoded) && this.isNew(decoded))) {
        pending += decoded;
      } else {
        if (this.isNew(pending)) yield* this.inProse(pending);
        yield* this.of(decoded, level + 1);
        pending = '';
      }
      if (isShared) this.seen.add(written);
    }
    pending += text.slice(copied);
    if (pending === text || this.isNew(pending)) yield* this.inProse(pending);
  }

  private *inProse(text: string): Generator<string> {
    for (const part of text.length > SHORTEST_STRETCH ? text.split(OPAQUE) : [text]) {
      for (const fresh of this.newStretches(part)) {
        yield fresh;
        // As in what Python prints. It may as well be a Windows path, so both readings are given.
        if (ESCAPE.test(fresh)) yield unescapeAnywhere(fresh);
      }
    }
  }

  /** Each pair of neighbouring stretches is given once, so that a phrase is found across the border between two. */
  private *newStretches(text: string): Generator<string> {
    const ends = [0];
    for (let found; (found = matchAt(STRETCH_END, text, ends.at(-1)! + SHORTEST_STRETCH));)
      ends.push(found.index + found[0].length);
    if (ends.at(-1)! < text.length) ends.push(text.length);
    if (ends.length <= 3) return yield text;
    let from: number | undefined;
    for (let at = 2; at < ends.length; at++) {
      if (this.isNew(text.slice(ends[at - 2], ends[at]))) from ??= ends[at - 2];
      else if (from !== undefined) {
        yield text.slice(from, ends[at - 1]);
        from = undefined;
      }
    }
    if (from !== undefined) yield text.slice(from);
  }
}

/** In the order in which they ended, which is that in which they arrive. So what a growing run adds comes last. */
const spansByEnd = ({ spans }: Run) =>
  [...spans.keys()]
    .filter((index) => !isPlaceholder(spans[index]!))
    .sort((a, b) => (spans[a]!.end || Number.MAX_VALUE) - (spans[b]!.end || Number.MAX_VALUE));

/** The values by which an attribute is found: its own, and those of its items if it is a list. */
function filterValues(value: Json, text: string): string[] {
  const isList = Array.isArray(value) || (text.length <= LONGEST_INLINE && /^\s*\[\s*[^\s[{]/.test(text));
  return [text, ...(isList ? textList(value) : [])].filter(({ length }) => length <= MAX_ATTRIBUTE_LENGTH);
}

export interface RunTexts {
  /** Each distinct text, under the key of the first span to hold it. */
  texts: [spanKey: string, text: string][];
  attributes: [key: string, value: string][];
}

/** What the search index holds of a run. It takes time linear in the run's bytes. */
export function textsOf(run: Run): RunTexts {
  const found: RunTexts = { texts: [], attributes: [] };
  const distinct = new DistinctTexts();
  const [pairs, origins] = [new Set<string>(), new Set<object>()];
  for (const index of spansByEnd(run)) {
    const { name, statusMessage, attributes, events, links, origin } = run.spans[index]!;
    const span = spanKey(run, index);
    const add = (text = '') => {
      for (const each of distinct.of(text)) if (/[\p{L}\p{N}]/u.test(each)) found.texts.push([span, each]);
    };
    const isNewOrigin = origins.size < origins.add(origin).size;
    for (const [key, value] of [...attributes.entries(), ...(isNewOrigin ? origin.resource.entries() : [])]) {
      const text = plainText(value) ?? '';
      add(text);
      for (const each of filterValues(value, text))
        if (pairs.size < pairs.add(`${key}\0${each}`).size) found.attributes.push([key, each]);
    }
    for (const part of [...events, ...links]) for (const value of part.attributes.values) add(plainText(value));
    for (const text of [statusMessage, name, ...events.map((event) => event.name)]) add(text);
  }
  return found;
}
