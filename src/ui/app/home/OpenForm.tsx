import { FileUp } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { isTraceId } from '../../../sources/connection';
import { useHost } from '../../state/hooks';
import type { Host } from '../../state/host';
import { openFiles, openTarget, openTransfer, show } from '../open-input';

const ADDRESS = /^(?:[a-z]+:\/\/|\.?\/)\S+$/i;
const BARE_ADDRESS = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?\/\S*$/;
/** One line that starts as a path does or ends as a file's name does. A file manager may put quotes around it. */
const PATH = /^(["']?)((?:[a-z]:[\\/]|\\\\|(?:~|\.{0,2})[\\/]|file:).*?|[^[{"'].*\.[a-z]\w{0,6})\1$/i;
const LONGEST_PATH = 4096;

async function openAddress(host: Host, url: string): Promise<void> {
  const { linkView } = await import('../../state/source-target');
  show(host, (await linkView(host, url)) ?? { url });
}

/** Opens what the reader typed or pasted: an address, a backend's link, a trace id, or a trace's own text. */
function openText(host: Host, pasted: string): void {
  const text = pasted.trim();
  const path = text.length <= LONGEST_PATH && PATH.exec(text)?.[2];
  if (isTraceId(text)) show(host, { id: text });
  else if (ADDRESS.test(text)) void openAddress(host, text);
  else if (BARE_ADDRESS.test(text)) void openAddress(host, `${/^(?:localhost|127\.)/.test(text) ? 'http' : 'https'}://${text}`);
  // It may be a path on this site. If it is not, the failure says what to do with a local one.
  else if (path) show(host, { url: path });
  else if (text) openTarget(host, { type: 'blobs', blobs: [{ name: 'The pasted text', blob: new Blob([text]) }] });
}

export function OpenForm() {
  const host = useHost();
  const [text, setText] = useState('');
  const picker = useRef<HTMLInputElement>(null);

  useEffect(() => {
    function onPaste(event: ClipboardEvent) {
      const { files = [] } = event.clipboardData ?? {};
      const pasted = event.clipboardData?.getData('text') ?? '';
      // An address pasted into the field may still need editing. A trace's text would only clog it.
      if (files.length === 0 && event.target instanceof HTMLInputElement && !/^\s*[[{]/.test(pasted)) return;
      event.preventDefault();
      if (files.length > 0) openTransfer(host, event.clipboardData!);
      else openText(host, pasted);
    }
    addEventListener('paste', onPaste);
    return () => removeEventListener('paste', onPaste);
  }, [host]);

  return (
    <div className="space-y-3">
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          openText(host, text);
        }}
      >
        <input
          aria-label="Trace address or text"
          placeholder="Paste a link, trace id or trace"
          className="h-10 min-w-0 flex-1 rounded-lg border border-line-strong px-3 text-[14px] text-ellipsis placeholder:text-muted"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <button className="h-10 rounded-lg bg-ink px-5 font-medium text-page hover:opacity-85">Open</button>
      </form>
      <button
        className="grid w-full justify-items-center gap-1 rounded-lg border border-dashed border-line-strong bg-sunken px-4 py-7 hover:bg-hover"
        onClick={() => picker.current?.click()}
      >
        <FileUp aria-hidden className="mb-1 size-5 text-muted" />
        <span className="font-medium">Choose files, or drop files or a folder anywhere</span>
        <span className="text-muted">
          OTLP, a backend’s export or a coding agent’s log. They are read in this browser and sent nowhere.
        </span>
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label="Trace files"
        onChange={(event) => openFiles(host, event.target.files ?? [])}
      />
    </div>
  );
}
