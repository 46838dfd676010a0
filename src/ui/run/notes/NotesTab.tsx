import { MessageSquarePlus } from 'lucide-react';
import { identityOf } from '../../../notes/note';
import { failureOf } from '../../../trace/input-error';
import { Paged } from '../../kit/Paged';
import { Problem } from '../../replay/FormParts';
import { NoteCard, WhereKept } from './NoteCard';
import { useNotes, useWriteNote } from './notes-context';
import { ScoreList } from './ScoreList';

/** Every note on the run, and the scores that it carries. */
export default function NotesTab() {
  const found = useNotes();
  const write = useWriteNote();
  if (!found) return <div aria-busy className="h-full" />;
  const { notes, error } = found;
  return (
    <section aria-label="Notes" className="max-w-3xl space-y-5 p-4">
      <div className="space-y-2">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pb-1">
          <button className="control" onClick={() => write({})}>
            <MessageSquarePlus aria-hidden className="size-3.5 text-muted" />
            Note on the run…
          </button>
          <p className="text-xs text-muted">
            <WhereKept />
          </p>
        </div>
        {error && <Problem failure={{ ...failureOf(error), cause: `Your notes could not be read. ${failureOf(error).cause}` }} />}
        {notes.length === 0 && !error && (
          <p className="rounded-lg border border-dashed px-3 py-4 text-center text-muted">
            No notes yet. To write one on a span or on some text, select it and press{' '}
            <kbd className="rounded border border-line-strong bg-sunken px-1 font-sans text-xs">m</kbd>.
          </p>
        )}
        <Paged items={notes} size={50}>
          {(note) => <NoteCard key={identityOf(note)} note={note} showsPlace />}
        </Paged>
      </div>
      <ScoreList />
    </section>
  );
}
