import { SHORT_BYTES, shortString } from './string-table';
import { LazyText, textOf } from './text';
import { keepSpelling, setField, type Json, type JsonObject } from './value';

export const MAX_NESTING = 1000;

/** The scan reads whole words, so it stops this far before a block's end. At the end of the input, those bytes are zeros. */
export const PADDING = 8;

export class JsonFault extends Error {
  constructor(
    readonly reason: 'cut' | 'syntax' | 'nesting',
    /** From the start of the input, in bytes. */
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

export interface JsonVisitor {
  /** Keys that lead from the top of a document to its records. Nothing under any other key is offered. */
  envelopeKeys: ReadonlySet<string>;
  /** Whether `stringify` should later write numbers as the input does. */
  keepsSpellings?: boolean;
  /** Offers a finished object and its byte range. If taken, it is left out of the document. */
  take(object: JsonObject, start: number, end: number): boolean;
  /** A top-level value has ended. It is `undefined` when it was itself taken. */
  document(value: Json | undefined): void;
}

const VALUE = 0;
const VALUE_OR_CLOSE = 1;
const KEY = 2;
const KEY_OR_CLOSE = 3;
const COLON = 4;
const COMMA_OR_CLOSE = 5;
const EXPECTED = ['a value', 'a value', 'a quoted key', 'a quoted key', 'a colon', 'a comma or a closing bracket'];

const NUMBER = /^-?(?:0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;
// Python's json module writes the last three.
const WORDS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
]);
const IN_WORD = Uint8Array.from({ length: 256 }, (_, code) => Number(/[\w.+-]/.test(String.fromCharCode(code))));

/**
 * The byte pass that every JSON format shares. It takes a series of documents block by block, hands
 * over each record as it closes, leaves long text undecoded and keeps large integers exact. It holds
 * no whole-file string and does not recurse.
 */
export class JsonParser {
  /** Where the current document began. */
  documentStart = 0;
  /** Where the token that `read` could not finish begins, within its block. */
  unfinishedAt = 0;
  private state = VALUE;
  private depth = 0;
  /** The depth of the outermost open container that lies under a key outside the envelope, else 0. */
  private dataDepth = 0;
  // Indexed by depth, from 1: the open container, its pending key, and its first byte.
  private readonly containers: (JsonObject | Json[] | null)[] = [null];
  private readonly keys: string[] = [''];
  private readonly starts: number[] = [0];

  constructor(private readonly visitor: JsonVisitor) {}

  /** During `take`: the object `level` objects above the one on offer. It is still being filled. */
  holder(level: number): JsonObject | undefined {
    return (this.containers[this.holderDepth(level)] as JsonObject | null) ?? undefined;
  }

  /** During `take`: the key of that holder under which the object on offer lies. */
  keyIn(level: number): string | undefined {
    const depth = this.holderDepth(level);
    return depth > 0 ? this.keys[depth] : undefined;
  }

  private holderDepth(level: number): number {
    let { depth } = this;
    while (depth > 0 && (Array.isArray(this.containers[depth]) || level-- > 0)) depth--;
    return depth;
  }

  /**
   * Reads `block`, which starts at `offset` in the input, up to its PADDING. Returns how many bytes
   * were used: the rest must lead the next block. Text keeps pointing into the block, so it must not
   * be written to again.
   */
  read(block: Uint8Array, offset: number, isLast: boolean): number {
    const used = this.scan(block, offset, isLast);
    const length = block.length - PADDING;
    if (isLast && (this.depth > 0 || used < length)) throw new JsonFault('cut', offset + length, 'it ends too early');
    return used;
  }

  /** Closes whatever is open after a `cut` fault and gives the document as far as it came. */
  salvage(cutText: Json | undefined): Json | undefined {
    let value = this.state <= VALUE_OR_CLOSE ? cutText : undefined;
    for (; this.depth > 0; this.depth--) {
      const container = this.containers[this.depth]!;
      if (value !== undefined) {
        if (Array.isArray(container)) container.push(value);
        else setField(container, this.keys[this.depth]!, value);
      }
      value = container;
    }
    return value;
  }

  // One function on purpose: its state stays in registers, and it sets the time to open a trace.
  private scan(bytes: Uint8Array, offset: number, isLast: boolean): number {
    const { containers, keys, starts, visitor } = this;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const length = bytes.length - PADDING;
    let { state, depth, dataDepth } = this;
    let container = containers[depth] as JsonObject | Json[] | null;
    let inList = Array.isArray(container);
    let key = keys[depth]!;
    let at = 0;

    scanning: while (at < length) {
      const code = bytes[at]!;
      let value: Json | undefined;

      if (code === 0x22) {
        if (state > KEY_OR_CLOSE) throw unexpected(bytes, at, offset, state);
        if (depth === 0) this.documentStart = offset + at;
        const start = at + 1;
        let end = start;
        let hash = 0;
        for (;;) {
          if (end >= length) break scanning;
          // Four bytes at a time. After the XOR, exactly the quote and control bytes are below 0x21.
          const word = view.getInt32(end, true) ^ 0x02020202;
          const stops = (word - 0x21212121) & ~word & 0x80808080;
          if (stops === 0) {
            hash = (Math.imul(hash, 31) + word) | 0;
            end += 4;
            continue;
          }
          end += (31 - Math.clz32(stops & -stops)) >> 3;
          if (bytes[end] !== 0x22) {
            if (end >= length) break scanning;
            throw new JsonFault('syntax', offset + end, 'a string has no closing quote, or holds a control character');
          }
          let before = end - 1;
          while (bytes[before] === 0x5c) before--;
          if ((end - before) & 1) break;
          end++;
        }
        const text = end - start > SHORT_BYTES ? new LazyText(bytes, start, end) : shortString(bytes, view, start, end, hash);
        at = end + 1;
        if (state >= KEY) {
          key = typeof text === 'string' ? text : textOf(text);
          if (bytes[at] === 0x3a) {
            at++;
            state = VALUE;
          } else state = COLON;
          continue;
        }
        value = text;
      } else if (code === 0x7b || code === 0x5b) {
        if (state > VALUE_OR_CLOSE) throw unexpected(bytes, at, offset, state);
        if (depth === MAX_NESTING) throw new JsonFault('nesting', offset + at, 'it is nested too deeply');
        if (dataDepth === 0) {
          if (depth === 0) this.documentStart = offset + at;
          else if (!inList && !visitor.envelopeKeys.has(key)) dataDepth = depth + 1;
          starts[depth + 1] = offset + at;
        }
        keys[depth++] = key;
        inList = code === 0x5b;
        containers[depth] = container = inList ? [] : {};
        state = inList ? VALUE_OR_CLOSE : KEY_OR_CLOSE;
        at++;
        continue;
      } else if (code === 0x7d || code === 0x5d) {
        const mayClose = state === COMMA_OR_CLOSE || state === VALUE_OR_CLOSE || state === KEY_OR_CLOSE;
        if (!mayClose || inList !== (code === 0x5d)) throw unexpected(bytes, at, offset, state);
        value = container;
        at++;
        if (dataDepth === 0 && !inList) {
          this.depth = depth - 1;
          if (visitor.take(value as JsonObject, starts[depth]!, offset + at)) value = undefined;
        } else if (dataDepth === depth) dataDepth = 0;
        container = containers[--depth] as JsonObject | Json[] | null;
        inList = Array.isArray(container);
        key = keys[depth]!;
      } else if (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) {
        at++;
        while (at < length && view.getInt32(at, true) === 0x20202020) at += 4;
        continue;
      } else if (code === 0x2c && (state === COMMA_OR_CLOSE || depth === 0)) {
        if (depth > 0) state = inList ? VALUE : KEY;
        at++;
        continue;
      } else if (code === 0x3a && state === COLON) {
        state = VALUE;
        at++;
        continue;
      } else if (depth === 0 && code === 0xef) {
        // A byte-order mark, which also stands between the parts of concatenated files.
        if (at + 3 > length) break;
        if (bytes[at + 1] !== 0xbb || bytes[at + 2] !== 0xbf) throw unexpected(bytes, at, offset, state);
        at += 3;
        continue;
      } else {
        if (depth === 0) this.documentStart = offset + at;
        let end = at;
        while (end < length && IN_WORD[bytes[end]!]) end++;
        if (state > VALUE_OR_CLOSE) throw unexpected(bytes, at, offset, state);
        if (end === length && (!isLast || depth > 0)) break;
        value = readWord(bytes, view, at, end);
        if (value === undefined) throw unexpected(bytes, at, offset, state);
        if (visitor.keepsSpellings && container && Number.isFinite(value)) {
          const spelling = wordAt(bytes, view, at, end);
          if (spelling !== String(value)) keepSpelling(container, inList ? (container as Json[]).length : key, spelling);
        }
        at = end;
      }

      if (depth === 0) {
        state = VALUE;
        this.depth = 0;
        visitor.document(value);
        continue;
      }
      if (value !== undefined) {
        if (inList) (container as Json[]).push(value);
        else if (key === '__proto__') setField(container as JsonObject, key, value);
        else (container as JsonObject)[key] = value;
      }
      if (bytes[at] === 0x2c) {
        at++;
        state = inList ? VALUE : KEY;
      } else state = COMMA_OR_CLOSE;
    }

    keys[depth] = key;
    this.state = state;
    this.depth = depth;
    this.dataDepth = dataDepth;
    return (this.unfinishedAt = at);
  }
}

const wordAt = (bytes: Uint8Array, view: DataView, start: number, end: number): string =>
  textOf(end - start > SHORT_BYTES ? new LazyText(bytes, start, end) : shortString(bytes, view, start, end, bytes[start]!));

/** A number or a keyword; `undefined` for anything else. */
function readWord(bytes: Uint8Array, view: DataView, start: number, end: number): Json | undefined {
  let integer = 0;
  let at = start;
  for (let digit; at < end && (digit = bytes[at]! - 0x30) >= 0 && digit <= 9; at++) integer = integer * 10 + digit;
  const hasLeadingZero = bytes[start] === 0x30 && end - start > 1;
  if (at === end && end > start && integer <= Number.MAX_SAFE_INTEGER && !hasLeadingZero) return integer;

  const word = wordAt(bytes, view, start, end);
  if (WORDS.has(word)) return WORDS.get(word);
  const parts = NUMBER.exec(word);
  if (!parts) return undefined;
  const number = Number(word);
  return parts[1] || parts[2] || Number.isSafeInteger(number) || word.length > SHORT_BYTES ? number : BigInt(word);
}

function unexpected(bytes: Uint8Array, at: number, offset: number, state: number): JsonFault {
  const found = new LazyText(bytes, at, Math.min(at + 16, bytes.length - PADDING)).escaped().split(/[\r\n]/)[0];
  return new JsonFault('syntax', offset + at, `expected ${EXPECTED[state]} but found ${JSON.stringify(found)}`);
}
