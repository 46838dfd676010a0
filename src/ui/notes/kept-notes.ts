import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { NoteChange, NoteKeeper } from '../../notes/changes';
import { changesOf } from '../../sources/changes';
import { NOTES_PATH, serverNotes } from '../../sources/notes';
import { useHost } from '../state/hooks';
import type { Host } from '../state/host';
import { browserNotes, STORAGE_PREFIX } from './browser-notes';

const NOTES_KEY = ['notes'];

export const keeperOf = ({ base, hasServer }: Host): NoteKeeper =>
  hasServer ? serverNotes(base) : browserNotes(() => localStorage);

const refresh = ({ queries }: Host) => queries.invalidateQueries({ queryKey: NOTES_KEY });

/** The page shows what is kept by the time that this settles, even if the change was refused. */
export const changeNote = (host: Host, change: NoteChange): Promise<void> =>
  keeperOf(host)
    .write(change)
    .finally(() => refresh(host));

function followChanges(host: Host, signal: AbortSignal): void {
  if (!host.hasServer)
    return addEventListener('storage', ({ key }) => (key ?? STORAGE_PREFIX).startsWith(STORAGE_PREFIX) && refresh(host), {
      signal,
    });
  const change = changesOf(new URL(NOTES_PATH, host.base));
  async function follow() {
    for (;;) await change(signal).then(() => refresh(host));
  }
  follow().catch(() => {});
}

/** The notes of these traces, kept up to date with what other tabs and programs write. */
export function useKeptNotes(traceIds: readonly string[] | undefined) {
  const host = useHost();
  useEffect(() => {
    const abort = new AbortController();
    followChanges(host, abort.signal);
    return () => abort.abort();
  }, [host]);
  return useQuery({
    queryKey: [...NOTES_KEY, traceIds],
    queryFn: () => keeperOf(host).read(traceIds!),
    enabled: traceIds !== undefined,
    staleTime: 0,
    structuralSharing: true,
  });
}
