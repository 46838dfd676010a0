import type { ReactNode } from 'react';
import type { TranscriptItem } from '../../../api/transcript-entry';
import type { ShownEntry } from '../../../api/transcript-window';
import { messagesText, piecesOf } from '../../../api/transcript-wording';
import { compact } from '../../../trace/wording';
import { PartView } from '../span/PartView';
import { Fold, FoldButton, useFold } from './Fold';
import { ownLength, Pieces, useClip, WholeText } from './FoldedText';
import { ToolCall } from './ToolCall';

/** How much is shown at first of what no person or model said, and the longest instructions that are not folded. */
const [SHOWN, SHORT] = [320, 120];

const FIRST_LINES = /^(?:.*\n){6}.*/;

const FOLDED: Partial<Record<TranscriptItem['type'], string>> = {
  instructions: 'Instructions',
  tools: 'Tools',
  reasoning: 'Reasoning',
  input: 'Input',
  restated: 'Restated from above',
};

const isShort = (item: TranscriptItem) => ownLength(item) <= SHORT && item.copies.length < 3;
const isFolded = (item: TranscriptItem) => item.type in FOLDED && !item.media && (item.type !== 'instructions' || !isShort(item));
/** What a call was set up with takes little room, so several such items share a line. */
const sharesLine = (item: TranscriptItem | undefined) =>
  item !== undefined && !item.media && (item.type in FOLDED || (item.type === 'prompt' && isShort(item)));

/** Text that code wrote: quieter than speech, and cut short until it is opened. */
function Aside({ name, label, item }: { name: string; label: string; item: TranscriptItem }) {
  const own = piecesOf(item).map(({ text, copy }) => (copy ? '' : text.slice(0, SHOWN)));
  const limit = Math.min(SHOWN, FIRST_LINES.exec(own.join(''))?.[0].length ?? SHOWN);
  const { isClipped, hidesMark } = useClip([item], limit);
  const [isOpen, toggle] = useFold(name, hidesMark);
  return (
    <div className="flex gap-2 text-muted">
      <span title={label} className="max-w-40 shrink-0 truncate text-xs leading-[19px] font-medium select-none empty:hidden">
        {label}
      </span>
      <div className="min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere">
        {isOpen && isClipped ? <WholeText name={name} value={item} isProse /> : <Pieces name={name} value={item} limit={limit} />}{' '}
        {isClipped && (
          <FoldButton isOpen={isOpen} toggle={toggle}>
            {isOpen ? 'Less' : 'All'}
          </FoldButton>
        )}
      </div>
    </div>
  );
}

function labelOf({ type, role, name }: TranscriptItem, entry: ShownEntry): string {
  if (type === 'output') return `${entry.name} returns`;
  if (type === 'history') return name ?? role;
  return FOLDED[type] ?? 'Given';
}

function FoldedItems({ name, items }: { name: string; items: TranscriptItem[] }) {
  const { type, copies } = items[0]!;
  const length = items.reduce((sum, item) => sum + ownLength(item) + (item.omitted ?? 0), 0);
  const size =
    type === 'instructions' || type === 'reasoning' ? ` · ${compact(length)} ${copies.length > 0 ? 'new ' : ''}characters` : '';
  return (
    <Fold name={name} label={`${FOLDED[type]}${size}`} texts={items.map(({ text }) => text)}>
      {items.map((item, at) => (
        <div key={at} data-text-span={item.spanId} className="text-muted">
          <WholeText name={`${name} ${at}`} value={item} isProse={type !== 'input'} />
        </div>
      ))}
    </Fold>
  );
}

function listOf(entry: ShownEntry): ReactNode[] {
  const { items } = entry;
  const nodes: ReactNode[] = [];
  for (let at = 0; at < items.length;) {
    const [item, name] = [items[at]!, String(at)];
    if (sharesLine(item)) {
      // Folded items of one type share a fold.
      const groups: TranscriptItem[][] = [];
      for (; sharesLine(items[at]); at++)
        if (groups.at(-1)?.[0]!.type === items[at]!.type && isFolded(items[at]!)) groups.at(-1)!.push(items[at]!);
        else groups.push([items[at]!]);
      nodes.push(
        <div key={name} className="flex flex-wrap gap-x-3">
          {groups.map((group, place) =>
            isFolded(group[0]!) ? (
              <FoldedItems key={place} name={`${name} ${place}`} items={group} />
            ) : (
              <Aside
                key={place}
                name={`${name} ${place}`}
                label={groups[place - 1]?.[0]!.type === group[0]!.type ? '' : labelOf(group[0]!, entry)}
                item={group[0]!}
              />
            ),
          )}
        </div>,
      );
      continue;
    }
    const result = item.type === 'call' && items[at + 1]?.type === 'result' ? items[at + 1] : undefined;
    at += result ? 2 : 1;
    if (item.type === 'call') nodes.push(<ToolCall key={name} name={name} call={item} result={result} />);
    else if (item.type === 'result') nodes.push(<ToolCall key={name} name={name} result={item} />);
    else
      nodes.push(
        <div key={name} data-text-span={item.spanId}>
          {item.media ? (
            <PartView part={item.media} />
          ) : item.type === 'said' ? (
            <>
              {entry.kind === 'user' && item.name && item.name !== 'user' && (
                <p className="text-xs font-medium text-muted">{item.name}</p>
              )}
              <WholeText name={name} value={item} isProse />
            </>
          ) : (
            <Aside name={name} label={labelOf(item, entry)} item={item} />
          )}
        </div>,
      );
  }
  return nodes;
}

export function Items({ entry }: { entry: ShownEntry }) {
  const { kind, items, name } = entry;
  if (kind === 'tool' && items.length === 0) return <ToolCall name="call" tool={name} />;
  if (kind === 'return' && items.length === 0) return <p className="text-xs leading-[19px] text-muted">{name} ends</p>;
  if (kind !== 'history') return listOf(entry);
  return (
    <Fold name="history" label={`${messagesText(items.length)} from before this request`} texts={items.map(({ text }) => text)}>
      {listOf(entry)}
    </Fold>
  );
}
