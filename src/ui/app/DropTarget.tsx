import { useState, type DragEvent, type ReactNode } from 'react';
import { useHome, useHost } from '../state/hooks';
import { openTransfer } from './open-input';

/** The viewer's frame. Files and folders can be dropped anywhere on it. */
export function DropTarget({ children }: { children: ReactNode }) {
  const host = useHost();
  const [isOver, setOver] = useState(false);
  const home = useHome();
  // In someone else's page, a drop is theirs.
  const carriesFiles = (event: DragEvent) => home !== 'embedded' && event.dataTransfer.types.includes('Files');
  return (
    <div
      className="relative flex h-full flex-col bg-page font-sans text-sm text-ink antialiased"
      onDragOver={(event) => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={(event) => setOver(event.currentTarget.contains(event.relatedTarget as Node | null))}
      onDrop={(event) => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        setOver(false);
        openTransfer(host, event.dataTransfer);
      }}
    >
      {children}
      {isOver && (
        <div className="pointer-events-none absolute inset-2 z-50 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 text-lg font-medium text-accent">
          Drop to open
        </div>
      )}
    </div>
  );
}
