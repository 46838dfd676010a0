import { Check, Copy, X } from 'lucide-react';
import { useState } from 'react';

const SHOWN_MS = 1200;

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [Icon, setIcon] = useState(() => Copy);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setIcon(() => Check);
    } catch {
      setIcon(() => X);
    }
    setTimeout(() => setIcon(() => Copy), SHOWN_MS);
  }
  const label = Icon === Check ? 'Copied' : Icon === X ? 'The browser refused to copy' : `Copy ${what}`;
  return (
    <button
      aria-label={label}
      title={label}
      className="-my-1 grid size-6 shrink-0 place-items-center rounded text-muted hover:bg-chip hover:text-ink"
      onClick={copy}
    >
      <Icon aria-hidden className="size-3.5" />
    </button>
  );
}

export const RawSwitch = ({ isRaw, setRaw }: { isRaw: boolean; setRaw(isRaw: boolean): void }) => (
  <button
    aria-pressed={isRaw}
    title="Show the text without formatting"
    className="-my-1 h-6 rounded px-1.5 text-xs text-muted hover:bg-chip aria-pressed:bg-chip aria-pressed:text-ink"
    onClick={() => setRaw(!isRaw)}
  >
    Raw
  </button>
);

/** Whether a text is shown without formatting, and the buttons that switch that and copy it. */
export function useRawText(text: string, what: string) {
  const [isRaw, setRaw] = useState(false);
  const buttons = (
    <>
      <RawSwitch isRaw={isRaw} setRaw={setRaw} />
      <CopyButton text={text} what={what} />
    </>
  );
  return [isRaw, buttons] as const;
}
