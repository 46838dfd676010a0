import { CREDENTIALS } from './credentials';
import { isEscaped } from './quotes';
import { isRandom } from './randomness';
import type { Reader, Scan } from './scan';

const { begin: OPENS, end: CLOSES, label, afterLabel } = CREDENTIALS.privateKey;
const BEGIN = new RegExp(`(?<=(${OPENS})${label})${afterLabel}`, 'y');
const NEXT = new RegExp(`(${CLOSES}${label}${afterLabel})|(-----BEGIN )|[A-Za-z\\d+/]{16,}={0,2}`);
const BASE64 = /[A-Za-z\d+/]*={0,2}/y;
/** Between the lines of a key stand line numbers, a diff's marks, quotes, or a file's name from a search. */
const MARGIN = /^[^A-Za-z]*$/;
const MARGIN_WORDS = /\\[nr]|\n[\w./-]+[:-]\d+[:-]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n]*/g;
const MAX_MARGIN = 200;
const SHORT_LAST_LINE = /(?<![\w\\])(?=\d*[A-Za-z])[A-Za-z\d+/]{2,15}={0,2}(?=[\\"'])/;

function read(scan: Scan, cueStart: number, cueEnd: number): void {
  const begin = scan.match(BEGIN, cueEnd);
  if (!begin) return;
  const { text } = scan;
  const lines: [start: number, end: number][] = [];
  // Without an END line, only the lines up to the first odd margin are surely the key's.
  let sureLines: number | undefined;
  let end: number | undefined;
  for (let at = cueEnd + begin[0].length, from = at; end === undefined && from - at <= MAX_MARGIN;) {
    const next = NEXT.exec(text.slice(from, from + MAX_MARGIN + 64));
    if (!next || next[2]) break;
    let start = from + next.index;
    if (next[1]) {
      const last = SHORT_LAST_LINE.exec(text.slice(at, start));
      if (last && lines.length > 0) lines.push([at + last.index, at + last.index + last[0].length]);
      end = start + next[1].length;
      break;
    }
    if (isEscaped(text, start)) start++;
    from = scan.skip(BASE64, start)!;
    const line = text.slice(start, Math.min(from, start + 80));
    if (line.length < 60 && !isRandom(line)) continue;
    const margin = text.slice(at, start);
    if (!MARGIN.test(margin.replace(MARGIN_WORDS, ''))) sureLines ??= lines.length;
    lines.push([start, (at = from)]);
  }
  if (end === undefined) lines.length = sureLines ?? lines.length;
  if (lines.length === 0) return;
  const start = cueStart - begin[1]!.length;
  end ??=
    lines.at(-1)![1] + (/^\n[A-Za-z\d+/=]{1,15}$/.exec(text.slice(lines.at(-1)![1], lines.at(-1)![1] + 17))?.[0].length ?? 0);
  // Quotes and escapes between the lines belong to the code or JSON around the key.
  if (/["'\\]/.test(text.slice(start, end))) for (const line of lines) scan.add(...line, 'private key');
  else scan.add(start, end, 'private key');
  scan.readTo = end;
}

/** PEM blocks, whole or cut short. */
export const PRIVATE_KEYS: Reader = { cue: `${label}(?=-| BLOCK)`, read };
