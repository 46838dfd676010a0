import type { ComponentProps } from 'react';
import { useHome } from '../embed/home';
import { addressOf } from '../state/address-store';
import { useHost } from '../state/hooks';
import { patched, type ViewPatch } from '../state/view-store';

/** A link to another page of the viewer. It can also be opened in a new tab. */
export function ViewLink({ to, children, ...anchor }: { to: ViewPatch } & ComponentProps<'a'>) {
  const { view } = useHost();
  // The address of a page that embeds the viewer knows none of its keys.
  const hasAddress = useHome() !== 'embedded';
  return (
    <a
      {...anchor}
      href={hasAddress ? addressOf(patched(new URLSearchParams(), to)) : '#'}
      onClick={(event) => {
        if (hasAddress && (event.metaKey || event.ctrlKey || event.shiftKey)) return;
        event.preventDefault();
        view.go(to);
      }}
    >
      {children}
    </a>
  );
}
