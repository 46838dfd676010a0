import { useMutation } from '@tanstack/react-query';
import { Check, MessageSquarePlus, X } from 'lucide-react';
import { marking } from '../../../notes/changes';
import { VERDICTS, type Verdict } from '../../../notes/note';
import { failureOf } from '../../../trace/input-error';
import { Dialog } from '../../kit/Dialog';
import { useShortcuts } from '../../kit/use-shortcuts';
import { changeNote } from '../../notes/kept-notes';
import { Problem } from '../../replay/FormParts';
import { useHost } from '../../state/hooks';
import { useNotes, useWriteNote } from './notes-context';

const BUTTON = 'control h-5.5 gap-1 px-1.5 text-xs';
const LOOKS = {
  right: {
    label: 'Right',
    key: 'R',
    Icon: Check,
    pressed: 'aria-pressed:border-good/40! aria-pressed:bg-good-soft! aria-pressed:text-good!',
  },
  wrong: {
    label: 'Wrong',
    key: 'W',
    Icon: X,
    pressed: 'aria-pressed:border-error/40! aria-pressed:bg-error-soft! aria-pressed:text-error!',
  },
};

/** Marks the run right or wrong. Pressing the same again takes that back. */
export default function VerdictButtons() {
  const host = useHost();
  const found = useNotes();
  const write = useWriteNote();
  const { mutate, error, reset } = useMutation({
    mutationFn(verdict: Verdict) {
      const { verdict: given, runKey } = found!;
      return changeNote(host, { ...marking(given?.traceId ?? runKey, verdict), isRemoval: given?.text === verdict });
    },
  });
  useShortcuts(Object.fromEntries(VERDICTS.map((verdict) => [LOOKS[verdict].key, () => found && mutate(verdict)])));
  return (
    <div role="group" aria-label="Verdict" className="flex shrink-0 items-center gap-1 sm:-my-px">
      {VERDICTS.map((verdict) => {
        const { label, key, Icon, pressed } = LOOKS[verdict];
        const isGiven = found?.verdict?.text === verdict;
        return (
          <button
            key={verdict}
            disabled={!found}
            aria-pressed={isGiven}
            aria-keyshortcuts={`Shift+${key}`}
            title={`${isGiven ? 'Take the verdict back' : `Mark this run ${verdict}`} (Shift + ${key})`}
            className={`${BUTTON} ${pressed}`}
            onClick={() => mutate(verdict)}
          >
            <Icon aria-hidden className="size-3" strokeWidth={isGiven ? 3.5 : 2} />
            {label}
          </button>
        );
      })}
      <button aria-label="Add a note to the run" title="Add a note to the run" className={BUTTON} onClick={() => write({})}>
        <MessageSquarePlus aria-hidden className="size-3" />
      </button>
      {found?.verdict && !host.hasServer && <span className="ml-1 text-xs text-muted">kept in this browser</span>}
      {error && (
        <Dialog title="The verdict was not kept" close={reset}>
          <Problem failure={failureOf(error)} />
        </Dialog>
      )}
    </div>
  );
}
