import { useEffect, useEffectEvent } from 'react';

const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.closest('input, textarea, select, [contenteditable], [role=dialog]') !== null;

type Actions = Record<string, () => void>;

/** Single keys that work anywhere on the page but in a field or a dialog. `unfocused` ones work only while nothing has the focus. */
export function useShortcuts(anywhere: Actions, unfocused?: Actions): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const actions = event.target === document.body ? { ...anywhere, ...unfocused } : anywhere;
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
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
