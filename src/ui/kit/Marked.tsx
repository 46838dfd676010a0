import type { MarkedText } from '../../api/marked-text';
import { compact } from '../../trace/wording';
import { Highlight } from './Highlight';
import { marksWithin, useFindMarks } from './marks';

const TAGS = { lost: 'del', added: 'ins', found: 'mark' } as const;
/** Colour is never the only sign, so each tone has a line of its own. */
const LOOKS = {
  lost: 'rounded-xs bg-warning-soft text-warning underline decoration-wavy underline-offset-2',
  added: 'text-muted no-underline italic',
  found: 'bg-good-soft underline decoration-good/50 underline-offset-2',
};

export function Marked({ marked: { text, ranges, omitted }, tone }: { marked: MarkedText; tone: keyof typeof TAGS }) {
  const Tag = TAGS[tone];
  const marks = useFindMarks()(text);
  const piece = (from: number, to: number) => <Highlight text={text.slice(from, to)} marks={marksWithin(marks, from, to)} />;
  return (
    <div className="whitespace-pre-wrap wrap-anywhere">
      {ranges.map(([from, to], index) => (
        <span key={from}>
          {piece(ranges[index - 1]?.[1] ?? 0, from)}
          <Tag className={LOOKS[tone]}>{piece(from, to)}</Tag>
        </span>
      ))}
      {piece(ranges.at(-1)?.[1] ?? 0, text.length)}
      {omitted > 0 && (
        <p className="pt-2 font-sans text-xs text-muted">{compact(omitted)} characters are left out of the middle.</p>
      )}
    </div>
  );
}
