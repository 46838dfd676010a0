import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { editing } from '../../../notes/changes';
import { identityOf } from '../../../notes/note';
import { failureOf } from '../../../trace/input-error';
import { excerpt } from '../../../trace/wording';
import { Dialog } from '../../kit/Dialog';
import { changeNote } from '../../notes/kept-notes';
import { FIELD, PRIMARY, Problem } from '../../replay/FormParts';
import { useHost, useRun } from '../../state/hooks';
import { rowNamed } from '../../state/selection';
import { NoteQuote, WhereKept } from './NoteCard';
import { useNotes, type NoteTarget } from './notes-context';

/** What was typed outlasts a dialog that is closed by a stray click. */
function useDraft({ note, span, quote }: NoteTarget) {
  const { memory } = useHost();
  const key = JSON.stringify(['draft', useRun().ref.run, note?.id, span, quote]);
  const [text, setText] = useState((memory.get(key) as string | undefined) ?? note?.text ?? '');
  return { text, type: (typed: string) => (memory.set(key, typed), setText(typed)), forget: () => memory.delete(key) };
}

export function NoteDialog({ target, close }: { target: NoteTarget; close(): void }) {
  const host = useHost();
  const { ref, snapshot } = useRun();
  const { text, type, forget } = useDraft(target);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current!.focus();
    field.current!.setSelectionRange(field.current!.value.length, field.current!.value.length);
  }, []);
  const { note: opened, span = opened?.span?.key, quote = opened?.quote } = target;
  const latest = useNotes()?.notes.find((note) => opened && !note.isCarried && identityOf(note) === identityOf(opened));
  // Only once the reader has been shown what another tab did may a save replace that.
  const [isWarned, setWarned] = useState(false);
  const edited = isWarned ? latest : opened;

  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      const asked = edited
        ? host.engine.ask(ref, 'redactedChange', editing(edited, text))
        : host.engine.ask(ref, 'newNote', { span, quote, text });
      await changeNote(host, await asked);
    },
    onSuccess: () => (forget(), close()),
    onError: () => setWarned(true),
  });
  const save = () => !isPending && text.trim() !== '' && mutate();
  const isOvertaken = isWarned && opened && latest?.updatedAt !== opened.updatedAt;
  const label = span === undefined ? 'this run' : snapshot.labels[snapshot.label[rowNamed(snapshot, span)]!];

  return (
    <Dialog title={opened ? 'Edit the note' : `Note on ${excerpt(label ?? 'this span', 60)}`} close={close}>
      <form className="space-y-3" onSubmit={(event) => (event.preventDefault(), save())}>
        <NoteQuote quote={quote} />
        <textarea
          ref={field}
          aria-label="Note"
          rows={5}
          value={text}
          placeholder="What did you find?"
          className={FIELD}
          onChange={(event) => type(event.target.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && save()}
        />
        {error && <Problem failure={failureOf(error)} />}
        {isOvertaken && latest && (
          <p className="max-h-40 overflow-y-auto rounded-lg border px-3 py-2 whitespace-pre-wrap wrap-anywhere">
            <span className="eyebrow block">It now reads</span>
            {latest.text}
          </p>
        )}
        <div className="flex items-center gap-2">
          <p className="mr-auto text-xs text-muted">
            <WhereKept />
          </p>
          <button type="button" className="control" onClick={() => (forget(), close())}>
            Cancel
          </button>
          <button className={PRIMARY} title="Ctrl + Enter" disabled={isPending || text.trim() === ''}>
            {isOvertaken ? (latest ? 'Replace it' : 'Save as new') : 'Save'}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
