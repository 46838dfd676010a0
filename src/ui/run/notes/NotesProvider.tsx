import { useMemo, useState, type ReactNode } from 'react';
import { AfterGraph } from '../../graph/graph-drawn';
import { deferred } from '../../kit/deferred';
import { Guarded } from '../../kit/Guarded';
import { NotesContext, type FoundNotes, type NoteTarget } from './notes-context';

const NotesLoader = deferred(() => import('./NotesLoader'));

/** Reads the notes of the run on show, once the rows and the graph are drawn. */
export function NotesProvider({ children }: { children: ReactNode }) {
  const [found, setFound] = useState<FoundNotes>();
  const [target, write] = useState<NoteTarget>();
  return (
    <NotesContext value={useMemo(() => ({ found, write }), [found])}>
      {children}
      <Guarded name="notes">
        <AfterGraph>
          <NotesLoader publish={setFound} target={target} close={() => write(undefined)} fallback={false} />
        </AfterGraph>
      </Guarded>
    </NotesContext>
  );
}
