import { isTraceId } from '../../sources/connection';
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

async function openAddress(host: Host, url: string): Promise<void> {
  const { linkView } = await import('../state/source-target');
  host.view.go((await linkView(host, url)) ?? { url });
}

/** Opens what the reader typed or pasted: an address, a backend's link, a trace id, or a trace's own text. */
export function openText(host: Host, pasted: string): void {
  const text = pasted.trim();
  if (isTraceId(text)) host.view.go({ id: text });
  else if (ADDRESS.test(text)) void openAddress(host, text);
  else if (BARE_ADDRESS.test(text)) void openAddress(host, `${/^(?:localhost|127\.)/.test(text) ? 'http' : 'https'}://${text}`);
  else if (text) openTarget(host, { type: 'blobs', blobs: [{ name: 'The pasted text', blob: new Blob([text]) }] });
}
