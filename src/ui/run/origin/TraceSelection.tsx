import { MessageSquarePlus, Route } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { keyAt } from '../../../engine/columns';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useHost, useRun } from '../../state/hooks';
import { rowNamed } from '../../state/selection';
import { useWriteNote } from '../notes/notes-context';
import { selectedText, selectionOf, spanOfText, type SelectedText } from './text-selection';
import { useTrace } from './use-origin';
import { useWordCursor } from './use-word-cursor';

const OFFERS = [
  { key: 'o', label: 'Where did this come from?', Icon: Route },
  { key: 'm', label: 'Add a note', Icon: MessageSquarePlus },
] as const;
type Actions = Record<(typeof OFFERS)[number]['key'], () => void>;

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

function Offer({ selected, actions }: { selected: SelectedText; actions: Actions }) {
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = bar.current!;
    const end = [...selected.range.getClientRects()].findLast(({ width }) => width > 0);
    element.togglePopover(end !== undefined && !isScrolledAway(selected.element, end));
    if (!end) return;
    const { offsetWidth: width, offsetHeight: height } = element;
    const fitsBelow = end.bottom + 2 * GAP + height < innerHeight;
    element.style.left = `${Math.max(GAP, Math.min(end.right - width / 2, innerWidth - width - GAP))}px`;
    element.style.top = `${fitsBelow ? end.bottom + GAP : end.top - GAP - height}px`;
  }, [selected]);
  return (
    <div
      ref={bar}
      popover="manual"
      className="fixed inset-auto m-0 h-7 divide-x divide-page/25 overflow-hidden rounded-md bg-ink font-sans text-xs font-medium whitespace-nowrap text-page shadow-lg select-none open:flex"
    >
      {OFFERS.map(({ key, label, Icon }) => (
        <button
          key={key}
          aria-keyshortcuts={key}
          className="flex items-center gap-1.5 px-2 hover:bg-page/15"
          // A press would otherwise clear the selection before the click.
          onMouseDown={(event) => event.preventDefault()}
          onClick={actions[key]}
        >
          <Icon aria-hidden className="size-3.5" />
          {label}
          <kbd aria-hidden className="rounded-sm border border-page/40 px-1 font-sans">
            {key}
          </kbd>
        </button>
      ))}
    </div>
  );
}

/** Offers to trace whatever text the reader selects, or to write a note on it, with buttons beside it and with keys. */
export default function TraceSelection() {
  const { portalRoot, view } = useHost();
  const trace = useTrace();
  const write = useWriteNote();
  const selected = useSelectedText();
  const { snapshot } = useRun();
  useWordCursor();

  /** The selected text and the key of its span. It is then no longer selected. */
  function take() {
    const { text, element } = selectedText(portalRoot) ?? {};
    if (!text || !element) return undefined;
    selectionOf(portalRoot)?.removeAllRanges();
    return { text, span: spanOfText(element) ?? ((element.closest('aside') && view.get().get('span')) || undefined) };
  }

  const actions: Actions = {
    o() {
      const taken = take();
      if (taken) return trace(taken.text, taken.span);
      view.set({ tab: 'origin' });
      requestAnimationFrame(() => {
        const field = portalRoot.querySelector<HTMLInputElement>('[name=origin]');
        field?.focus();
        field?.select();
      });
    },
    m() {
      const { text, span } = take() ?? { span: view.get().get('span') };
      const row = span ? rowNamed(snapshot, span) : -1;
      write({ quote: text, span: row < 0 ? undefined : keyAt(snapshot, row) });
    },
  };
  useShortcuts(actions);

  // Shortcuts are off in a dialog, but for these.
  const dialog = selected?.element.closest('dialog');
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const offer = OFFERS.find(({ key }) => key === event.key);
      if (!offer || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions[offer.key]();
    };
    dialog?.addEventListener('keydown', listener);
    return () => dialog?.removeEventListener('keydown', listener);
  });

  // All that lies outside a modal dialog is inert.
  return selected && createPortal(<Offer selected={selected} actions={actions} />, dialog ?? portalRoot);
}
