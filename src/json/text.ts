const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The inside of a JSON string, left as bytes until someone reads it. Most of a trace is never read. */
export class LazyText {
  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly end: number,
  ) {}

  /** The text as JSON spells it, escapes included. */
  escaped(): string {
    return decoder.decode(this.bytes.subarray(this.start, this.end));
  }

  decoded(): string {
    return unescapeJson(this.escaped());
  }
}

/** Undecoded text from a binary format, which has no escapes. */
export class LazyUtf8 extends LazyText {
  override escaped(): string {
    return JSON.stringify(this.decoded()).slice(1, -1);
  }

  override decoded(): string {
    return super.escaped();
  }
}

/** The inside of a JSON string that is itself inside a JSON string. */
export class LazyInnerText extends LazyText {
  override escaped(): string {
    return unescapeJson(super.escaped());
  }
}

export type Text = string | LazyText;

/** The one accessor for trace text. It decodes on every call, so that nothing keeps a second copy. */
export function textOf(text: Text): string {
  return typeof text === 'string' ? text : text.decoded();
}

const SHORT_ESCAPES = new Map(Object.entries({ '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }));
const CODE_ESCAPE = /u[\da-fA-F]{4}/y;

/**
 * Undoes one level of JSON escapes in any text. What is not a valid escape stays as it is. `undone` hears where each escape ends,
 * in the result and in `text`.
 */
export function unescapeAnywhere(text: string, undone?: (end: number, writtenEnd: number) => void): string {
  let result = '';
  let copied = 0;
  for (let at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', Math.max(at + 1, copied))) {
    const char = SHORT_ESCAPES.get(text.charAt(at + 1));
    CODE_ESCAPE.lastIndex = at + 1;
    if (char === undefined && !CODE_ESCAPE.test(text)) continue;
    result += text.slice(copied, at) + (char ?? String.fromCharCode(parseInt(text.slice(at + 2, at + 6), 16)));
    copied = at + (char === undefined ? 6 : 2);
    undone?.(result.length, copied);
  }
  return result + text.slice(copied);
}

function unescapeJson(escaped: string): string {
  if (!escaped.includes('\\')) return escaped;
  try {
    return JSON.parse(`"${escaped}"`) as string;
  } catch {
    // The byte pass does not check escapes, and a value may have been cut in the middle of one.
    return unescapeAnywhere(escaped);
  }
}

/** A regular expression's source that matches exactly this text. */
export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** What a sticky pattern matches at `at`, or a global one from there on. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
