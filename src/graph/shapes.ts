export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** An agent's circle. `x` and `y` are its centre. */
export interface Disc extends Point {
  radius: number;
  side: 'above' | 'below' | 'left' | 'right';
  label: { width: number; height: number };
}

/** A directed pair of positions in a list of agents or of their discs. */
export interface Link {
  from: number;
  to: number;
}

const LABEL_GAP = 5;
export const LINE_HEIGHT = 15;
const MAX_LABEL_WIDTH = 150;
const MAX_LINES = 3;

/** A name's words end at a space, at punctuation, or before a capital. */
const WORD_END = /(?<=[\s_\-./:])|(?<=\p{Ll})(?=\p{Lu}\p{Ll})/u;

/** In 12 px semibold type. The worker cannot measure text, so this errs on the wide side. */
export const textWidth = (text: string): number =>
  Array.from(text).reduce((sum, char) => sum + (char > '\u2e7f' ? 13 : /[A-Zmw@%]/.test(char) ? 9.5 : 7), 4);

/** A name in the lines of its label. Only a word that is wider than a line is broken. */
export function labelLines(name: string): string[] {
  const fits = (text: string) => textWidth(text.trimEnd()) <= MAX_LABEL_WIDTH;
  const lines = [''];
  for (const piece of name
    .slice(0, 200)
    .split(WORD_END)
    .flatMap((word) => (fits(word) ? word : Array.from(word)))) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else if (lines.length < MAX_LINES) lines.push(piece);
    else return lines.with(-1, `${Array.from(lines.at(-1)!).slice(0, -1).join('')}…`);
  }
  return lines;
}

export function labelSize(name: string): Disc['label'] {
  const lines = labelLines(name);
  return { width: Math.max(...lines.map(textWidth)), height: lines.length * LINE_HEIGHT };
}

export function labelBox({ x, y, radius, side, label }: Disc): Box {
  const reach = radius + LABEL_GAP;
  return {
    ...label,
    x: side === 'right' ? x + reach : side === 'left' ? x - reach - label.width : x - label.width / 2,
    y: side === 'below' ? y + reach : side === 'above' ? y - reach - label.height : y - label.height / 2,
  };
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const inBox = (point: Point, box: Box, marginX: number, marginY = marginX): boolean =>
  point.x > box.x - marginX &&
  point.x < box.x + box.width + marginX &&
  point.y > box.y - marginY &&
  point.y < box.y + box.height + marginY;

export const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export function boundsOf(boxes: readonly Box[]): Box {
  const edge = (pick: (a: number, b: number) => number, of: (box: Box) => number) => boxes.map(of).reduce((a, b) => pick(a, b));
  const [x, y] = [edge(Math.min, (box) => box.x), edge(Math.min, (box) => box.y)];
  return { x, y, width: edge(Math.max, (box) => box.x + box.width) - x, height: edge(Math.max, (box) => box.y + box.height) - y };
}

export const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});
