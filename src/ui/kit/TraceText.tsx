import { useMemo } from 'react';
import { outline } from '../../json/outline';
import { deferred } from './deferred';
import { JsonTree } from './JsonTree';
import { LongText } from './LongText';
import { useFindMarks } from './marks';

const Markdown = deferred(() => import('./Markdown'));

const LOOKS_LIKE_MARKDOWN = /\*\*\S|^#{1,6} |^```|^\s*[-*] \S|^\|.+\|$|`[^`\n]+`|\]\(/m;
/** Beyond these, formatting would take longer than a click should. */
const MAX_MARKDOWN = 8000;
const MAX_TREE = 2_000_000;

/** Text from a trace: JSON as a tree, and anything else as it is, or as Markdown where `isProse` says that a model or a person wrote it. */
export function TraceText({ text, isProse }: { text: string; isProse?: boolean }) {
  const findMarks = useFindMarks();
  const lines = useMemo(() => (text.length > MAX_TREE ? undefined : outline(text)), [text]);
  if (lines) return <JsonTree key={text} lines={lines} />;
  const plain = (
    <div className="whitespace-pre-wrap wrap-anywhere">
      <LongText text={text} />
    </div>
  );
  // Matches are marked in plain text only.
  const isMarkdown = isProse && text.length < MAX_MARKDOWN && LOOKS_LIKE_MARKDOWN.test(text) && findMarks(text).length === 0;
  return isMarkdown ? <Markdown text={text} fallback={plain} /> : plain;
}
