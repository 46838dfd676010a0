import type { Target } from '../../sources/connection';
import { viewOpening } from '../compare/sides';
import type { Host } from '../state/host';
import type { ViewPatch } from '../state/view-store';

export const show = (host: Host, input: ViewPatch) => host.view.go(viewOpening(host, input));

export function openTarget(host: Host, target: Target | Promise<Target>): void {
  // Unique across reloads, so that an old address cannot show a new file.
  const id = `${Date.now().toString(36)}${host.locals.size}`;
  host.locals.set(id, target);
  show(host, { local: id });
}

export function openFiles(host: Host, files: Iterable<File>): void {
  const blobs = Array.from(files, (file) => ({ name: file.name, blob: file }));
  if (blobs.length > 0) openTarget(host, { type: 'blobs', blobs });
}

/** Opens what was dropped or pasted. A browser lists a folder among the files, but it can be read only as an entry. */
export function openTransfer(host: Host, { files, items }: DataTransfer): void {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.some(({ isDirectory }) => isDirectory))
    openTarget(
      host,
      import('./dropped-folders').then(({ droppedTarget }) => droppedTarget(entries)),
    );
  else openFiles(host, files);
}
