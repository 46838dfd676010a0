import { matchAt } from '../../../json/text';

/** Text that the reader has selected in the viewer. */
export interface SelectedText {
  text: string;
  range: Range;
  /** The element in which it begins. */
  element: Element;
}

/** Chromium's shadow roots have a selection of their own, and the document's names only their host. */
type Root = Node & { getSelection?(): Selection | null };

export const selectionOf = (node: Node): Selection | null => (node.getRootNode() as Root).getSelection?.() ?? getSelection();

function rangeOf(selection: Selection, root: Root): Range | undefined {
  if (!(root instanceof ShadowRoot && selection === getSelection() && 'getComposedRanges' in selection))
    return selection.rangeCount > 0 ? selection.getRangeAt(0) : undefined;
  const [ends] = selection.getComposedRanges({ shadowRoots: [root] });
  const range = ends && new Range();
  range?.setStart(ends!.startContainer, ends!.startOffset);
  range?.setEnd(ends!.endContainer, ends!.endOffset);
  return range;
}

/** A digit, a separator inside a number, or a letter that has a case. Scripts without cases often put no spaces between words. */
const IN_WORD = String.raw`(?:[\p{LC}\p{N}]|(?<=\d)[.,](?=\d))`;
const WORD_AT = new RegExp(`(?<=(${IN_WORD}{1,40}))(${IN_WORD}{1,40})`, 'uy');

/** Only whole words are traced, and a drag seldom ends exactly at one. A word that a preview has cut short is left out. */
function wholeWords(text: string, { startContainer, startOffset, endContainer, endOffset }: Range): string {
  const halves = (node: Node, offset: number) => (node instanceof Text ? matchAt(WORD_AT, node.data, offset) : null);
  const whole = (halves(startContainer, startOffset)?.[1] ?? '') + text + (halves(endContainer, endOffset)?.[2] ?? '');
  return whole.trim().replace(/\s\S{0,40}…$/, '');
}

/** `undefined` when nothing is selected, or when the selection begins outside `viewer` or in one of its fields. */
export function selectedText(viewer: HTMLElement): SelectedText | undefined {
  const selection = selectionOf(viewer);
  const range = selection && rangeOf(selection, viewer.getRootNode());
  if (!range || range.collapsed || !viewer.contains(range.startContainer)) return undefined;
  const { startContainer: node } = range;
  const text = wholeWords(selection.toString(), range);
  return text ? { text, range, element: node instanceof Element ? node : node.parentElement! } : undefined;
}

/** The key of the span whose text `element` shows, where the page says. */
export function spanOfText(element: Element): string | undefined {
  const holder = element.closest<HTMLElement>('[data-text-span], [data-span-id]');
  return holder?.dataset.textSpan || holder?.dataset.spanId;
}

/** A drag that selects text inside a control ends in a click on it, which the reader did not mean. A key's click has no `detail`. */
export const endsSelection = ({ currentTarget, detail }: { currentTarget: HTMLElement; detail: number }): boolean =>
  detail > 0 && selectedText(currentTarget.parentElement!) !== undefined;
