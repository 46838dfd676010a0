import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { PlacedNote } from '../../../api/notes';
import { removing } from '../../../notes/changes';
import { failureOf } from '../../../trace/input-error';
import { EXPIRED, isGone } from '../../../trace/payload-markers';
import { excerpt } from '../../../trace/wording';
import { AgentDot } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { clock } from '../../kit/clock';
import { SpanLink } from '../../kit/links';
import { LongText } from '../../kit/LongText';
import { changeNote } from '../../notes/kept-notes';
import { useHost, useRun } from '../../state/hooks';
import { useWriteNote } from './notes-context';

export const WhereKept = () =>
  useHost().hasServer
    ? 'Notes are kept in Hopscope’s store, and go with the run when you share it.'
    : 'With no server, notes are kept only in this browser. Share the run to pass them on.';

export function NoteQuote({ quote }: { quote: string | undefined }) {
  if (!quote) return null;
  return (
    <blockquote className="max-h-32 overflow-y-auto rounded bg-chip px-2 py-1 text-xs wrap-anywhere">
      {isGone(quote) ? (
        <span className="text-muted italic">The quoted text {quote === EXPIRED ? 'has expired' : 'was left out'}.</span>
      ) : (
        <LongText text={quote} />
      )}
    </blockquote>
  );
}

function Place({ note: { span, spanId } }: { note: PlacedNote }) {
  const { agents } = useRun().summary;
  if (!span)
    return (
      <span className="font-medium text-ink">
        {spanId === undefined ? 'The whole run' : `Span ${excerpt(spanId, 40)}, which is not in this run`}
      </span>
    );
  return (
    <span className="flex items-center gap-1.5 font-medium">
      <AgentDot agent={span.agent} />
      <SpanLink span={span}>{[...new Set([agents[span.agent] ?? span.label, span.label])].join(' · ')}</SpanLink>
    </span>
  );
}

function Actions({ note }: { note: PlacedNote }) {
  const host = useHost();
  const write = useWriteNote();
  const [isAsking, setAsking] = useState(false);
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => changeNote(host, removing(note)),
    onSettled: () => setAsking(false),
  });
  // The second button stays in its place, and so keeps the focus.
  return (
    <>
      <span className="ml-auto flex gap-3">
        {isAsking ? (
          <button className="link text-error!" disabled={isPending} onClick={() => mutate()}>
            Delete for good
          </button>
        ) : (
          <button className="link" onClick={() => write({ note })}>
            Edit
          </button>
        )}
        <button className="link" onClick={() => setAsking(!isAsking)}>
          {isAsking ? 'Keep' : 'Delete'}
        </button>
      </span>
      {error && (
        <span role="alert" className="w-full text-error">
          {failureOf(error).cause}
        </span>
      )}
    </>
  );
}

/** `showsPlace`: it stands in a list, away from what it is about. */
export function NoteCard({ note, showsPlace }: { note: PlacedNote; showsPlace?: boolean }) {
  const { text, quote, author, isCarried, createdAt, updatedAt } = note;
  return (
    <article
      aria-label="Note"
      data-text-span={note.span?.key}
      className="space-y-1.5 rounded-lg border px-3 shadow-[inset_3px_0_var(--color-accent)] py-2 wrap-anywhere"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        {showsPlace ? <Place note={note} /> : <span className="eyebrow">Note</span>}
        <span>
          {[author && excerpt(author, 40), clock(updatedAt * 1000).slice(0, -3), updatedAt > createdAt && 'edited']
            .filter(Boolean)
            .join(' · ')}
        </span>
        {isCarried ? (
          <span className="ml-auto">
            <Badge title="It came with the shared file, and cannot be changed here.">from the file</Badge>
          </span>
        ) : (
          <Actions note={note} />
        )}
      </div>
      <NoteQuote quote={quote} />
      <p>
        <LongText text={text} />
      </p>
    </article>
  );
}
