import { useMemo } from 'react';
import { compact } from '../../trace/wording';
import { Highlight } from './Highlight';
import { marksWithin, useFindMarks, type Mark } from './marks';
import { Stretches } from './Stretches';

const FIRST_CHARACTERS = 4000;
const AROUND_MARK = 800;

const gap = (left: number, showMore: () => void) => (
  <button className="link block py-1 font-sans select-none" onClick={showMore}>
    Show more ({compact(left)} characters left)
  </button>
);

/** Plain text of any length. A long one starts short, and still shows what is marked in it. */
export function LongText({ text, marks: given }: { text: string; marks?: readonly Mark[] }) {
  const findMarks = useFindMarks();
  const marks = useMemo(() => given ?? findMarks(text), [given, findMarks, text]);
  // A cut between the halves of a surrogate pair would show neither.
  const whole = (at: number) => (text.codePointAt(at - 1)! > 0xffff ? at + 1 : at);
  return (
    <span className="whitespace-pre-wrap">
      <Stretches length={text.length} first={FIRST_CHARACTERS} wanted={marks} around={AROUND_MARK} gap={gap}>
        {(from, to) => <Highlight text={text.slice(whole(from), whole(to))} marks={marksWithin(marks, whole(from), whole(to))} />}
      </Stretches>
    </span>
  );
}
