import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { groupBy } from '../../../json/collections';
import { isRemark, type Note } from '../../../notes/note';
import KeptPrices from '../../notes/KeptPrices';
import { useKeptNotes } from '../../notes/kept-notes';
import { useAnswer, useHost, useRun } from '../../state/hooks';
import { questionQuery, sessionQuery, type SessionState } from '../../state/session-query';
import { NoteDialog } from './NoteDialog';
import type { FoundNotes, NoteTarget } from './notes-context';

const NONE: Note[] = [];

function useFoundNotes(): FoundNotes | undefined {
  const host = useHost();
  const { ref } = useRun();
  const { data: keys } = useAnswer('noteKeys');
  const { data: all = NONE, error, isPending } = useKeptNotes(keys);
  const carried = host.queries.getQueryData<SessionState>(sessionQuery(host, ref.session).queryKey)?.overview?.notes ?? NONE;
  const [kept, judged] = useMemo(() => [all.filter(isRemark), all.filter(({ kind }) => kind === 'judged')], [all]);
  const asking = { placeholderData: keepPreviousData, throwOnError: true };
  const { data: placed } = useQuery({
    ...questionQuery(host, ref, 'runNotes', { kept, carried }),
    ...asking,
    enabled: !isPending,
  });
  const { data: rulings } = useQuery({
    ...questionQuery(host, ref, 'restoredRulings', judged),
    ...asking,
    enabled: judged.length > 0,
  });
  return useMemo(() => {
    if (!placed || !keys) return undefined;
    const bySpan = groupBy(
      placed.notes.filter(({ span }) => span),
      ({ span }) => span!.key,
    );
    return { ...placed, runKey: keys[0]!, bySpan, judged, rulings: (judged.length > 0 && rulings) || [], error };
  }, [placed, keys, judged, rulings, error]);
}

interface Props {
  publish(found: FoundNotes | undefined): void;
  target: NoteTarget | undefined;
  close(): void;
}

export default function NotesLoader({ publish, target, close }: Props) {
  const found = useFoundNotes();
  useEffect(() => publish(found), [publish, found]);
  return (
    <>
      <KeptPrices />
      {target && <NoteDialog target={target} close={close} />}
    </>
  );
}
