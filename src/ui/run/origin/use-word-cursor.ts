import { useEffect, useState } from 'react';
import { bringIntoView } from '../../kit/marks';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useHost } from '../../state/hooks';
import { selectionOf } from './text-selection';

interface Word {
  node: Text;
  from: number;
  to: number;
}

/** A character of a script without spaces, or a word with the punctuation inside it. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+(?:[^\s\p{L}\p{N}"][\p{L}\p{N}]+)*/gu;
const MOVES: Record<string, [step: 1 | -1, isByLine: boolean]> = {
  ArrowRight: [1, false],
  ArrowLeft: [-1, false],
  ArrowDown: [1, true],
  ArrowUp: [-1, true],
};

const isSelectable = ({ parentElement: element }: Text) =>
  element !== null &&
  element.checkVisibility() &&
  getComputedStyle(element).userSelect !== 'none' &&
  !element.closest('.sr-only, svg, option');

/** The words of the viewer from `start` on, forwards or backwards. */
function* wordsFrom(viewer: HTMLElement, start: Node, step: 1 | -1): Generator<Word> {
  const walker = document.createTreeWalker(viewer, NodeFilter.SHOW_TEXT);
  walker.currentNode = start;
  for (let node: Node | null = start; node; node = step > 0 ? walker.nextNode() : walker.previousNode()) {
    if (!(node instanceof Text) || !isSelectable(node)) continue;
    const text = node;
    const words = Array.from(text.data.matchAll(WORD), ({ 0: word, index }) => ({
      node: text,
      from: index,
      to: index + word.length,
    }));
    yield* step > 0 ? words : words.reverse();
  }
}

function rangeOf(...ends: [Word, Word]): Range {
  const isBackwards =
    ends[0].node === ends[1].node
      ? ends[1].from < ends[0].from
      : ends[0].node.compareDocumentPosition(ends[1].node) & Node.DOCUMENT_POSITION_PRECEDING;
  const [first, last] = isBackwards ? ends.toReversed() : ends;
  const range = new Range();
  range.setStart(first!.node, Math.min(first!.from, first!.node.length));
  range.setEnd(last!.node, Math.min(last!.to, last!.node.length));
  return range;
}

function moved(viewer: HTMLElement, word: Word, step: 1 | -1, isByLine: boolean): Word {
  const { top, height } = rangeOf(word, word).getBoundingClientRect();
  for (const next of wordsFrom(viewer, word.node, step)) {
    if (next.node === word.node && (next.from - word.from) * step <= 0) continue;
    if (!isByLine || Math.abs(rangeOf(next, next).getBoundingClientRect().top - top) > height / 2) return next;
  }
  return word;
}

/** Where the reader is: the current row of a list, else what has the focus, else the answer. */
function startIn(viewer: HTMLElement): Element {
  const focused = (viewer.getRootNode() as Document | ShadowRoot).activeElement;
  const place =
    focused !== viewer && viewer.contains(focused) ? focused : viewer.querySelector('[aria-label=Answer] [data-text-span]');
  const row = place?.querySelector('[aria-selected=true], [aria-current=true]');
  const panel = place?.role === 'tab' ? viewer.querySelector(`[id="${place.getAttribute('aria-controls')}"]`) : undefined;
  return row ?? panel ?? place ?? viewer;
}

/** Browsers let a keyboard select text only in fields. After `v`, the arrows move a selection over any words, and Shift extends it. */
export function useWordCursor(): void {
  const { portalRoot: viewer } = useHost();
  const [first, setFirst] = useState<Word>();
  useShortcuts({ v: () => setFirst(wordsFrom(viewer, startIn(viewer), 1).next().value as Word | undefined) });

  useEffect(() => {
    if (!first) return undefined;
    let [anchor, head] = [first, first];
    function show() {
      const { startContainer, startOffset, endContainer, endOffset } = rangeOf(anchor, head);
      selectionOf(viewer)?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
      bringIntoView(head.node.parentElement!, rangeOf(head, head));
    }
    function onKey(event: KeyboardEvent) {
      const move = Object.hasOwn(MOVES, event.key) && head.node.isConnected ? MOVES[event.key] : undefined;
      if (move || event.key === 'Escape') {
        event.preventDefault();
        event.stopPropagation();
      }
      if (event.key === 'Escape') selectionOf(viewer)?.removeAllRanges();
      if (!move) return event.key === 'Shift' || setFirst(undefined);
      head = moved(viewer, head, ...move);
      if (!event.shiftKey) anchor = head;
      return show();
    }
    const abort = new AbortController();
    const options = { capture: true, signal: abort.signal };
    viewer.getRootNode().addEventListener('keydown', (event) => onKey(event as KeyboardEvent), options);
    viewer.addEventListener('pointerdown', () => setFirst(undefined), options);
    show();
    return () => abort.abort();
  }, [viewer, first]);
}
