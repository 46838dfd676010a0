import { diffLines, diffWordsWithSpace, type Change } from 'diff';
import { useMemo, useState } from 'react';
import { plural } from '../../trace/wording';
import { LongText } from './LongText';
import { Paged } from './Paged';

/** Past this many edits two texts have little in common, and finding the rest takes quadratic time. */
const MAX_EDITS = 600;
const CONTEXT_LINES = 3;
const CONTEXT_CHARACTERS = 200;

type Block = { same: string } | { before: string; after: string };

const withoutLastBreak = (text: string) => text.replace(/\n$/, '');

function blocksOf(before: string, after: string): Block[] {
  const changes = before && after && diffLines(`${before}\n`, `${after}\n`, { maxEditLength: MAX_EDITS });
  if (!changes) return [{ before, after }];
  const blocks: Block[] = [];
  for (const { value, added, removed } of changes) {
    const last = blocks.at(-1);
    if (added && last && 'before' in last) last.after += value;
    else blocks.push(added || removed ? { before: removed ? value : '', after: added ? value : '' } : { same: value });
  }
  return blocks;
}

function Line({ sign, className = '', children }: { sign?: string; className?: string; children: React.ReactNode }) {
  return (
    <div className={`flex gap-1.5 px-2 ${className}`}>
      <span className="w-2 shrink-0 font-semibold select-none">{sign}</span>
      <div className="min-h-4 min-w-0">{children}</div>
    </div>
  );
}

function Same({ text, isFirst, isLast }: { text: string; isFirst: boolean; isLast: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const lines = withoutLastBreak(text).split('\n');
  const [head, tail] = [isFirst ? 0 : CONTEXT_LINES, isLast ? 0 : CONTEXT_LINES];
  const hidden = lines.length - head - tail;
  const shown = (from: number, to: number) =>
    to > from && (
      <Line className="text-muted">
        <LongText text={lines.slice(from, to).join('\n')} />
      </Line>
    );
  if (isOpen || hidden < CONTEXT_LINES) return shown(0, lines.length);
  return (
    <>
      {shown(0, head)}
      <button className="link my-0.5 w-full bg-accent-wash px-5.5 font-sans" onClick={() => setOpen(true)}>
        Show {plural(hidden, 'unchanged line')}
      </button>
      {shown(lines.length - tail, lines.length)}
    </>
  );
}

/** The unchanged middle of a very long line would bury the words that differ. */
function Unchanged({ text }: { text: string }) {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || text.length < 3 * CONTEXT_CHARACTERS) return text;
  return (
    <>
      {text.slice(0, CONTEXT_CHARACTERS)}
      <button className="link px-1 font-sans" onClick={() => setOpen(true)}>
        … {plural(text.length - 2 * CONTEXT_CHARACTERS, 'unchanged character')} …
      </button>
      {text.slice(-CONTEXT_CHARACTERS)}
    </>
  );
}

const SIDES = [
  { sign: '−', Tag: 'del', line: 'bg-error-soft/50', word: 'bg-error/25', lacks: ({ added }: Change) => added },
  { sign: '+', Tag: 'ins', line: 'bg-good-soft/50', word: 'bg-good/25', lacks: ({ removed }: Change) => removed },
] as const;

function Replaced({ before, after }: { before: string; after: string }) {
  const texts = [before, after].map(withoutLastBreak);
  const words = before && after ? diffWordsWithSpace(texts[0]!, texts[1]!, { maxEditLength: MAX_EDITS }) : undefined;
  return SIDES.map(
    ({ sign, Tag, line, word, lacks }, side) =>
      [before, after][side] && (
        <Line key={sign} sign={sign} className={line}>
          {words
            ?.filter((change) => !lacks(change))
            .map(({ value, added, removed }, at) =>
              added || removed ? (
                <Tag key={at} className={`rounded-xs font-semibold no-underline ${word}`}>
                  {value}
                </Tag>
              ) : (
                <Unchanged key={at} text={value} />
              ),
            ) ?? (
            <Tag className="no-underline">
              <LongText text={texts[side]!} />
            </Tag>
          )}
        </Line>
      ),
  );
}

/** Two texts as one: the lines that differ, with the changed words marked, and a little of what surrounds them. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  const blocks = useMemo(() => blocksOf(before, after), [before, after]);
  return (
    <div className="overflow-hidden rounded-md border py-1 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
      <Paged items={blocks} size={60}>
        {(block, at) =>
          'same' in block ? (
            <Same key={at} text={block.same} isFirst={at === 0} isLast={at === blocks.length - 1} />
          ) : (
            <Replaced key={at} {...block} />
          )
        }
      </Paged>
    </div>
  );
}
