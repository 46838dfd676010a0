import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { indentOf, labelOf, shownLine, valueOf, type OutlineLine } from '../../json/outline';
import { Highlight } from './Highlight';
import { LongText } from './LongText';
import { marksWithin, type Mark } from './marks';
import { Paged } from './Paged';

const LINES_AT_FIRST = 120;
const AROUND_MARK = 10;

function marksByLine(lines: OutlineLine[], marks: readonly Mark[]): Map<OutlineLine, Mark[]> {
  const byLine = new Map<OutlineLine, Mark[]>();
  let current: Mark[] = [];
  for (let at = 0, start = 0, next = 0; at < lines.length && (next < marks.length || current.length > 0); at++) {
    const end = start + shownLine(lines[at]!).length;
    while (next < marks.length && marks[next]!.from < end) current.push(marks[next++]!);
    if (current.length > 0) byLine.set(lines[at]!, marksWithin(current, start, end));
    start = end + 1;
    current = current.filter(({ to }) => to > start);
  }
  return byLine;
}

function LineText({ line, marks }: { line: OutlineLine; marks: Mark[] }) {
  const [label, value] = [labelOf(line), valueOf(line)];
  const end = label.length + value.length;
  return (
    <>
      <span className="text-json-key">
        <Highlight text={label} marks={marksWithin(marks, 0, label.length)} />
      </span>
      <span className={line.type === 'string' ? 'text-json-string' : undefined}>
        <LongText text={value} marks={marksWithin(marks, label.length, end)} />
      </span>
      {line.comma && <Highlight text="," marks={marksWithin(marks, end, end + 1)} />}
    </>
  );
}

/** The marks are those of the tree's `shownText`, so that one can run from a key into its value, or over several lines. */
export function JsonTree({ lines, marks: all }: { lines: OutlineLine[]; marks: readonly Mark[] }) {
  const marks = useMemo(() => marksByLine(lines, all), [lines, all]);
  // Each fold remembers the marks under which it was made. New marks inside it open it.
  const [folds, setFolds] = useState<ReadonlyMap<OutlineLine, unknown>>(new Map());
  const isFolded = (line: OutlineLine) =>
    folds.has(line) &&
    (folds.get(line) === marks || !lines.slice(lines.indexOf(line) + 1, line.closedAt! + 1).some((inner) => marks.has(inner)));
  const shown: OutlineLine[] = [];
  for (let at = 0; at < lines.length; at = (isFolded(lines[at]!) ? lines[at]!.closedAt! : at) + 1) shown.push(lines[at]!);
  const toggle = (line: OutlineLine) =>
    setFolds(isFolded(line) ? new Map([...folds].filter(([other]) => other !== line)) : new Map(folds).set(line, marks));

  return (
    <div className="font-mono text-xs leading-[18px] whitespace-pre-wrap wrap-anywhere">
      <Paged items={shown} size={LINES_AT_FIRST} isWanted={(line) => marks.has(line)} around={AROUND_MARK}>
        {(line, index) => {
          const closing = isFolded(line) ? lines[line.closedAt!]! : undefined;
          const Chevron = closing ? ChevronRight : ChevronDown;
          return (
            <div key={index} className="relative" style={{ marginLeft: `min(${indentOf(line)}ch, 50%)` }}>
              {line.type === 'open' && line.depth > 0 && (
                <button
                  aria-label={line.key ?? 'item'}
                  aria-expanded={!closing}
                  className="absolute top-0.5 -left-3.5 text-faint select-none hover:text-ink"
                  onClick={() => toggle(line)}
                >
                  <Chevron aria-hidden className="size-3.5" />
                </button>
              )}
              <LineText line={line} marks={marks.get(line) ?? []} />
              {closing && ` … ${shownLine(closing)}`}
              {line.embedded && <span className="ml-2 font-sans text-muted italic select-none">JSON in a string</span>}
            </div>
          );
        }}
      </Paged>
    </div>
  );
}
