import { matchAt, unescapeAnywhere } from '../json/text';
import { finding, type CredentialKind, type Finding } from './finding';
import { AUTH_SCHEME, type CredentialName, type Place } from './names';
import { nextQuote } from './quotes';
import { isRandom, scrambling } from './randomness';
import { isUnmistakable, JUDGED_LENGTH, lookOf } from './values';

/** One syntax in which credentials stand. */
export interface Reader {
  /** A pattern without groups. It is short, so that it also matches under any depth of JSON escaping. */
  cue: string;
  read(scan: Scan, start: number, end: number): void;
}

/** A credential's name where it stands in a text. */
export interface Mention {
  name: CredentialName;
  written: string;
  start: number;
  end: number;
  /** The line up to the name. */
  before: string;
}

/** Where a value is written, and where its syntax ends. */
export interface Stretch {
  start: number;
  end: number;
  after: number;
}

const ESCAPE = '\\\\["\\\\/bfnrtu]';
const OPENING_QUOTE = /(?:[bru@]|br)?("""|'''|"|\\?'|`|&quot;|[“‘「])/y;
const CLOSERS: Record<string, string> = { '“': '”', '‘': '’', '「': '」' };
const BREAKS_QUOTED = new RegExp(`[\\r\\n]|${ESCAPE}`);
const AFTER_STRING = /^\s*(?:[,:;)}\]+%.]|$)/;
// A value ends at an escape, since the text is read again with its escapes undone.
const RUN_END = new RegExp(`[\\s，。；、）]|${ESCAPE}|\\\\'|&quot;|</|["'\`](?![^\\s,:;)}\\]>.])|$`);
const LONG_RUN_END = new RegExp(`[\\s"'\`&;,<]|${ESCAPE}|$`, 'g');
const NEXT_PARAMETER = /[&;,](?:amp;)?(?:[A-Za-z][a-z_]{2,24}|[A-Z_]{3,24}|[A-Z][a-z]+[A-Z][A-Za-z]+)=|;[A-Z][a-z]+$|&&|\|\|/;
const CODE = /^[!&*@$]*([A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*)([([<,;)}\]|?].*)?$/;
const LINE_END = /[ \t\v]*(?:[\r\n]|$)| +#/y;
const USER_FIELD = /\b(?:user(?: ?name| id)?|uid|login|e-?mail)\W? ?[:=] ?\S/i;
const times = (text: string, char: string) => text.split(char).length - 1;

/** Leaves off the punctuation and the closing brackets that belong to the text around a value. */
function trimmed(run: string): string {
  let end = run.length;
  for (let spare = 8; end > 0 && spare > 0; end--, spare--) {
    const last = run[end - 1]!;
    const opener = '([{<'[')]}>'.indexOf(last)];
    const head = run.slice(0, end);
    if (opener ? times(head, opener) >= times(head, last) : !',;.:\\'.includes(last)) break;
  }
  return run.slice(0, end);
}

/** Whether a run without spaces starts as an expression, such as `getToken(a1,b2)` or `e.secret,t=1`. */
function isCode(run: string): boolean {
  // A declaration in C, as in `Key *load(Slot slot)`.
  if (/^[*_]\w{4,}\(\w*$/.test(run)) return true;
  // Brackets that close, or that open after a compound name, are syntax unless chance put them there.
  if (
    /[)\]}]|^&?[A-Za-z]{3,}[([<{][A-Za-z_.]+$|^\w+(?:[._]\w|[a-z][A-Z])[\w.]*[([]/.test(trimmed(run)) &&
    lookOf(run) !== 'random'
  )
    return true;
  const [, head, rest] = CODE.exec(run) ?? [];
  if (!head || isRandom(head)) return false;
  if (!rest) return /[.>:]/.test(head) && lookOf(head) === 'mixed';
  const isOrderly = !isRandom(run) && lookOf(run) !== 'random';
  return isOrderly
    ? /^[([<].*[)\]>([,]|^.$|^[,;)}\]|?](?!\d+$)/.test(rest) && (head.includes('.') || lookOf(head) !== 'mixed')
    : head.length > 4 && scrambling(head) < -2;
}

/** One text at one depth of escaping, with the ways to read a value in it. Colour codes stand in it as `\v`. */
export class Scan {
  readonly findings: Finding[] = [];
  /** No cue before this position needs reading. */
  readTo = 0;
  /** The end of the last table's header and of its rows, so that rows are not read again as headers. */
  table = { headerEnd: 0, end: 0 };

  constructor(
    readonly text: string,
    readonly isJson: boolean,
  ) {}

  /** `pattern` is sticky or global. */
  match(pattern: RegExp, at: number): RegExpExecArray | null {
    return matchAt(pattern, this.text, at);
  }

  /** The position after a sticky pattern, if it matches. */
  skip(pattern: RegExp, at: number): number | undefined {
    return this.match(pattern, at) ? pattern.lastIndex : undefined;
  }

  /** What stands on the line before a position, up to a bound. */
  lineBefore(at: number): string {
    const before = this.text.slice(Math.max(0, at - 200), at);
    return before.slice(before.lastIndexOf('\n') + 1);
  }

  /** In JSON, the end of a string is the end of its last line. */
  endsLine(at: number): boolean {
    return !!this.match(LINE_END, at) || (this.isJson && this.text[at] === '"');
  }

  /** Whether a user's name was given just before, which makes the next field likelier to be a password. */
  followsUser(at: number): boolean {
    return USER_FIELD.test(this.text.slice(Math.max(0, at - 80), at));
  }

  add(start: number, end: number, kind: CredentialKind): void {
    this.findings.push(finding(start, end, kind));
  }

  /** Removes the stretch if the name, the place and the value together make it a credential. */
  take(stretch: Stretch | undefined, name: CredentialName, place: Place): boolean {
    if (!stretch) return false;
    const { start, end } = stretch;
    const value = unescapeAnywhere(this.text.slice(start, Math.min(end, start + 1024)));
    if (!name.holds(value, place)) return false;
    const isGuess = place === 'open' && name.kind !== 'cookie' && !isUnmistakable(value.replace(AUTH_SCHEME, ''));
    this.findings.push({ start, end, kind: name.kind, isGuess });
    if (end - start > JUDGED_LENGTH) this.readTo = Math.max(this.readTo, end);
    return true;
  }

  opensQuote(at: number): boolean {
    return !!this.match(OPENING_QUOTE, at);
  }

  /** The inside of the string that opens here. One that the end of the text cuts short counts too. After a JSON key, a quote surely opens one. */
  quoted(at: number, surelyOpens = false): Stretch | undefined {
    const opening = this.match(OPENING_QUOTE, at);
    if (!opening) return undefined;
    const quote = opening[1]!;
    const start = at + opening[0].length;
    if (quote === '"') {
      const end = nextQuote(this.text, start);
      const inside = this.text.slice(start, Math.min(end, start + 4096));
      // The quote closes a string instead, as in `input("Password: ")`.
      if (
        /[\r\n]/.test(inside) ||
        (!surelyOpens && AFTER_STRING.test(inside) && !isRandom(inside.slice(0, JUDGED_LENGTH).replace(/^[\s\d,:]+$/, '')))
      )
        return undefined;
      return { start, end, after: end + 1 };
    }
    const closer = CLOSERS[quote] ?? quote;
    const window = this.text.slice(start, start + 4096);
    const length = window.indexOf(closer);
    const inside = length < 0 ? window : window.slice(0, length);
    if (length < 0 && (start + window.length < this.text.length || /[\s"]/.test(inside))) return undefined;
    if (BREAKS_QUOTED.test(inside) || (inside.includes('"') && (this.isJson || /"\s*[,:}\]]/.test(inside)))) return undefined;
    return { start, end: start + inside.length, after: start + inside.length + closer.length };
  }

  /** The unquoted value that starts here, with its scheme if it has one. `stop` ends it sooner. */
  unquoted(at: number, stop?: RegExp): Stretch | undefined {
    const scheme = AUTH_SCHEME.exec(this.text.slice(at, at + 48))?.[0] ?? '';
    const start = at + scheme.length;
    const window = this.text.slice(start, start + JUDGED_LENGTH);
    let run = window.slice(0, window.search(RUN_END));
    // A quote goes on a value only if it is one of many random symbols.
    const quoteAt = run.search(this.isJson ? /"/ : /["'`]/);
    if (
      quoteAt >= 0 &&
      (this.isJson ||
        /^$|[([=,+:{]$/.test(run.slice(0, quoteAt)) ||
        !isRandom(run) ||
        (isRandom(run.slice(0, quoteAt)) && quoteAt >= 24))
    )
      run = run.slice(0, quoteAt);
    for (const pattern of [NEXT_PARAMETER, stop]) run = run.slice(0, pattern?.exec(run)?.index);
    if (isCode(run) || (run.endsWith('...') && !isRandom(run))) return undefined;
    const end =
      run.length === JUDGED_LENGTH && /^[\w+/=.~%-]+$/.test(run) && isRandom(run)
        ? this.match(LONG_RUN_END, start + run.length)!.index
        : start + trimmed(run).length;
    return end > start ? { start: at, end, after: end } : undefined;
  }

  /** Takes the value that starts here, in quotes or not. `stop` ends an unquoted one sooner. */
  takeEither(at: number, name: CredentialName, ifQuoted: Place, ifNot: Place, stop?: RegExp): boolean {
    return this.opensQuote(at) ? this.take(this.quoted(at), name, ifQuoted) : this.take(this.unquoted(at, stop), name, ifNot);
  }
}
