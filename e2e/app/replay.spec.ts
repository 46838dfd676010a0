import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startModel } from '../../src/testing/model-server.mjs';
import { idOf, sha256 } from '../../src/testing/otlp-builder.mjs';
import { CORRECT_PRICE, deskJudge, deskModel, priceDesk } from '../../src/testing/price-desk.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test as base } from '../fixtures';

const KEY = 'the-key-of-this-test';

const test = base.extend({
  /** A served trace, and a model that the config file names. */
  async desk({ page }, provide) {
    const folder = scratchFolder();
    const model = await startModel(deskModel, { key: KEY });
    const [trace, config] = [join(folder, 'quote.json'), join(folder, 'config.json')];
    writeFileSync(trace, priceDesk());
    writeFileSync(config, JSON.stringify({ model: { url: model.url, name: 'judge-1', keyEnv: 'DESK_KEY' } }));
    const server = await startServer([trace, '--config', config], { DESK_KEY: KEY });
    await provide({ model, trace, open: (span) => page.goto(`${server.address}&span=${idOf(span)}`) });
    await server.stop();
    model.stop();
    rmSync(folder, { recursive: true });
  },
  dialog: ({ page }, provide) => provide(page.getByRole('dialog')),
  press: ({ page }, provide) => provide((name) => page.getByRole('button', { name, exact: true }).click()),
});

const rateLimit = (_, response) => void response.writeHead(429, { 'retry-after': '30' }).end();

test('a replay is a regression check until it is edited, and is saved with a way back', async ({
  page,
  ui,
  desk,
  dialog,
  press,
}) => {
  const { model } = desk;
  await desk.open('write');
  await press('Replay…');
  await expect(dialog.getByRole('status')).toHaveText(new RegExp(`about \\d+ tokens, to ${model.url}`));
  expect(model.requests).toEqual([]);

  await press('Replay');
  const first = dialog.getByRole('region', { name: 'Result 1' });
  await expect(first).toContainText(/regression check.*same output/);
  await expect(first.getByTitle(sha256('Ten of part A-7 come to 120 USD.'))).toHaveCount(2);
  expect(model.requests[0].body).toEqual({
    model: 'gpt-4.1-mini',
    temperature: 0.2,
    max_tokens: 200,
    messages: [
      { role: 'system', content: 'You write quotes.' },
      { role: 'user', content: expect.stringMatching(/^Buyer: Part A-7 costs 12.00 USD[^]*Quote ten\.$/) },
    ],
  });

  model.answer = (_, response) => void response.end('<html>');
  await dialog.getByLabel('Message 2, user').fill('It costs 3.00 USD.');
  await press('Replay');
  await expect(dialog.getByRole('alert')).toContainText('not a chat completion');
  await expect(first).toContainText('same output');

  model.answer = deskModel;
  await press('Replay');
  const second = dialog.getByRole('region', { name: 'Result 2' });
  await expect(second).toContainText(/experiment.*output differs.*The prompt is edited/);
  await expect(second.locator('del, ins')).toHaveText(['120', '30']);

  await second.getByRole('link', { name: 'Open the saved run' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Experiment: replay of writer’s model call');
  await page.reload();
  await page.getByRole('link', { name: 'Open the original' }).click();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('write'));
  await expect(ui.rows).toHaveCount(9);
});

test('a substitution changes the final answer through two calls, and survives a rate limit', async ({ desk, dialog, press }) => {
  const { model } = desk;
  model.answer = (body, response) => (body.tools ? deskModel(body) : rateLimit(body, response));
  await desk.open('look-up');
  await press('Substitute…');
  await expect(dialog.getByRole('listitem')).toHaveText([/buyer/, /writer/]);
  await dialog.getByLabel('Corrected output').fill(CORRECT_PRICE);
  await expect(dialog.getByRole('status')).toContainText('Sends 2 prompts');
  expect(model.requests).toEqual([]);

  await press('Run them again');
  await expect(dialog.getByRole('alert')).toContainText(/limiting requests.*Try again in 30 s/);
  await expect(dialog.getByRole('region', { name: 'New output' })).toContainText('costs 21.00 USD');
  model.answer = deskModel;
  await press('Continue');
  await expect(dialog.getByRole('region', { name: 'Final answer' }).locator('del, ins')).toHaveText(['120', '210']);
  await expect(dialog.getByRole('link', { name: 'Open the saved run' })).toBeVisible();
  const asked = expect.stringContaining('Buyer: Part A-7 costs 21.00 USD');
  expect(model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual([CORRECT_PRICE, asked, asked]);

  model.answer = () => ({ calls: [{ name: 'order', arguments: '{}' }] });
  await press('Run them again');
  await expect(dialog.getByRole('alert')).toContainText('buyer asked for order({}), a call that the record lacks');

  model.answer = () => {};
  await press('Run them again');
  await press('Stop');
  await expect(dialog.getByRole('alert').first()).toContainText('You stopped it.');
});

async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  const lines = readFileSync(await download.path(), 'utf8')
    .trimEnd()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

test('the judge’s verdicts join the panels, and flagged turns download as eval cases', async ({
  page,
  ui,
  desk,
  dialog,
  press,
}) => {
  const { model } = desk;
  const isScore = ({ messages }) => messages[0].content.includes('Score one agent');
  model.answer = (body, response) => (isScore(body) ? rateLimit(body, response) : deskJudge(body));
  await desk.open('writer');
  await press('Judge with a model…');
  await expect(dialog.getByRole('status')).toContainText('Sends 8 requests for judge-1');
  expect(model.requests).toEqual([]);
  await press('Judge this run');
  await expect(dialog.getByRole('alert')).toContainText('limiting requests');
  await expect(dialog.getByRole('article')).toHaveCount(2);
  await expect(dialog).toContainText('Discarded: 1 verdict');

  model.answer = deskJudge;
  await press('Judge the rest');
  await expect(dialog.getByRole('group', { name: 'Scores' }).getByRole('button')).toHaveCount(3);
  expect(model.requests.map(({ body }) => body.model)).toEqual(Array(8 + 3).fill('judge-1'));
  await press('Close');
  await expect(page.locator('[data-detection=ignored-conflict]')).toContainText('model-judged');
  await expect(page.getByRole('region', { name: 'Run', exact: true })).toContainText('2 model-judged detections');
  await expect(ui.rows.filter({ hasText: 'judged: ' })).toHaveCount(2);
  await expect(page.locator('[data-detection=task-derailment]')).toHaveCount(0);
  await expect(ui.side.getByRole('article', { name: 'Score' })).toContainText('2 of 5');
  // The results are kept.
  await page.reload();
  await expect(ui.rows.filter({ hasText: 'judged: ' })).toHaveCount(2);
  await expect(ui.side.getByRole('article', { name: 'Score' })).toContainText('2 of 5');

  await press('Eval case…');
  await dialog.getByLabel('Corrected output').fill('A-7 is out of stock.');
  await dialog.getByLabel('Note').fill(`Checked with sk-proj-${'aB3x'.repeat(12)}`);
  const [one] = await downloaded(page, () => press('Download'));
  expect(one).toMatchObject({
    agent: 'writer',
    model: 'gpt-4.1-mini',
    parameters: { temperature: 0.2 },
    input: [{ content: 'You write quotes.' }, { role: 'user' }],
    output: 'Ten of part A-7 come to 120 USD.',
    correctedOutput: 'A-7 is out of stock.',
    note: 'Checked with [REDACTED]',
  });
  await press('Close');
  const flagged = await downloaded(page, () => press('Export flagged turns as eval cases'));
  expect(flagged.map(({ agent }) => agent).sort()).toEqual(['buyer', 'stock', 'writer']);
  expect(flagged).toContainEqual(one);

  await ui.side.getByRole('tab', { name: 'Conflicts' }).click();
  await expect(ui.side.getByRole('article', { name: 'Disagreement passed over' })).toContainText('out of stock until March');

  await press('See the judge’s scores…');
  await press('Forget these results');
  await expect(dialog.getByRole('status')).toContainText('Sends 8 requests for judge-1');
  await expect(ui.rows.filter({ hasText: 'judged: ' })).toHaveCount(0);
  await page.goto(one.link);
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('writer'));
});

test('the controls say how to set an endpoint, and why a call cannot be replayed', async ({ ui, openTrace, dialog, press }) => {
  await openTrace(priceDesk({ redacted: ['gen_ai.input.messages'] }), `&span=${idOf('report')}`);
  for (const control of ['Replay…', 'Substitute…', 'Judge…']) {
    await press(control);
    await expect(dialog).toContainText(
      control === 'Substitute…' ? 'Its input was redacted' : /No model endpoint is configured.*--model-url/,
    );
    await press('Close');
  }
  await ui.row(idOf('write')).click();
  await expect(ui.side).toContainText('You write quotes.');
  await press('Replay…');
  await expect(dialog.getByRole('alert')).toContainText('Its input was redacted');
});

test('inspect asks the model only with --judge, and keeps what was finished', async ({ desk: { model, trace } }) => {
  const flags = ['--model-url', model.url, '--model', 'judge-1', '--model-key-env', 'DESK_KEY'];
  const inspect = (...more) => hopscope(['inspect', trace, ...flags, ...more], { env: { DESK_KEY: KEY } });
  expect([(await inspect()).code, model.requests]).toEqual([0, []]);
  expect(await hopscope(['inspect', trace, '--judge'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--model-url'),
  });

  model.answer = deskJudge;
  const whole = await inspect('--judge', '--fail-on', 'ignored-conflict');
  expect(whole).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Sending 8 requests, about .* to judge-1 at http/) });
  expect(whole.stdout).toMatch(/ignored-conflict: .*\(model-judged\)[^]*2 of 5 {2}writer/);

  model.answer = (body) => (body.messages[1].content.includes('"workers"') ? 'Sure!' : deskJudge(body));
  const partial = await inspect('--judge', '--json');
  const [{ judge, detections }] = JSON.parse(partial.stdout).runs;
  expect([partial.code, judge.answered, judge.discarded, judge.scores.length]).toEqual([2, 7, 1, 3]);
  expect(detections).toContainEqual(expect.objectContaining({ type: 'reasoning-action-mismatch', evidence: 'judged' }));
});
