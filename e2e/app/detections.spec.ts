import { readFileSync } from 'node:fs';
import { lead, worker, workflow } from '../../src/testing/faults';
import { agent, chat, idOf, otlp, tool } from '../../src/testing/otlp-builder.mjs';
import { hopscope } from '../command';
import { expect, test } from '../fixtures';

const task = 'Check the ledger for a duplicate charge.';
const LEDGER = 'The ledger shows two captures of 129.00, so a full refund is owed.';
const FAULTY = otlp(
  lead([
    chat('plan', [0, 900], { output: JSON.stringify({ task, currency: 'Swiss francs' }) }),
    worker('billing', 'billing', [1000, 3000], { input: task, output: LEDGER }, { 'handoff.payload': JSON.stringify({ task }) }),
    worker('policy', 'policy', [1100, 5000], {
      input: 'Find the rule.',
      output: 'Orders older than thirty days qualify for store credit only.',
      model: 'house-model',
    }),
    chat('merge', [6000, 9000], { input: `Findings: ${LEDGER}`, output: 'Refunded.' }),
  ]),
);
const BARE = otlp(workflow([agent('a', 'solo', [0, 10], [tool('t', 'search', [1, 9])])]));
const detectionsOn = (page) => page.getByRole('region', { name: 'Detections' });

test('one click leads to the step at fault, what its hand-off lost and what the merge ignored', async ({
  page,
  ui,
  openTrace,
}) => {
  await openTrace(FAULTY);
  const cards = detectionsOn(page).getByRole('button');
  await expect(cards).toContainText([
    /Dropped at hand-off.*first divergence.*Swiss francs.*120 tokens/,
    /Ignored result.*runner-up/,
  ]);
  await expect(ui.edge('lead', 'billing')).toHaveAttribute('aria-label', /dropped at hand-off/);
  await expect(ui.node('policy')).toHaveAttribute('aria-label', /ignored result/);

  await expect(detectionsOn(page)).not.toContainText('MAST');
  await cards.first().click();
  await expect(ui.side.getByText('MAST 2.4')).toBeHidden();
  await ui.side.getByText('Failure mode').click();
  await expect(ui.side.getByText('MAST 2.4')).toBeVisible();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('billing'));
  await expect(ui.selected).toContainText('first divergence');
  await ui.payload.getByRole('button', { name: /^Compare/ }).click();
  await expect(page.getByRole('region', { name: 'Sender produced' }).locator('del')).toHaveText('Swiss francs');
  await expect(page.getByRole('region', { name: 'Came back' })).toContainText(LEDGER);
  await page.getByRole('button', { name: 'Close' }).click();

  await ui.side.getByRole('tab', { name: 'Exclusions 1' }).click();
  await expect(ui.side).toContainText(/inferred.*Excluded.*policy.*not in the prompt.*Selected.*billing.*whole in the prompt/);
  await expect(ui.side.locator('mark')).toContainText('two captures');
});

test('the inspector starts with what the sender had been told, and marks the constraint that it left out', async ({
  page,
  openTrace,
}) => {
  await openTrace(readFileSync('e2e/recordings/smolagents-openinference-managed-dropped-constraint.json.gz'), '&handoff=1');
  const told = page.getByRole('dialog').getByRole('region').first();
  await expect(told).toHaveAccessibleName('Sender had been told');
  await expect(told).toContainText('Plan a team dinner in Ghent');
  await expect(told.locator('del')).toHaveText([/wheelchair access/]);
});

test('the tabs show the sequence, the critical path, costs that can be overridden, and the audit', async ({
  page,
  ui,
  openTrace,
}) => {
  await openTrace(FAULTY, '&path=1');
  await expect(ui.row(idOf('policy says')).locator('[data-critical]')).toHaveCount(1);
  await expect(ui.row(idOf('billing says')).locator('[data-critical]')).toHaveCount(0);
  await page.getByRole('button', { name: 'Next turn' }).click();
  await page.getByRole('button', { name: 'Play the turns' }).click();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('policy'), { timeout: 15_000 });

  await page.getByRole('tab', { name: 'Hand-offs' }).click();
  await expect(page.getByRole('list', { name: /^Hand-offs/ }).getByRole('listitem')).toContainText([
    /lead to billing.*duplicate charge/,
    /lead to policy/,
  ]);

  await page.getByRole('tab', { name: 'Agents' }).click();
  const policy = page.getByRole('table', { name: 'Agents' }).getByRole('row', { name: /^policy/ });
  await expect(policy).toContainText('unknown');
  const price = page.getByRole('form', { name: 'Price of house-model' });
  await price.getByLabel('Input', { exact: true }).fill('10000');
  await price.getByLabel('Output').fill('50000');
  await price.getByRole('button', { name: 'Apply' }).click();
  await expect(policy).toContainText('~$2.00');
  await page.getByLabel('Size agents by').selectOption('cost');
  await expect(ui.node('policy')).toContainText('$2.00');

  await page.getByRole('tab', { name: 'Audit' }).click();
  const reasons = page.getByRole('row', { name: /^Delegation reasons/ });
  await expect(reasons).toContainText('Why was this agent chosen');
  await expect(reasons.getByText('delegation.reason')).toBeHidden();
  await reasons.getByText('How to record it').click();
  await expect(reasons.getByText('delegation.reason')).toBeVisible();
});

test('a run with no graph has the panel too, and says where the rules cannot tell', async ({ page, openTrace }) => {
  await openTrace(BARE);
  await expect(detectionsOn(page)).toContainText(/No fault detected.*cannot tell.*tool arguments and results/);
});

test('--fail-on exits with 1 for a named type only, and refuses a misspelt one', async () => {
  const inspect = (types) => hopscope(['inspect', '-', '--fail-on', types], { input: FAULTY });
  const results = await Promise.all(['any', 'truncated,ignored-result', 'ping-pong', 'pingpong'].map(inspect));
  expect(results.map(({ code }) => code)).toEqual([1, 1, 0, 2]);
  expect(results[0].stdout).toMatch(/First divergence.*handoff-loss: lead wrote “currency”.*No price for house-model/s);
});

test('inspect gives MAST modes and attributes to set only when asked, and always says where the rules cannot tell', async () => {
  const inspect = async (input, ...options) => (await hopscope(['inspect', '-', ...options], { input })).stdout;
  expect(await inspect(FAULTY)).not.toMatch(/MAST|Not recorded|delegation\.reason/);
  expect(await inspect(FAULTY, '--verbose')).toMatch(/MAST 2\.4.*Not recorded.*delegation\.reason/s);
  expect(await inspect(BARE)).toMatch(
    /None\.\s+Checked for recorded errors.*\s+Some rules cannot tell.*tool arguments and results/,
  );
});
