import { use, useMemo } from 'react';
import type { Copy, FoldedText } from '../../../api/transcript-entry';
import { copyLabel, piecesOf } from '../../../api/transcript-wording';
import { compact, excerpt } from '../../../trace/wording';
import { Highlight } from '../../kit/Highlight';
import { LongText } from '../../kit/LongText';
import { marksWithin, useFindMarks, type Mark } from '../../kit/marks';
import { TraceText } from '../../kit/TraceText';
import { EntryContext, isSought, useFold } from './Fold';

/** A copy of a message that is shown elsewhere. A search opens it. Of a traced text it shows only that it holds it. */
function Chip({ name, copy, text, marks }: { name: string; copy: Copy; text: string; marks: Mark[] }) {
  const [isOpen, toggle] = useFold(
    `${name} ${copy.from}`,
    marks.some(({ tone }) => tone === 'match'),
  );
  const traced = isOpen ? undefined : marks.find(isSought);
  return (
    <>
      <button
        aria-expanded={isOpen}
        title={isOpen ? 'Fold this copy' : excerpt(text, 300)}
        className={`mx-px rounded border px-1 text-left font-sans text-xs text-muted select-none hover:text-ink ${copy.extent === 'part' ? 'border-dashed border-line-strong' : 'border-transparent bg-chip'}`}
        onClick={toggle}
      >
        {copyLabel(copy)}
        {traced && (
          <mark data-tone={traced.tone} className="ml-1">
            {excerpt(text.slice(traced.from, traced.to), 24)}
          </mark>
        )}
      </button>
      {isOpen && (
        <span className="ml-0.5 rounded-sm bg-chip/60 box-decoration-clone">
          <LongText text={text} marks={marks} />
        </span>
      )}
    </>
  );
}

/** The characters of a text that are no copies. */
export const ownLength = ({ text, copies }: FoldedText): number =>
  copies.reduce((left, { from, to }) => left - (to - from), text.length);

/** Where a text ends that shows `limit` characters of its own. */
function endAfter({ text, copies }: FoldedText, limit: number): number {
  const end = copies.reduce((reach, { from, to }) => (from <= reach ? reach + to - from : reach), limit);
  return Math.min(text.length, text.codePointAt(end - 1)! > 0xffff ? end + 1 : end);
}

/** A text as it was recorded, with its copies as chips. With `limit`, only its start. */
export function Pieces({ name, value, limit }: { name: string; value: FoldedText; limit?: number }) {
  const findMarks = useFindMarks();
  const marks = useMemo(() => findMarks(value.text), [findMarks, value.text]);
  const end = limit === undefined ? value.text.length : endAfter(value, limit);
  return (
    <>
      {piecesOf({ text: value.text.slice(0, end), copies: value.copies.filter(({ to }) => to <= end) }).map(
        ({ from, text, copy }) => {
          const own = marksWithin(marks, from, from + text.length);
          if (copy) return <Chip key={`copy ${from}`} name={name} copy={copy} text={text} marks={own} />;
          if (limit !== undefined) return <Highlight key={from} text={text} marks={own} />;
          return <LongText key={from} text={text} marks={own} />;
        },
      )}
      {end < value.text.length && <span className="select-none">…</span>}
    </>
  );
}

export function WholeText({ name, value, isProse }: { name: string; value: FoldedText; isProse?: boolean }) {
  const { loadRest } = use(EntryContext);
  return (
    <>
      {value.copies.length === 0 ? (
        <TraceText text={value.text} isProse={isProse} />
      ) : (
        <div className={`whitespace-pre-wrap wrap-anywhere ${isProse ? '' : 'font-mono text-xs leading-[19px]'}`}>
          <Pieces name={name} value={value} />
        </div>
      )}
      {value.omitted !== undefined && (
        <button className="link text-xs select-none" onClick={loadRest}>
          Load the last {compact(value.omitted)} characters
        </button>
      )}
    </>
  );
}

/** Whether the start of a text, as `Pieces` shows it, leaves out some of it, and whether it leaves out a mark. */
export function useClip(values: FoldedText[], limit: number): { isClipped: boolean; hidesMark: boolean } {
  const findMarks = useFindMarks();
  const clipped = values.filter((value) => endAfter(value, limit) < value.text.length);
  const hidesMark = clipped.some((value) =>
    findMarks(value.text).some((mark) => isSought(mark) && mark.to > endAfter(value, limit)),
  );
  return { isClipped: clipped.length > 0, hidesMark };
}
