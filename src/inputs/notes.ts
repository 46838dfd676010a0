import type { KnownNotes } from '../api/notes';
import type { Session } from '../session/session';
import { InputError } from '../trace/input-error';
import type { SourceOptions } from './options';

/** The notes that a session's files carry, and those that the store has for its runs. A store that cannot be read gets a notice. */
export async function notesOf(session: Session, { data }: SourceOptions): Promise<KnownNotes> {
  const [{ dataFolder }, { storedNotes }] = await Promise.all([import('../store/disk'), import('../store/notes')]);
  const carried = session.carriedNotes;
  try {
    const keys = Array.from(session.log.traces.values(), ({ key }) => key);
    return { kept: storedNotes(dataFolder(data), keys), carried };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    session.notices.push({ type: 'missing-notes', spanIds: [], message: `Notes may be missing. ${error.failure.cause}` });
    return { kept: [], carried };
  }
}
