import { expect } from '@playwright/test';

/** The boxes of the first and the last character of `text` in an element. */
function endsOf(element, text) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  function boxAt(offset) {
    const node = nodes.find(({ length }) => offset < length || void (offset -= length));
    node.parentElement.scrollIntoView({ block: 'nearest' });
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    return range.getBoundingClientRect().toJSON();
  }
  const at = element.textContent.indexOf(text);
  return [boxAt(at), boxAt(at + text.length - 1)];
}

/** Selects a text as a reader does, by dragging the mouse over it. */
export async function dragOver(holder, text) {
  await expect(holder).toContainText(text);
  await expect(holder.page().locator('[aria-busy=true]')).toHaveCount(0);
  const [first, last] = await holder.evaluate(endsOf, text);
  const { mouse } = holder.page();
  await mouse.move(first.left + 1, first.top + first.height / 2);
  await mouse.down();
  await mouse.move(last.right - 1, last.top + last.height / 2, { steps: 4 });
  await mouse.up();
}
