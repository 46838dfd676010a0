import { Type } from 'lucide-react';
import { useMemo, useState } from 'react';
import { outline, shownText } from '../../json/outline';
import { deferred } from './deferred';
import { JsonTree } from './JsonTree';
import { LongText } from './LongText';
import { useFindMarks, type Mark } from './marks';

const Markdown = deferred(() => import('./Markdown'));

const LOOKS_LIKE_MARKDOWN = /\*\*\S|^#{1,6} |^```|^ *[-*] \S|^\|.+\|$|`[^`\n]+`|\]\(/m;
/** Beyond these, formatting would take longer than a click should. */
const MAX_MARKDOWN = 30_000;
const MAX_TREE = 2_000_000;

/** Markdown drops and renumbers characters, as in `2*3*4`, so it is formatted only on request. Marks are shown in the text as it is. */
function Prose({ text, marks }: { text: string; marks: readonly Mark[] }) {
  const [isAsked, setAsked] = useState(false);
  // The request holds for the marks under which it was made. New ones bring the text back.
  const [marksWhenAsked, setMarksWhenAsked] = useState(marks);
  const isFormatted = isAsked && (marks.length === 0 || marks === marksWhenAsked);
  const plain = <LongText text={text} marks={marks} />;
  return (
    <div className="flow-root wrap-anywhere">
      <button
        aria-label="Format as Markdown"
        aria-pressed={isFormatted}
        title={isFormatted ? 'Show the text as it was recorded' : 'Format as Markdown'}
        className="float-right ml-1 grid h-[19px] w-6 place-items-center rounded text-muted select-none hover:bg-chip hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent"
        onClick={() => {
          setAsked(!isFormatted);
          setMarksWhenAsked(marks);
        }}
      >
        <Type aria-hidden className="size-3.5" />
      </button>
      {isFormatted ? <Markdown text={text} fallback={plain} /> : plain}
    </div>
  );
}

const isMatch = ({ tone }: Mark) => tone === 'match';

/** Text from a trace: JSON as a tree, and anything else as it was recorded. `isProse` says that a model or a person wrote it. */
export function TraceText({ text, isProse }: { text: string; isProse?: boolean }) {
  const findMarks = useFindMarks();
  const tree = useMemo(() => (text.length > MAX_TREE ? undefined : outline(text)), [text]);
  const { lines, marks } = useMemo(() => {
    const inTree = tree ? findMarks(shownText(tree)) : [];
    if (inTree.some(isMatch)) return { lines: tree, marks: inTree };
    // A search may be for an escape, which the tree does not show.
    const inText = findMarks(text);
    return tree && !inText.some(isMatch) ? { lines: tree, marks: inTree } : { marks: inText };
  }, [tree, text, findMarks]);
  if (lines) return <JsonTree key={text} lines={lines} marks={marks} />;
  if (isProse && text.length < MAX_MARKDOWN && LOOKS_LIKE_MARKDOWN.test(text)) return <Prose text={text} marks={marks} />;
  return (
    <div className="wrap-anywhere">
      <LongText text={text} marks={marks} />
    </div>
  );
}

/** The text character for character, JSON too. */
export const RawText = ({ text }: { text: string }) => (
  <div className="font-mono text-xs wrap-anywhere">
    <LongText text={text} />
  </div>
);
