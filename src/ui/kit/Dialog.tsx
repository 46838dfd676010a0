import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useHost } from '../state/hooks';
import { IconButton } from './IconButton';

interface Props {
  title: string;
  isWide?: boolean;
  close: () => void;
  children: ReactNode;
}

export function Dialog({ title, isWide, close, children }: Props) {
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal container={useHost().portalRoot}>
        {/* Radix's own overlay locks scrolling with an inline style sheet, which the security policy forbids. */}
        <div className="fixed inset-0 z-50 grid place-items-center bg-[#0008] p-4">
          <Radix.Content
            aria-describedby={undefined}
            className={`max-h-[calc(100dvh-2rem)] w-full overflow-y-auto rounded-xl border bg-page p-5 font-sans text-sm text-ink shadow-2xl ${isWide ? 'max-w-7xl' : 'max-w-2xl'}`}
          >
            <div className="mb-4 flex items-center justify-between">
              <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
              <IconButton icon={X} label="Close" onClick={close} />
            </div>
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}
