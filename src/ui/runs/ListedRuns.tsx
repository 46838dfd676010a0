import { Trash2 } from 'lucide-react';
import { STORE_ID, storedConversationPath } from '../../sources/connection';
import type { ListedRun } from '../../sources/source';
import { duration, grouped, plural } from '../../trace/wording';
import { Badge, errorTone, StatusBadge } from '../kit/Badge';
import { clock } from '../kit/clock';
import { ViewLink } from '../kit/links';

const STATUSES = { ok: 'completed', error: 'failed', stopped: 'stopped', running: 'running', incomplete: 'incomplete' } as const;
const AGENTS_NAMED = 8;
const FIGURE = 'px-3 text-right whitespace-nowrap text-muted tabular-nums max-md:hidden';

interface Props {
  source: string;
  runs: ListedRun[];
  remove?: (run: ListedRun) => void;
  /** Leaves out the counts. */
  isBrief?: boolean;
}

const COLUMNS: [heading: string, width: string, figure: (run: ListedRun) => string | false][] = [
  ['Started', 'w-44', ({ start }) => start !== undefined && clock(start)],
  ['Duration', 'w-26', (run) => run.duration !== undefined && duration(run.duration)],
  ['Spans', 'w-20', ({ spanCount }) => spanCount !== undefined && grouped(spanCount)],
  ['Agents', 'w-18', ({ agents }) => agents !== undefined && grouped(agents.length)],
];

function repeatedConversations(runs: ListedRun[]): Set<string | undefined> {
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const { conversation } of runs) if (conversation) (seen.has(conversation) ? repeated : seen).add(conversation);
  return repeated;
}

const ConversationLink = ({ id }: { id: string }) => (
  <ViewLink
    to={{ url: storedConversationPath(id), conversation: id }}
    title={`Conversation ${id}`}
    className="link relative shrink-0"
  >
    Open the conversation
  </ViewLink>
);

/** Runs as a source lists them. A dash stands for what the source does not tell. */
export function ListedRuns({ source, runs, remove, isBrief }: Props) {
  const columns = isBrief ? COLUMNS.slice(0, 1) : COLUMNS;
  const conversations = repeatedConversations(runs);
  return (
    <table aria-label="Runs" className="w-full table-fixed">
      <thead className="text-xs text-muted">
        <tr className="border-b text-left *:pb-1.5 *:font-normal">
          <th className="px-3">Run</th>
          <th className="w-42 px-3">Status</th>
          {columns.map(([heading, width]) => (
            <th key={heading} className={`${FIGURE} ${width}`}>
              {heading}
            </th>
          ))}
          {remove && (
            <th className="w-9">
              <span className="sr-only">Delete</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.id} data-run={run.id} className="relative border-b hover:bg-hover">
            <td className="px-3 py-2">
              <ViewLink to={{ source, id: run.id }} className="block truncate font-medium after:absolute after:inset-0">
                {run.name || run.id}
              </ViewLink>
              <span className="flex gap-3 text-xs">
                <span className="truncate text-muted">
                  {[run.service, run.agents?.slice(0, AGENTS_NAMED).join(', ')].filter(Boolean).join(' · ') ||
                    run.problem ||
                    run.id}
                </span>
                {conversations.has(run.conversation) && <ConversationLink id={run.conversation!} />}
              </span>
            </td>
            <td className="space-x-1.5 px-3">
              {run.status === 'ok' && source !== STORE_ID ? (
                <Badge title="The backend knows only that the root span ended without an error. Open the run to see whether it completed.">
                  ended
                </Badge>
              ) : (
                run.status && <StatusBadge status={STATUSES[run.status]} />
              )}
              {run.errorCount ? (
                <Badge tone={errorTone(run.status && STATUSES[run.status])}>{plural(run.errorCount, 'error')}</Badge>
              ) : null}
              {run.problem && (
                <Badge tone="warning" title={run.problem}>
                  not summarised
                </Badge>
              )}
              {!run.status && !run.errorCount && !run.problem && (
                <span className="text-muted">{run.errorCount === 0 ? 'no errors' : '–'}</span>
              )}
            </td>
            {columns.map(([heading, , figure]) => (
              <td key={heading} className={FIGURE}>
                {figure(run) || '–'}
              </td>
            ))}
            {remove && (
              <td>
                <button
                  aria-label={`Delete ${run.name}`}
                  title="Delete"
                  className="relative grid size-7 place-items-center rounded text-muted hover:bg-error-soft hover:text-error"
                  onClick={() => remove(run)}
                >
                  <Trash2 aria-hidden className="size-3.5" />
                </button>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
