import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marking, addingNote } from '../../src/notes/changes';
import { agent, chat, idOf, otlp, span, tool, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { scratchFolder, startServer } from '../command';
import { expect, test as base } from '../fixtures';

const ASKED = 'Refund order A-10442';

function refund(name, at, { result, error, answer, user, tokens = 100 }) {
  const steps = [
    tool('pay', name === 'denied' ? 'check_policy' : 'issue_refund', [at + 1, at + 2], { args: '{}', result, error }),
    chat('say', [at + 3, at + 4], { input: ASKED, output: answer, tokens: [tokens, 20] }),
  ];
  return otlp(agent('desk', 'desk', [at, at + 9], steps, { 'user.id': user }), name);
}

const REFUNDS = [
  refund('paid', 0, { result: 'ledger entry ZX-501', answer: 'Your refund is on its way.', user: 'ada' }),
  refund('broken', 10, { error: 'gateway timed out', answer: 'All done, thank you.', user: 'bo', tokens: 9000 }),
  refund('denied', 20, { result: 'too late for ZX-501', answer: 'Sorry, it is too late.', user: 'ada', tokens: 500 }),
];
const turn = (name, at) => otlp(agent(name, name, [at, at + 1], [], { 'gen_ai.conversation.id': 'chat-7' }), name);
const many = (count) => Array.from({ length: count }, (_, at) => otlp(agent('a', `clerk ${at}`, [at, at + 1]), `run ${at}`));

const test = base.extend({
  /** Starts a server that has these traces in a folder or in its store, and opens their list, oldest first. */
  async openList({ page }, provide) {
    const folder = scratchFolder();
    let server;
    await provide(async (source, traces, query = '') => {
      if (source === 'folder') writeFileSync(join(folder, 'runs.jsonl'), traces.join('\n'));
      server = await startServer(source === 'folder' ? [folder] : []);
      if (source === 'store') {
        const data = { resourceSpans: traces.flatMap((trace) => JSON.parse(trace).resourceSpans) };
        await page.request.post(`${server.origin}/v1/traces`, { data, failOnStatusCode: true });
      }
      await page.goto(`${source === 'store' ? `${server.origin}/?source=local&sort=start` : server.address}${query}`);
      return server;
    });
    await server?.stop();
    rmSync(folder, { recursive: true });
  },
  rows: ({ page }, provide) => provide(page.locator('[data-run]')),
});

const expectRuns = (rows, ...names) =>
  expect.poll(() => rows.evaluateAll((all) => all.map(({ dataset }) => dataset.run))).toEqual(names.map(traceIdOf));

for (const source of ['folder', 'store']) {
  test.describe(`the list of a ${source}`, () => {
    test('tells three outcomes apart, also on a phone, and compares two of them', async ({ page, openList, rows }) => {
      await openList(source, REFUNDS);
      await expect(rows).toHaveText([/on its way.*completed.*120.*\$0/, /All done.*Tool error.*9k/, /too late.*completed/]);
      await page.setViewportSize({ width: 380, height: 800 });
      for (const text of [/Tool error/, /^20\d\d-\d\d-\d\d /, /9k tokens/])
        await expect(rows.nth(1).getByText(text)).toBeInViewport({ ratio: 1 });

      await page.keyboard.press('j');
      await page.keyboard.press('x');
      await rows.last().getByRole('checkbox').check();
      await page.getByRole('link', { name: 'Compare' }).click();
      await expect(page.getByRole('main')).toContainText('check_policy');
      await page.goBack();
      await expect(page.getByRole('checkbox', { checked: true })).toHaveCount(2);
    });

    test('is filtered and sorted, and its address keeps that', async ({ page, openList, rows }) => {
      await openList(source, REFUNDS);
      await page.getByLabel('Detection').selectOption('Tool error');
      await expectRuns(rows, 'broken');
      await page.getByLabel('Detection').selectOption('Any or no detection');
      await page.getByRole('button', { name: 'Cost' }).click();
      await expectRuns(rows, 'broken', 'denied', 'paid');

      await page.getByRole('button', { name: 'More filters' }).click();
      await page.getByLabel('Attribute', { exact: true }).fill('user.id');
      await page.getByLabel('Its value').fill('ada');
      await page.keyboard.press('Enter');
      await expectRuns(rows, 'denied', 'paid');
      await page.getByLabel('Tool', { exact: true }).selectOption('issue_refund');
      await page.reload();
      await expectRuns(rows, 'paid');
      await page.getByRole('button', { name: 'Remove the filter user.id = ada' }).click();
      await expectRuns(rows, 'broken', 'paid');

      await page.getByLabel('Status').selectOption('Stopped');
      await page.getByRole('button', { name: 'Clear the filters' }).click();
      await expect(rows).toHaveCount(3);
    });

    test('shows a match, opens it, and steps through the runs that have one', async ({ page, ui, openList, rows }) => {
      await openList(source, REFUNDS);
      await page.getByLabel('Filter runs').fill('zx-501');
      await expect(rows.locator('mark')).toHaveText(['ZX-501', 'ZX-501']);
      await rows.first().click();
      await expect(ui.selected).toHaveAttribute('data-span-id', idOf('pay'));
      await expect(ui.side.locator('mark').first()).toHaveText('ZX-501');

      await expect(page.getByRole('button', { name: 'Previous run' })).toBeDisabled();
      await page.keyboard.press('J');
      await expect(ui.answer).toContainText('too late');
      await page.reload();
      await expect(page.getByRole('button', { name: 'Next run' })).toBeDisabled();
      await page.getByRole('link', { name: 'Previous run' }).click();
      await expect(ui.answer).toContainText('on its way');
    });

    test('is searched from an origin', async ({ page, ui, openList, rows }) => {
      await openList(source, REFUNDS);
      await rows.first().click();
      await page.goto(`${page.url()}&origin=ZX-501`);
      await ui.origin.getByRole('link', { name: 'Find in other runs' }).click();
      await expect(rows.locator('mark')).toHaveText(['ZX-501', 'ZX-501']);
    });

    test('shows verdicts and notes, and finds runs by them', async ({ page, openList, rows }) => {
      const { origin } = await openList(source, REFUNDS);
      await expect(rows).toHaveCount(3);
      const traceId = traceIdOf('denied');
      for (const data of [marking(traceId, 'wrong'), addingNote({ traceId, text: 'The policy is outdated' })])
        await page.request.post(`${origin}/api/notes`, { data, failOnStatusCode: true });
      await expect(rows.last()).toContainText(/marked wrong.*1 note/);
      await page.getByLabel('Verdict').selectOption('Not marked');
      await expectRuns(rows, 'paid', 'broken');
      await page.getByLabel('Verdict').selectOption('Any verdict');
      await page.getByLabel('Filter runs').fill('outdated');
      await expect(rows).toHaveText([/In a note · The policy is outdated/]);
    });

    test('leads on from a run that a verdict takes out of it', async ({ page, ui, openList, rows }) => {
      await openList(source, REFUNDS, '&verdict=none');
      await expect(rows).toHaveCount(3);
      await rows.first().click();
      await expect(page.getByRole('link', { name: 'Next run' })).toBeVisible();
      await page.getByRole('button', { name: 'Wrong' }).click();
      await expect(page.getByRole('button', { name: 'Wrong' })).toHaveAttribute('aria-pressed', 'true');
      await page.getByRole('link', { name: 'Next run' }).click();
      await expect(ui.answer).toContainText('All done');
      await page.getByRole('link', { name: source === 'store' ? 'Runs' : '3 runs', exact: true }).click();
      await expectRuns(rows, 'broken', 'denied');
    });

    test('groups a conversation’s turns, and folds plain traces away', async ({ page, openList, rows }) => {
      await openList(source, [
        turn('first', 5),
        REFUNDS[1],
        turn('second', 30),
        otlp(span('get', 'GET /health', [40, 41]), 'plain'),
      ]);
      await expectRuns(rows, 'first', 'second', 'broken');
      await page.getByRole('button', { name: 'Show 1 trace in which no agent, model or tool ran' }).click();
      await expectRuns(rows, 'first', 'second', 'broken', 'plain');
      await page.getByRole('button', { name: 'List only this one' }).click();
      await expectRuns(rows, 'first', 'second');
    });

    test('shows plain traces when it has no others', async ({ openList, rows }) => {
      await openList(
        source,
        ['one', 'two'].map((name, at) => otlp(span('get', name, [at, 9]), name)),
      );
      await expectRuns(rows, 'one', 'two');
    });

    test('keeps its pages, its place and the focus for Back', async ({ page, ui, openList, rows }) => {
      await openList(source, many(230));
      const late = rows.filter({ hasText: 'clerk 220' });
      await expect(rows.first()).toContainText('No answer');
      for (let count; (count = await rows.count()) < 230; await expect.poll(() => rows.count()).toBeGreaterThan(count))
        await page.getByRole('button', { name: 'Load more' }).click();
      await expect(page.getByText('Still reading')).toBeHidden();
      await late.hover();
      const { y } = await late.boundingBox();
      await late.click();
      await expect(page.getByRole('group', { name: 'Place in the list' })).toContainText('221 of 230');
      await expect(ui.grid).toBeVisible();
      await page.goBack();
      await expect(late.getByRole('link')).toBeFocused();
      await expect.poll(async () => (await late.boundingBox()).y).toBe(y);
    });

    test('says when its period is reversed', async ({ page, openList }) => {
      await openList(source, REFUNDS, '&since=custom&after=2027-02-01T00:00Z&before=2027-01-01T00:00Z');
      await expect(page.getByRole('alert')).toContainText('The period ends before it starts');
      await expect(page.getByText('No run matches')).toBeHidden();
    });
  });
}

test('a list and a growing run say when the server has gone', async ({ page, context, openList, rows }) => {
  const server = await openList('store', [otlp(agent('a', 'slow', [0, undefined]), 'slow')], '&status=running');
  const run = await context.newPage();
  await run.goto(`${server.origin}/?source=local&id=${traceIdOf('slow')}`);
  await expect(run.getByRole('region', { name: 'Run' })).toContainText('still arriving');
  await expect(rows).toHaveCount(1);
  await server.stop();
  await expect(run.getByRole('region', { name: 'Run' })).toContainText('Hopscope is not answering');
  await expect(page.getByRole('alert')).toBeInViewport();
  await expect(page.getByText('may be out of date')).toBeInViewport();
});
