import { appendFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asLines, claude, CLAUDE_CHILD, CLAUDE_MAIN, reply } from '../../src/testing/agent-logs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test } from '../fixtures';

let [folder, main, child] = ['', '', ''];

test.beforeEach(() => {
  folder = scratchFolder();
  [main, child] = [join(folder, 'session.jsonl'), join(folder, 'session/subagents/agent-a1.jsonl')];
  writeFileSync(main, asLines(CLAUDE_MAIN));
});
test.afterEach(() => rmSync(folder, { recursive: true }));

function writeChild() {
  mkdirSync(join(child, '..'), { recursive: true });
  writeFileSync(child, asLines(CLAUDE_CHILD));
}

async function expectWhole(page, ui) {
  await expect(ui.grid).toHaveAttribute('data-span-count', '9');
  await expect(ui.edge('main', 'Explore')).toHaveAttribute('data-count', '1');
  await expect(ui.answer).toContainText('The port is 48213.');
  await expect(page.getByRole('region', { name: 'Notices' })).toHaveCount(0);
}

for (const named of ['file', 'folder']) {
  test(`a named ${named} is followed through a half-written line and a new sub-agent’s file`, async ({ page, ui }) => {
    const text = asLines(CLAUDE_MAIN);
    const cut = asLines(CLAUDE_MAIN.slice(0, 3)).length + 40;
    writeFileSync(main, text.slice(0, cut));
    const server = await startServer([named === 'file' ? main : folder]);
    await page.goto(server.address);
    await expect(ui.grid).toHaveAttribute('data-span-count', '5');
    writeChild();
    await expect(ui.grid).toHaveAttribute('data-span-count', '8');
    appendFileSync(main, text.slice(cut));
    await expectWhole(page, ui);
    await server.stop();
  });
}

for (const dropped of ['a folder', 'several files']) {
  test(`a session opens from a drop of ${dropped}`, async ({ page, ui }) => {
    writeChild();
    await page.goto('/');
    await page.getByLabel('Trace files').waitFor({ state: 'attached' });
    // Only the browser itself can make a drop that holds a folder.
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: dropped === 'a folder' ? [folder] : [child, main], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await browser.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
    await expectWhole(page, ui);
  });
}

test('the answer says which request it replies to, and estimated times are marked', async ({ openTrace, ui }) => {
  const exchange = (second, asked, text) => [
    [second, 'user', { content: asked }],
    [second + 2, 'assistant', reply(text, { type: 'text', text })],
  ];
  await openTrace(asLines(claude(undefined, [...exchange(0, 'Fix the build', 'Fixed.'), ...exchange(9, 'Commit it', 'Done.')])));
  await expect(ui.answer).toContainText('To the last request: Commit it');
  await ui.rows.filter({ hasText: '~2.0 s' }).first().click();
  await expect(ui.side).toContainText('2.0 s (estimated)');
});

test('a named session brings its own sub-agents, and nothing beside it or behind a link', async () => {
  const runs = async () => JSON.parse((await hopscope(['inspect', main, '--json'])).stdout).runs;
  mkdirSync(join(folder, 'elsewhere/subagents'), { recursive: true });
  writeFileSync(join(folder, 'elsewhere/subagents/agent-a1.jsonl'), asLines(CLAUDE_CHILD));
  symlinkSync(join(folder, 'elsewhere'), join(folder, 'session'));
  expect(await runs()).toMatchObject([{ usage: { inputTokens: 200 } }]);
  rmSync(join(folder, 'session'));
  writeChild();
  expect(await runs()).toMatchObject([{ usage: { inputTokens: 400 }, notices: [] }]);
});
