const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
const MOST_BACKSLASHES = 4;
const BACKSLASH = 0x5c;
const PUNCTUATION = /[{}[\],:]/;

/** The characters `[from, to)` of a copy, and those of its source that say the same. */
export interface Stretch {
  from: number;
  to: number;
  sourceFrom: number;
  sourceTo: number;
}

/** The character at `at`, read as an escape if it is one, and where the next begins. */
function characterAt(text: string, at: number): [string, number] {
  let end = at;
  while (text[end] === '\\' && end < at + MOST_BACKSLASHES) end++;
  const next = text[end] ?? '';
  const code = end > at && next === 'u' ? text.slice(end + 1, end + 5) : '';
  if (/^[\da-f]{4}$/i.test(code)) return [String.fromCharCode(parseInt(code, 16)), end + 5];
  return end > at && /[ntr"']/.test(next) ? [ESCAPES[next] ?? next, end + 1] : [text[at] ?? '', at + 1];
}

/** Past the spacing that begins at `at`, forwards or backwards. */
function pastSpacing(text: string, at: number, step: 1 | -1): number {
  while (/\s/.test(text[step > 0 ? at : at - 1] ?? '')) at += step;
  return at;
}

/**
 * The stretch that two texts share around a place in each. Escapes make no difference, and nor does the spacing around the
 * punctuation of a source that is JSON. It does not begin before `floor` in the copy.
 */
export function sharedStretch(copy: string, at: number, source: string, sourceAt: number, floor: number): Stretch {
  const isJson = /^\s*[[{]/.test(source.slice(0, 20));
  /** Where both texts go on after spacing that differs. */
  function respaced(here: number, there: number, step: 1 | -1): [number, number] | undefined {
    if (!isJson) return undefined;
    const [next, sourceNext] = [pastSpacing(copy, here, step), pastSpacing(source, there, step)];
    const [behind, ahead] = step > 0 ? [source[there - 1], source[sourceNext]] : [source[there], source[sourceNext - 1]];
    const goesOn = ahead !== undefined && ahead === copy[step > 0 ? next : next - 1] && next > floor;
    const isSpacing = /\s/.test(behind ?? '') || PUNCTUATION.test(`${behind}${ahead}`);
    return goesOn && isSpacing && (next !== here || sourceNext !== there) ? [next, sourceNext] : undefined;
  }

  let [from, sourceFrom, to, sourceTo] = [at, sourceAt, at, sourceAt];
  while (from > floor && sourceFrom > 0) {
    if (copy[from - 1] === source[sourceFrom - 1]) {
      from--;
      sourceFrom--;
      continue;
    }
    const next = respaced(from, sourceFrom, -1);
    if (!next) break;
    [from, sourceFrom] = next;
  }
  while (to < copy.length && sourceTo < source.length) {
    const code = copy.charCodeAt(to);
    if (code === source.charCodeAt(sourceTo) && code !== BACKSLASH) {
      to++;
      sourceTo++;
      continue;
    }
    const [[one, after], [other, sourceAfter]] = [characterAt(copy, to), characterAt(source, sourceTo)];
    const next = one === other ? ([after, sourceAfter] as const) : respaced(to, sourceTo, 1);
    if (!next) break;
    [to, sourceTo] = next;
  }
  return { from, to, sourceFrom, sourceTo };
}
