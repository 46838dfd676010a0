import { MessageSquarePlus } from 'lucide-react';
import { identityOf } from '../../../notes/note';
import { Paged } from '../../kit/Paged';
import { NoteCard } from './NoteCard';
import { useNotes, useWriteNote } from './notes-context';

export function AddSpanNote({ spanKey }: { spanKey: string }) {
  const write = useWriteNote();
  return (
    <button
      title="Write a note on this span (m)"
      aria-keyshortcuts="m"
      className="control h-6 gap-1 px-1.5 text-xs"
      onClick={() => write({ span: spanKey })}
    >
      <MessageSquarePlus aria-hidden className="size-3 text-muted" />
      Note…
    </button>
  );
}

export function SpanNotes({ spanKey }: { spanKey: string }) {
  return (
    <Paged key={spanKey} items={useNotes()?.bySpan.get(spanKey) ?? []} size={10}>
      {(note) => <NoteCard key={identityOf(note)} note={note} />}
    </Paged>
  );
}
