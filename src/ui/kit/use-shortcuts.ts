import { useEffect, useEffectEvent } from 'react';
import { useHost } from '../state/hooks';

const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.closest('input, textarea, select, [contenteditable], dialog') !== null;

type Actions = Record<string, () => void>;

/** Single keys that work anywhere in the viewer but in a field or a dialog. `unfocused` ones work only while nothing has the focus. */
export function useShortcuts(anywhere: Actions, unfocused?: Actions): void {
  const { portalRoot } = useHost();
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const actions = event.target === portalRoot ? { ...anywhere, ...unfocused } : anywhere;
    if (
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      isTyping(event.target) ||
      !Object.hasOwn(actions, event.key)
    )
      return;
    event.preventDefault();
    actions[event.key]!();
  });
  useEffect(() => {
    // The document, or an embedded viewer's shadow root, which hears none of the keys of the page around it.
    const root = portalRoot.getRootNode();
    const listener = (event: Event) => onKey(event as KeyboardEvent);
    root.addEventListener('keydown', listener);
    return () => root.removeEventListener('keydown', listener);
  }, [portalRoot]);
}
