import { MessagesSquare } from 'lucide-react';
import type { ListedRun, RunSort } from '../../sources/source';
import { plural } from '../../trace/wording';
import { ViewLink } from '../kit/links';
import type { Listing } from './listing';
import { LAYOUT, RunRow, type RowSettings } from './RunRow';
import { SortHeading } from './sorting';

/** With more rows than this, only those in view are laid out. */
const LONG = 200;

interface Props extends Pick<Listing, 'groups' | 'conversationView'> {
  settings: RowSettings;
  sort?: RunSort;
  ticked?: string[];
  /** Narrows the list to one conversation. */
  narrow?(conversation: string): void;
}

function Headings({ settings: { isWhole, tick, remove }, sort }: Pick<Props, 'settings' | 'sort'>) {
  const heading = (by: RunSort['by'], text: string, className?: string) => (
    <SortHeading by={by} sort={sort} className={className}>
      {text}
    </SortHeading>
  );
  const unseen = (text: string, width: string) => (
    <div role="columnheader" className={width}>
      <span className="sr-only">{text}</span>
    </div>
  );
  return (
    <div role="row" className={`${LAYOUT.row} border-b pb-1.5 text-xs text-muted @max-3xl:hidden`}>
      {tick && unseen('Compare', 'w-3.5')}
      <div className={LAYOUT.cells}>
        <div className={`${LAYOUT.texts} ${isWhole ? LAYOUT.beside : ''}`}>
          {heading('goal', isWhole ? 'Goal' : 'Run')}
          {isWhole && heading('answer', 'Answer')}
        </div>
        {heading(isWhole ? 'detections' : 'status', 'Outcome', LAYOUT.outcome)}
        <div className={isWhole ? LAYOUT.figures : LAYOUT.listedFigures}>
          {heading('start', 'Started')}
          {heading('duration', 'Duration')}
          {isWhole && heading('tokens', 'Tokens')}
          {isWhole && heading('cost', 'Cost')}
        </div>
      </div>
      {remove && unseen('Delete', 'w-7')}
    </div>
  );
}

function ConversationHeading({
  turns,
  conversationView,
  narrow,
}: { turns: ListedRun[] } & Pick<Props, 'conversationView' | 'narrow'>) {
  const id = turns[0]!.conversation!;
  return (
    <div role="row" className="border-b bg-sunken px-3 py-1 text-xs text-muted">
      <div role="cell" className="flex flex-wrap items-center gap-x-3">
        <MessagesSquare aria-hidden className="size-3.5 shrink-0" />
        <span className="max-w-[min(24rem,80%)] truncate">
          Conversation <span className="font-medium text-ink">{id}</span>
        </span>
        <span>{plural(turns.length, 'turn')} listed</span>
        {conversationView && (
          <ViewLink to={conversationView(id, turns[0]!)} className="link">
            Open the conversation
          </ViewLink>
        )}
        {narrow && (
          <button className="link" onClick={() => narrow(id)}>
            List only this one
          </button>
        )}
      </div>
    </div>
  );
}

/** Runs, one to a row, with each conversation's turns under a heading. */
export function RunTable({ groups, settings, sort, ticked = [], ...conversations }: Props) {
  const row = (run: ListedRun) => <RunRow key={run.id} run={run} settings={settings} isTicked={ticked.includes(run.id)} />;
  return (
    <div
      role="table"
      aria-label="Runs"
      data-long={groups.flat().length > LONG || undefined}
      className="@container before:block @max-3xl:before:border-b before:border-line"
    >
      <Headings settings={settings} sort={sort} />
      {groups.map((turns) =>
        turns.length === 1 ? (
          row(turns[0]!)
        ) : (
          <div
            key={`turns ${turns[0]!.conversation}`}
            role="rowgroup"
            className="relative before:absolute before:inset-y-0 before:z-1 before:w-0.5 before:bg-accent-line"
          >
            <ConversationHeading turns={turns} {...conversations} />
            {turns.map(row)}
          </div>
        ),
      )}
    </div>
  );
}
