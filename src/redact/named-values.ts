import { finding, numberFinding, REDACTED, type Finding } from './finding';
import { AUTH_SCHEME, credentialName, isHeaderName, NAME_ENDING, type CredentialName } from './names';
import { nextQuote } from './quotes';

/** Matches, under any JSON escaping, wherever a credential's name could introduce a value. */
export const NAME_HINT = `(?:${NAME_ENDING})(?:[\\\\"':=]| {1,16}[:=])|--[a-z]`;

// `{"key": NAME, "value": …}` is how OTLP, Jaeger, HAR and Kubernetes write a map.
const PAIR =
  '"\\s{0,64},\\s{0,64}(?:"type": ?"\\w{1,8}",\\s{0,64})?"value": ?(?:[{[\\s]{1,99}"(?:stringValue|arrayValue|values)": ?){0,4}';
// `[NAME, …]` is how fetch and Python's HTTP clients list headers.
const TUPLE = `["'],\\s{0,64}(?=b?(?:"[^"\\n]{1,4096}"|'[^'\\n]{1,4096}')\\s{0,64}[)\\]])`;
const TUPLE_START = /(?<=[([]\s{0,64}b?["'])/y;
const NAMED = new RegExp(
  `(?:${NAME_ENDING})(${PAIR}|${TUPLE}|["']\\s{0,16}:\\s{0,64}|["']?\\]? {0,16}(?:=>|:=|:|=(?!=))[ \\t]{0,16}| (?=[^\\s-]))`,
  'gi',
);
const NAME_SO_FAR = /(?<=([\w.-]{0,64}))/y;
const AT_LINE_START = /(?<=(?:^|\n)[ \t-]{0,64})/y;

// A value ends at an escape, since the text is read again with its escapes undone. It also ends at a
// quote that could close a JSON string around it.
const CLOSING_QUOTE = '"\\s{0,64}(?:[,:}\\]]|$)';
const ESCAPE = '\\\\["\\\\/bfnrtu]';
const CLOSES_STRING = new RegExp(CLOSING_QUOTE, 'y');
const SINGLE_QUOTED_END = new RegExp(`['\\n]|${ESCAPE}|${CLOSING_QUOTE}`, 'g');
const HEADER_END = new RegExp(`['\\r\\n]|${ESCAPE}|${CLOSING_QUOTE}|"(?<!=[^\\s;]{0,512})`, 'g');
const WORD_END = new RegExp(`[\\s"'\`]|[,;)}\\]](?![^\\s"',;)}\\]\\\\])|[&;,][\\w -]{1,32}=|${ESCAPE}`, 'g');
const NUMBER = /-?\d{1,64}(?=\s{0,64}[,}\]])/y;
const LIST_START = /\[\s{0,64}(?=["'])/y;
const LIST_COMMA = /\s{0,64},\s{0,64}(?=["'])/y;
const BYTES_LITERAL = /b'/y;
const NO_LITERAL = /^(?:[[{(<|>:]|\$[({])/;
const EXPRESSION = /^(?:[A-Za-z_][\w.]*(?:[([]|<[A-Z])|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$)/;
const PLAIN_WORD = /^[*_]*\p{L}?[\p{Ll}_-]*[*_.!?:]*$|^[A-Z_]+$|^\d{1,3}\W?$/u;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const endOf = (pattern: RegExp, text: string, from: number) => matchAt(pattern, text, from)?.index ?? text.length;

/** Finds the values of one name. Each method gives the position up to which it has dealt with the text. */
class ValueReader {
  constructor(
    private readonly text: string,
    private readonly name: CredentialName,
    private readonly findings: Finding[],
  ) {}

  private take(start: number, end: number): boolean {
    const isCredential = this.name.holds(this.text.slice(start, end));
    if (isCredential) this.findings.push(finding(start, end, this.name.kind));
    return isCredential;
  }

  /** A word that is left may hold the next name, as in `auth: password=…`. Only a short one is read again, which keeps this linear. */
  private takeUnquoted(start: number, end: number, isValue: boolean): number {
    return (isValue && this.take(start, end)) || end - start > 128 ? end : start;
  }

  private closing(at: number): number {
    return this.text[at] === '"' ? nextQuote(this.text, at + 1) : endOf(SINGLE_QUOTED_END, this.text, at + 1);
  }

  quoted(at: number): number {
    const end = this.closing(at);
    return this.take(at + 1, end) ? end : at;
  }

  list(first: number): number {
    for (let at = first; ; at = LIST_COMMA.lastIndex) {
      const end = this.closing(at);
      this.take(at + 1, end);
      if (!matchAt(LIST_COMMA, this.text, end + 1)) return end;
    }
  }

  number(at: number): number {
    const digits = matchAt(NUMBER, this.text, at)?.[0] ?? '';
    if (digits.length > 3 && this.name.holds(digits)) this.findings.push(numberFinding(at, at + digits.length, this.name.kind));
    return at;
  }

  cookies(at: number): number {
    if (!/^[\w.-]+=/.test(this.text.slice(at, at + 128))) return at;
    const end = endOf(HEADER_END, this.text, at);
    this.take(at, end);
    return end;
  }

  authorization(at: number): number {
    const scheme = AUTH_SCHEME.exec(this.text.slice(at, at + 32))?.[0] ?? '';
    const start = at + scheme.length;
    if (this.text.startsWith(REDACTED, start)) return start;
    const end = endOf(/^(?:digest|oauth|aws)/i.test(scheme) ? HEADER_END : WORD_END, this.text, start);
    const word = this.text.slice(start, Math.min(end, start + 256));
    return this.takeUnquoted(at, end, !PLAIN_WORD.test(word) || (scheme !== '' && word.length >= 8));
  }

  /** An unquoted value may as well be code or the next word of a sentence. */
  word(at: number, mayBeCode: boolean, isSetting: (end: number) => boolean): number {
    const opening = this.text.slice(at, at + 128);
    const word = opening.slice(0, endOf(WORD_END, opening, 0));
    if (NO_LITERAL.test(word) || (mayBeCode && EXPRESSION.test(word))) return at;
    const end = endOf(WORD_END, this.text, at);
    const isArgument = credentialName(word) && /[,)]/.test(this.text[end] ?? '');
    return this.takeUnquoted(at, end, !isArgument && (!PLAIN_WORD.test(word) || isSetting(end)));
  }
}

/** Finds values under a credential's name in JSON, Python, YAML, headers, query strings and command lines. */
export function findNamedValues(text: string, findings: Finding[]): void {
  for (let from = 0, match; (match = matchAt(NAMED, text, from));) {
    const separator = match[1]!;
    const nameEnd = (from = match.index + match[0].length) - separator.length;
    const at = matchAt(BYTES_LITERAL, text, from) ? from + 1 : from;
    const written = matchAt(NAME_SO_FAR, text, nameEnd)![1]!;
    const name = separator === ' ' && !written.startsWith('--') ? undefined : credentialName(written);
    if (!name) continue;

    const nameStart = nameEnd - written.length;
    const isTuple = /^["'],\s*$/.test(separator);
    if (isTuple && !(isHeaderName(written) && matchAt(TUPLE_START, text, nameStart))) continue;
    const reader = new ValueReader(text, name, findings);
    const isJsonKey = /^"\s*[:,]/.test(separator);
    // A shell variable, a flag, or part of a query or connection string.
    const isParameter = separator === '=' && (/^(?:--|[A-Z\d_]+$)/.test(written) || /[?&;]/.test(text[nameStart - 1] ?? ''));
    const fillsLine = (end: number) =>
      /[\r\n]/.test(text[end] ?? '\n') && !/^[A-Z][a-z]+$/.test(written) && !!matchAt(AT_LINE_START, text, nameStart);

    if (text[at] === '"' && !isJsonKey && matchAt(CLOSES_STRING, text, at)) continue;
    if (text[at] === '"' || text[at] === "'") from = reader.quoted(at);
    else if (matchAt(LIST_START, text, at) && (isJsonKey || text[LIST_START.lastIndex] === "'"))
      from = reader.list(LIST_START.lastIndex);
    else if (isJsonKey) from = reader.number(at);
    else if (name.kind === 'cookie') from = reader.cookies(at);
    else if (name.kind === 'authorization header') from = reader.authorization(at);
    else from = reader.word(at, !isParameter, (end) => separator === '=' || fillsLine(end));
  }
}
