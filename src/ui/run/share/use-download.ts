import { useMutation } from '@tanstack/react-query';
import { OFFLINE_VIEWER, type FileType } from '../../../export/file-types';
import type { Sharing } from '../../../export/sharing';
import type { Note } from '../../../notes/note';
import { InputError } from '../../../trace/input-error';
import { useHost, useRun } from '../../state/hooks';
import { sessionQuery, type SessionState } from '../../state/session-query';
import { saveFile } from '../../kit/save-file';

async function fetchViewer(base: string): Promise<string> {
  const address = new URL(OFFLINE_VIEWER, base);
  const viewer = await fetch(address)
    .then((response) => response.text())
    .catch(() => '');
  // Many hosts answer for a missing file with the app's own page.
  if (viewer.startsWith('<meta charset')) return viewer;
  throw new InputError(
    `The viewer that goes into the file could not be loaded from ${address.href}.`,
    'Check that the server still runs, and that it serves all of the built app.',
  );
}

/** Exports the run on show, and hands the file to the browser. */
export function useDownload(sharing: Sharing, notes: readonly Note[]) {
  const host = useHost();
  const { engine, view, base, queries } = host;
  const { ref } = useRun();
  return useMutation({
    async mutationFn(type: FileType) {
      const viewer = type === 'html' ? await fetchViewer(base) : undefined;
      const { overview } = queries.getQueryData<SessionState>(sessionQuery(host, ref.session).queryKey) ?? {};
      const notices = overview?.notices.map((notice) => notice.type) ?? [];
      const { name, content } = await engine.ask(ref, 'exportFile', sharing, {
        type,
        viewer,
        notices,
        notes,
        view: view.get().toString(),
      });
      saveFile(content, name);
      return { name, size: content.size };
    },
  });
}
