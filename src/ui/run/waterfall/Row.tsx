import { ChevronDown, ChevronRight, MessageSquareText } from 'lucide-react';
import { memo } from 'react';
import { FLAG, keyAt, SEVERAL_SENDERS, type RowBadge } from '../../../engine/columns';
import type { CriticalStretches } from '../../../engine/critical-stretches';
import { SPAN_KINDS } from '../../../trace/facts';
import type { Micros } from '../../../trace/time';
import { compact, excerpt, plural } from '../../../trace/wording';
import { useFindings } from '../detections/findings-context';
import { useNotes } from '../notes/notes-context';
import { useOrigin } from '../origin/use-origin';
import { Badge } from '../../kit/Badge';
import { Highlight } from '../../kit/Highlight';
import { KindIcon } from '../../kit/KindIcon';
import { useRun } from '../../state/hooks';
import { Bar } from './Bar';
import { PathLabel } from './PathLabel';
import { EXPANDER } from './visible-rows';

export const ROW_HEIGHT = 26;
const INDENT = 14;

/** Shared with the header, so that the columns line up. */
export const COLUMNS = 'grid grid-cols-[minmax(0,var(--names,max(52%,min(64%,100%_-_17rem))))_3.5rem_minmax(0,1fr)]';
export const TRACK = 'relative mr-18 ml-3';

interface Props {
  id: string;
  row: number;
  /** Among the visible rows. */
  position: number;
  level: number;
  indent: number;
  expander: number;
  /** How many spans of plumbing the row holds. */
  plumbing: number;
  showsPlumbing: boolean;
  /** One line of what was said or called. */
  preview: string | undefined;
  isSelected: boolean;
  isMatch: boolean;
  from: Micros;
  to: Micros;
  path: CriticalStretches | undefined;
}

/** Only the edge of the cell cuts an agent's name. */
const AGENT_NAME = 'max-w-[calc(100%-2.5rem)] shrink-0 truncate font-semibold';

const drawn = ({ label, tone, detail }: RowBadge) => (
  <Badge tone={tone} title={detail ?? label}>
    {label}
  </Badge>
);

/** An error that the run got over is no trouble. */
const asHandled = (badge: RowBadge): RowBadge =>
  badge.tone === 'error' ? { ...badge, label: `${badge.label}, handled`, tone: 'neutral' } : badge;

const SHADES = {
  selected: 'bg-accent/10 shadow-[inset_2px_0_var(--color-accent)]',
  lit: 'bg-origin/25 shadow-[inset_2px_0_var(--color-trouble)] hover:bg-origin/40',
  match: 'bg-match/25 shadow-[inset_2px_0_var(--color-match)] hover:bg-match/40',
  plain: 'hover:bg-ink/4',
};

/** The grid handles its click, and a key of the grid does the same, so it is no tab stop. */
function PlumbingButton({ count, isOpen }: { count: number; isOpen: boolean }) {
  const name = `${plural(count, 'span')} of plumbing`;
  return (
    <button
      data-plumbing
      tabIndex={-1}
      aria-label={name}
      aria-pressed={isOpen}
      title={`${isOpen ? 'Fold' : 'Show'} ${name}`}
      className="flex h-5 shrink-0 items-center gap-0.5 rounded px-1 text-xs text-muted tabular-nums hover:bg-chip hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent"
    >
      {isOpen ? '−' : '+'}
      {compact(count)}
    </button>
  );
}

function NoteMark({ spanKey }: { spanKey: string }) {
  const notes = useNotes()?.bySpan.get(spanKey);
  if (!notes) return null;
  return (
    <span
      role="img"
      aria-label={plural(notes.length, 'note')}
      title={notes.map(({ text }) => excerpt(text)).join('\n')}
      className="flex h-4.5 shrink-0 items-center gap-0.5 rounded bg-accent-soft px-1 text-xs text-accent tabular-nums"
    >
      <MessageSquareText aria-hidden className="size-3" />
      {notes.length > 1 && notes.length}
    </span>
  );
}

export const Row = memo(function Row(props: Props) {
  const { id, row, position, level, indent, expander, plumbing, showsPlumbing, preview, isSelected, isMatch, from, to, path } =
    props;
  const { snapshot: columns, summary } = useRun();
  const flags = columns.flags[row]!;
  const kind = SPAN_KINDS[columns.kind[row]!]!;
  const label = columns.labels[columns.label[row]!]!;
  const [agent, sender, tokens] = [columns.agent[row]!, columns.from[row]!, columns.tokens[row]!];
  const namesAgent = kind === 'agent' || (flags & FLAG.turn && label === summary.agents[agent]);
  const findings = useFindings();
  const own = columns.marks.get(row) ?? [];
  const part = useOrigin().parts.get(keyAt(columns, row));
  const isLit = part === 'origin' || part === 'step';
  const badges: RowBadge[] = [
    ...(findings?.handled.spans.has(keyAt(columns, row)) ? own.map(asHandled) : own),
    ...(findings?.marks.get(keyAt(columns, row)) ?? []),
  ];
  if (flags & FLAG.placeholder) badges.unshift({ label: 'placeholder', tone: 'warning' });
  if (sender !== -1) {
    const name = sender === SEVERAL_SENDERS ? 'several agents' : summary.agents[sender];
    badges.unshift({ label: `← ${name}`, tone: 'neutral', detail: `Handed over by ${name}` });
  }
  // The one badge that is drawn however little room there is.
  const trouble = badges.find(({ tone }) => tone !== 'neutral');
  const Chevron = expander === EXPANDER.open ? ChevronDown : ChevronRight;
  return (
    <div
      id={id}
      role="row"
      data-span-id={keyAt(columns, row)}
      data-row={row}
      data-match={isMatch || undefined}
      data-path={part}
      aria-selected={isSelected}
      aria-level={level + 1}
      aria-rowindex={position + 1}
      aria-expanded={expander === EXPANDER.none ? undefined : expander === EXPANDER.open}
      className={`${COLUMNS} absolute inset-x-0 cursor-default contain-strict ${SHADES[isSelected ? 'selected' : isLit ? 'lit' : isMatch ? 'match' : 'plain']}`}
      style={{ top: position * ROW_HEIGHT, height: ROW_HEIGHT }}
    >
      <div
        role="gridcell"
        className="flex items-center gap-1.5 overflow-hidden"
        style={{ paddingLeft: `min(${6 + indent * INDENT}px, 50%)` }}
      >
        <span
          data-expander
          className={`-mr-1 grid h-full w-4.5 shrink-0 place-items-center text-muted ${expander ? 'cursor-pointer hover:text-ink' : ''}`}
        >
          {expander !== EXPANDER.none && <Chevron aria-hidden className="size-3.5" />}
        </span>
        <KindIcon kind={kind} agent={agent} />
        {flags & FLAG.turn && !namesAgent ? <span className={AGENT_NAME}>{summary.agents[agent]}</span> : null}
        <span
          title={label}
          className={
            namesAgent
              ? AGENT_NAME
              : `truncate ${trouble || part ? 'max-w-[55%] shrink-0' : ''} ${flags & FLAG.placeholder ? 'text-muted italic' : flags & FLAG.plumbing ? 'text-muted' : ''}`
          }
        >
          <Highlight text={label} />
        </span>
        <NoteMark spanKey={keyAt(columns, row)} />
        {part && <PathLabel spanKey={keyAt(columns, row)} />}
        {trouble && <span className="flex min-w-6">{drawn(trouble)}</span>}
        {/* What does not fit here wraps out of sight, since a name cut short in a badge could be another agent's. */}
        <span className="-ml-1.5 flex h-full min-w-0 flex-1 flex-wrap overflow-hidden before:h-full">
          {badges
            .filter((badge) => badge !== trouble)
            .map((badge) => (
              <span key={badge.label} className="ml-1.5 flex h-full items-center">
                {drawn(badge)}
              </span>
            ))}
          {preview && (
            <span
              data-preview
              title={preview}
              className="ml-2 min-w-0 flex-1 basis-16 truncate text-xs leading-[26px] text-muted"
            >
              <Highlight text={preview} />
            </span>
          )}
        </span>
        {plumbing > 0 && <PlumbingButton count={plumbing} isOpen={showsPlumbing} />}
      </div>
      <div role="gridcell" className="self-center text-right text-xs text-muted tabular-nums">
        {tokens > 0 && compact(tokens)}
      </div>
      <div role="gridcell" className={TRACK}>
        <Bar columns={columns} row={row} from={from} to={to} isTurn={kind === 'agent'} path={path} />
      </div>
    </div>
  );
});
