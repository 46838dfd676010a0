import { Route } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useHost } from '../../state/hooks';
import { selectedText, selectionOf, spanOfText, type SelectedText } from './text-selection';
import { useTrace } from './use-origin';
import { useWordCursor } from './use-word-cursor';

const KEY = 'o';
const GAP = 6;

/** The reader's selection, once the pointer has let go of it. */
function useSelectedText(): SelectedText | undefined {
  const { portalRoot } = useHost();
  const [selected, setSelected] = useState<SelectedText>();
  useEffect(() => {
    const abort = new AbortController();
    let isDragging = false;
    const update = () => setSelected(isDragging ? undefined : selectedText(portalRoot));
    const listen = (target: Node, type: string, listener: (event: Event) => void) =>
      target.addEventListener(type, listener, { capture: true, passive: true, signal: abort.signal });
    listen(portalRoot, 'pointerdown', ({ target }) => (isDragging = !(target as Element).closest('[popover]')));
    for (const type of ['pointerup', 'pointercancel']) listen(document, type, () => ((isDragging = false), update()));
    listen(document, 'selectionchange', update);
    // Scrolling moves the selection. Its events neither bubble nor leave a shadow root.
    for (const root of new Set([document, portalRoot.getRootNode()])) listen(root, 'scroll', update);
    update();
    return () => abort.abort();
  }, [portalRoot]);
  return selected;
}

function isScrolledAway(element: Element, { top, bottom }: DOMRect): boolean {
  for (let box: Element | null = element; box; box = box.parentElement) {
    const shown = box.getBoundingClientRect();
    if (/auto|scroll/.test(getComputedStyle(box).overflowY) && (bottom < shown.top || top > shown.bottom)) return true;
  }
  return false;
}

function Offer({ selected, ask }: { selected: SelectedText; ask(): void }) {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const element = button.current!;
    const end = [...selected.range.getClientRects()].findLast(({ width }) => width > 0);
    element.togglePopover(end !== undefined && !isScrolledAway(selected.element, end));
    if (!end) return;
    const { offsetWidth: width, offsetHeight: height } = element;
    const fitsBelow = end.bottom + 2 * GAP + height < innerHeight;
    element.style.left = `${Math.max(GAP, Math.min(end.right - width / 2, innerWidth - width - GAP))}px`;
    element.style.top = `${fitsBelow ? end.bottom + GAP : end.top - GAP - height}px`;
  }, [selected]);
  return (
    <button
      ref={button}
      popover="manual"
      aria-keyshortcuts={KEY}
      className="fixed inset-auto m-0 h-7 items-center gap-1.5 rounded-md bg-ink px-2 font-sans text-xs font-medium whitespace-nowrap text-page shadow-lg select-none open:flex"
      // A press would otherwise clear the selection before the click.
      onMouseDown={(event) => event.preventDefault()}
      onClick={ask}
    >
      <Route aria-hidden className="size-3.5" />
      Where did this come from?
      <kbd aria-hidden className="rounded-sm border border-page/40 px-1 font-sans">
        {KEY}
      </kbd>
    </button>
  );
}

/** Offers to trace whatever text the reader selects, with a button beside it and with a key. */
export default function TraceSelection() {
  const { portalRoot, view } = useHost();
  const trace = useTrace();
  const selected = useSelectedText();
  useWordCursor();

  function ask() {
    const { text, element } = selectedText(portalRoot) ?? {};
    if (!text || !element) return;
    trace(text, spanOfText(element) ?? ((element.closest('aside') && view.get().get('span')) || undefined));
    selectionOf(portalRoot)?.removeAllRanges();
  }

  function onKey() {
    if (selectedText(portalRoot)) return ask();
    view.set({ tab: 'origin' });
    requestAnimationFrame(() => {
      const field = portalRoot.querySelector<HTMLInputElement>('[name=origin]');
      field?.focus();
      field?.select();
    });
  }
  useShortcuts({ [KEY]: onKey });

  // Shortcuts are off in a dialog, but for this one.
  const dialog = selected?.element.closest('dialog');
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (event.key !== KEY || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      ask();
    };
    dialog?.addEventListener('keydown', listener);
    return () => dialog?.removeEventListener('keydown', listener);
  });

  // All that lies outside a modal dialog is inert.
  return selected && createPortal(<Offer selected={selected} ask={ask} />, dialog ?? portalRoot);
}
