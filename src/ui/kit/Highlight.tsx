import type { ReactNode } from 'react';
import { marksWithin, useFindMarks, type Mark } from './marks';

/** From the outermost to the innermost, where marks of several tones overlap. */
const TONES: Mark['tone'][] = ['unsourced', 'origin', 'nearest', 'match'];

/** Characters that draw nothing, or that would reorder the text around them. */
// oxlint-disable-next-line no-control-regex
const UNSEEN = /([\0-\x08\v\f\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff])/;

/** Each unseen character stays in the text, and its code is drawn beside it, where no selection takes it. */
function withCodes(text: string): ReactNode {
  if (!UNSEEN.test(text)) return text;
  return text.split(UNSEEN).map((piece, index) =>
    index % 2 ? (
      <bdi key={index} data-code={piece.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>
        {piece}
      </bdi>
    ) : (
      piece
    ),
  );
}

function painted(text: string, marks: readonly Mark[]): ReactNode {
  const tone = TONES.find((each) => marks.some((mark) => mark.tone === each));
  if (!tone) return withCodes(text);
  const inner = marks.filter((mark) => mark.tone !== tone);
  const piece = (from: number, to: number) => painted(text.slice(from, to), marksWithin(inner, from, to));
  const pieces: ReactNode[] = [];
  let at = 0;
  for (const mark of marks) {
    if (mark.tone !== tone || mark.to <= at) continue;
    const from = Math.max(at, mark.from);
    pieces.push(
      piece(at, from),
      <mark key={from} data-tone={tone}>
        {piece(from, mark.to)}
      </mark>,
    );
    at = mark.to;
  }
  return [...pieces, piece(at, text.length)];
}

/** Text with the reader's search, and whatever `MarksContext` adds, marked in it. A piece of a longer text is given its `marks`. */
export function Highlight({ text, marks }: { text: string; marks?: readonly Mark[] }) {
  const findMarks = useFindMarks();
  return painted(text, marks ?? findMarks(text));
}
