export function RawToggle({ isRaw, setRaw }: { isRaw: boolean; setRaw: (isRaw: boolean) => void }) {
  return (
    <button
      aria-pressed={isRaw}
      title="Show the text without formatting"
      className="-my-1 h-6 rounded px-1.5 text-xs text-muted hover:bg-chip aria-pressed:bg-chip aria-pressed:text-ink"
      onClick={() => setRaw(!isRaw)}
    >
      Raw
    </button>
  );
}
