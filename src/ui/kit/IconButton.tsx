import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

export function IconButton({ icon: Icon, label, ...button }: { icon: LucideIcon; label: string } & ComponentProps<'button'>) {
  return (
    <button className="control w-7 justify-center px-0!" aria-label={label} title={label} {...button}>
      <Icon aria-hidden className="size-3.5" />
    </button>
  );
}
