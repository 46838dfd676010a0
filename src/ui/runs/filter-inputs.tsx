import { useEffect, useEffectEvent, useState, type ComponentProps } from 'react';
import { clock } from '../kit/clock';
import { useHost } from '../state/hooks';

const TYPING_MS = 300;

/** A field whose value is applied once the reader pauses. */
export function TypedInput({
  value = '',
  apply,
  ...input
}: { value?: string; apply(value: string): void } & ComponentProps<'input'>) {
  const [typed, setTyped] = useState<string>();
  const finish = useEffectEvent((text: string) => {
    apply(text);
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => finish(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return <input spellCheck={false} {...input} value={typed ?? value} onChange={({ target }) => setTyped(target.value)} />;
}

export function TimeInput({ name, label, value }: { name: 'after' | 'before'; label: string; value?: string }) {
  const { view } = useHost();
  const local = value && clock(Date.parse(value) * 1000);
  return (
    <input
      type="datetime-local"
      aria-label={label}
      className="control"
      defaultValue={local?.replace(' ', 'T').slice(0, 16)}
      onChange={({ target }) => view.set({ [name]: new Date(target.value).toJSON() ?? undefined })}
    />
  );
}
