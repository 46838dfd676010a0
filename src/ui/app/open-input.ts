import type { Target } from '../../sources/target';
import type { Host } from '../state/host';

export function openTarget({ locals, view }: Host, target: Target): void {
  // Unique across reloads, so that an old address cannot show a new file.
  const id = `${Date.now().toString(36)}${locals.size}`;
  locals.set(id, target);
  view.go({ local: id });
}

export function openFiles(host: Host, files: Iterable<File>): void {
  const blobs = Array.from(files, (file) => ({ name: file.name, blob: file }));
  if (blobs.length > 0) openTarget(host, { type: 'blobs', blobs });
}

const ADDRESS = /^(?:[a-z]+:\/\/|\.?\/)\S+$/i;
const BARE_ADDRESS = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?\/\S*$/;

/** Opens what the reader typed or pasted: an address, or a trace's own text. */
export function openText(host: Host, pasted: string): void {
  const text = pasted.trim();
  if (ADDRESS.test(text)) host.view.go({ url: text });
  else if (BARE_ADDRESS.test(text)) host.view.go({ url: `${/^(?:localhost|127\.)/.test(text) ? 'http' : 'https'}://${text}` });
  else if (text) openTarget(host, { type: 'blobs', blobs: [{ name: 'The pasted text', blob: new Blob([text]) }] });
}
