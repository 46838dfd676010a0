import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { indentOf, type OutlineLine } from '../../json/outline';
import { useView } from '../state/hooks';
import { Highlight } from './Highlight';
import { LongText } from './LongText';
import { Paged } from './Paged';

const LINES_AT_FIRST = 120;
const MAX_LINES_TO_MATCH = 3000;

export function JsonTree({ lines }: { lines: OutlineLine[] }) {
  const [folded, setFolded] = useState<ReadonlySet<OutlineLine>>(new Set());
  const query = useView('q')?.toLowerCase();
  const shown: OutlineLine[] = [];
  for (let at = 0; at < lines.length; at = (folded.has(lines[at]!) ? lines[at]!.closedAt! : at) + 1) shown.push(lines[at]!);
  const match = query ? shown.slice(0, MAX_LINES_TO_MATCH).findIndex(({ text }) => text.toLowerCase().includes(query)) : -1;
  const size = Math.max(LINES_AT_FIRST, match + 10);
  const toggle = (line: OutlineLine) =>
    setFolded(new Set(folded.has(line) ? [...folded].filter((other) => other !== line) : [...folded, line]));

  return (
    <div className="font-mono text-xs leading-[18px] whitespace-pre-wrap wrap-anywhere">
      <Paged key={size} items={shown} size={size}>
        {(line, index) => {
          const isFolded = folded.has(line);
          const closing = isFolded ? lines[line.closedAt!]! : undefined;
          const Chevron = isFolded ? ChevronRight : ChevronDown;
          return (
            <div key={index} className="relative" style={{ marginLeft: `min(${indentOf(line)}ch, 50%)` }}>
              {line.type === 'open' && line.depth > 0 && (
                <button
                  aria-label={line.key ?? 'item'}
                  aria-expanded={!isFolded}
                  className="absolute top-0.5 -left-3.5 text-faint hover:text-ink"
                  onClick={() => toggle(line)}
                >
                  <Chevron aria-hidden className="size-3.5" />
                </button>
              )}
              {line.key !== undefined && (
                <>
                  <span className="text-json-key">
                    &quot;
                    <Highlight text={line.key} />
                    &quot;
                  </span>
                  {': '}
                </>
              )}
              {line.type === 'string' ? (
                <span className="text-json-string">
                  &quot;
                  <LongText text={line.text} />
                  &quot;
                </span>
              ) : (
                <Highlight text={line.text} />
              )}
              {closing && ` … ${closing.text}`}
              {(closing ?? line).comma && ','}
              {line.embedded && <span className="ml-2 font-sans text-muted italic select-none">JSON in a string</span>}
            </div>
          );
        }}
      </Paged>
    </div>
  );
}
