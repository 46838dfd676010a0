import type { ComponentProps } from 'react';
import type { SpanHandle } from '../../analysis/span-label';
import { addressOf } from '../state/address-store';
import { useHome, useHost, useView } from '../state/hooks';
import { useSelect } from '../state/selection';
import { patched, type ViewPatch } from '../state/view-store';

/** A link to another page of the viewer. It can also be opened in a new tab. */
export function ViewLink({ to, children, ...anchor }: { to: ViewPatch } & ComponentProps<'a'>) {
  const { view } = useHost();
  const prices = useView('prices');
  // The address of a page that embeds the viewer knows none of its keys.
  const hasAddress = useHome() !== 'embedded';
  return (
    <a
      {...anchor}
      href={hasAddress ? addressOf(patched(new URLSearchParams(), { prices, ...to })) : '#'}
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

interface SpanLinkProps extends ComponentProps<'button'> {
  span: Pick<SpanHandle, 'key' | 'label'>;
  /** Closes whatever would hide the span, such as the dialog that holds the link. */
  onFollow?(): void;
}

export function SpanLink({ span, onFollow, children, ...button }: SpanLinkProps) {
  const select = useSelect();
  function follow() {
    select.jump(span.key);
    onFollow?.();
  }
  return (
    <button className="link wrap-anywhere" onClick={follow} {...button}>
      {children ?? span.label}
    </button>
  );
}
