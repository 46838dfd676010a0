import { readFileSync } from 'node:fs';
import { startModel } from '../../src/testing/model-server.mjs';
import { agent, chat, idOf, otlp, tool } from '../../src/testing/otlp-builder.mjs';
import { startServer } from '../command';
import { expect, test as base } from '../fixtures';
import { dragOver } from '../select-text';

const SAMPLE = 'langgraph-wrong-number.json';
const [REVIEW_CALL, FINANCIALS] = ['c5639546f9a60862', '6670a28526736578'];
const recording = (name) => `e2e/recordings/${name}.json.gz`;

const test = base.extend({
  openRecording: ({ openTrace }, provide) => provide((name, query) => openTrace(readFileSync(recording(name)), query)),
  /** Selects a text with the mouse, and presses the button that appears. */
  ask: ({ page }, provide) =>
    provide(async (holder, text) => {
      await dragOver(holder, text);
      await page.getByRole('button', { name: 'Where did this come from?' }).click();
    }),
  /** Serves a trace beside a model that echoes the last message of each prompt. */
  async withModel({ page }, provide) {
    const model = await startModel(({ messages }) => `Read: ${messages.at(-1).content}`);
    let server;
    await provide(async (file, query) => {
      server = await startServer([file, '--model-url', model.url]);
      await page.goto(server.address + query);
      return model;
    });
    await server?.stop();
    model.stop();
  },
});

const value = (holder, name) => holder.getByRole('button', { name, exact: true }).first();
const stepsOf = (ui) => ui.origin.getByRole('list', { name: 'Path', exact: true }).getByRole('listitem');
const goTo = (step) => step.getByTitle(/^Go to this step/).click();
const verdictOf = (ui) => ui.origin.getByRole('status');

test.describe('from opening a run to the step at fault in two actions', () => {
  for (const [name, path, fault] of [
    ['OpenInference', `public/samples/${SAMPLE}`, REVIEW_CALL],
    ['Langfuse', recording('langgraph-langfuse-branches-wrong-number'), 'ce81cf29206fd430'],
    ['LangSmith', recording('langgraph-langsmith-branches-wrong-number'), '416cbfa5c8a05ca9'],
  ]) {
    test(`a wrong number, recorded by ${name}`, async ({ ui, openTrace }) => {
      await openTrace(readFileSync(path));
      await value(ui.answer, '1.84M').click();
      await expect(verdictOf(ui)).toContainText(/1.84M was first written by finance_review.*nearest value there is 18.4M/);
      await expect(ui.node('finance_review')).toHaveAttribute('data-origin');
      await goTo(stepsOf(ui).first());
      await expect(ui.selected).toHaveAttribute('data-span-id', fault);
    });
  }

  test('an invented id that the answer does not show', async ({ ui, openRecording }) => {
    await openRecording('openai-agents-openinference-refund-invented-id');
    await ui.side.getByRole('button', { name: /^A-10424 by Refund Agent/ }).click();
    await expect(verdictOf(ui)).toContainText(/first written by Refund Agent.*A-10442, which came from the user/);
    await goTo(stepsOf(ui).first());
    await expect(ui.selected).toHaveAttribute('data-span-id', '68f34039dd745a4a');
  });

  test('a reference made up after a tool returned an error', async ({ ui, openRecording }) => {
    await openRecording('openai-agents-openinference-refund-error-string');
    await expect(ui.answer.locator('[data-tone=unsourced]')).toContainText(['RF-88213']);
    await value(ui.answer, 'RF-88213').click();
    await expect(verdictOf(ui)).toContainText('RF-88213 was first written by Refund Agent');
    await goTo(stepsOf(ui).first());
    await expect(ui.selected).toHaveAttribute('data-span-id', 'c7502bb811aa90e1');
    await expect(ui.side).toContainText('payment gateway timed out');
  });

  test('a claim that contradicts a tool', async ({ ui, openRecording, ask }) => {
    await openRecording('pydantic-ai-delegation-contradiction');
    await ask(ui.answer, 'all 40 desks are in stock');
    await expect(verdictOf(ui)).toContainText('was first written by sales');
    await goTo(stepsOf(ui).first());
    await expect(ui.selected).toHaveAttribute('data-span-id', '5655b4a08cba8965');
  });

  test('a constraint that a brief left out', async ({ page, ui, openRecording, ask }) => {
    await openRecording('smolagents-openinference-managed-dropped-constraint');
    await ask(page.getByRole('heading', { level: 1 }), 'wheelchair access');
    await expect(verdictOf(ui)).toContainText(/came from the user.*not passed on to venue_scout/);
    await expect(ui.edge('manager', 'venue_scout')).toHaveAttribute('data-flow', 'dropped');
    const drop = ui.origin.getByRole('group', { name: 'manager to venue_scout' });
    await drop.getByRole('button', { name: 'Go to the step that wrote the brief' }).click();
    await expect(ui.selected).toHaveAttribute('data-span-id', '4ada69d586eec1e4');

    await page.goBack();
    await drop.getByRole('button', { name: 'Inspect the hand-off' }).click();
    await expect(page.getByRole('dialog')).toContainText('Find a dinner venue');
  });

  test('a key of the state that a later turn failed to replace', async ({ ui, openRecording, ask }) => {
    await openRecording('langgraph-openinference-session-stale-state', '&run=dd07f8c98b3718e983b942569b4decb6');
    await ask(ui.row('d1fa6a60f6180ed3').locator('[data-preview]'), 'Lisbon');
    await goTo(ui.origin.getByRole('listitem').filter({ hasText: /left destination as it was.*Porto/ }));
    await expect(ui.row('aa04ea67d3b19b38')).toHaveAttribute('aria-selected', 'true');
  });

  test('state left over from an earlier turn', async ({ page, ui, openRecording, ask }) => {
    await openRecording('langgraph-openinference-session-stale-state', '&run=dd07f8c98b3718e983b942569b4decb6');
    await ask(ui.answer, 'Casa Alfama');
    await expect(verdictOf(ui)).toContainText('came from the tool search_hotels');
    await value(stepsOf(ui).first(), 'Lisbon').click();
    await expect(verdictOf(ui)).toContainText('Lisbon came from the user');
    await expect(stepsOf(ui).first()).toContainText(/earlier run.*Find me a flight to Lisbon/);
    await expect(stepsOf(ui).filter({ hasText: 'to the state' })).toContainText('router wrote it to the state, as destination');
    await expect(ui.node('hotel_agent')).toHaveAccessibleName(/from an earlier run/);

    await goTo(stepsOf(ui).first());
    await expect(page.getByRole('heading', { level: 1 })).toContainText('Find me a flight to Lisbon');
    await page.goBack();
    await expect(stepsOf(ui).first()).toContainText('earlier run');
  });
});

test('a link that names only a span opens the run that has it', async ({ ui, openRecording }) => {
  await openRecording('langgraph-openinference-session-stale-state', '&span=6b94e164aa1f11bb');
  await expect(ui.row('6b94e164aa1f11bb')).toHaveAttribute('aria-selected', 'true');
});

test('a call can be found and traced as its row shows it', async ({ page, ui, openSample }) => {
  const shown = encodeURIComponent('get_financials(company: "Halden Marine")');
  await openSample(SAMPLE, `&q=${shown}`);
  await expect(page.getByRole('status', { name: 'Search results' })).toContainText(/of 2|2 match/);
  await openSample(SAMPLE, `&origin=${shown}`);
  await expect(verdictOf(ui)).toContainText('was first written by finance_research');
});

test('any text is selected and traced by keyboard alone', async ({ page, ui, openSample }) => {
  await openSample(SAMPLE, `&panel=transcript&span=${REVIEW_CALL}`);
  await expect(ui.answer).toContainText('Recommendation: BUY');
  const selection = () => page.evaluate(() => String(getSelection()));
  await page.getByRole('heading', { level: 1 }).getByRole('button').focus();
  await expect(async () => {
    await page.keyboard.press('v');
    expect(await selection()).toBe('Should');
  }).toPass();
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'Shift+ArrowRight']) await page.keyboard.press(key);
  expect(await selection()).toBe('Halden Marine');
  await page.keyboard.press('o');
  await expect(verdictOf(ui)).toContainText('Halden Marine came from the user');
});

test('the sample opens on an origin, whose path is lit', async ({ page, ui }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'A wrong answer' }).click();
  await expect(ui.answer).toContainText('Recommendation: BUY');
  await expect(ui.topology.locator('[data-origin]')).toHaveAttribute('data-agent', 'finance_review');
  await expect(ui.topology.locator('[data-flow=carried]')).toHaveAccessibleName(/^finance_review to writer.*carried 1.84M/);
  await expect(ui.origin.getByRole('list', { name: 'Path of the nearest value' })).toContainText('get_financials');
  await ui.origin.getByRole('button', { name: 'Stop tracing' }).click();
  await expect(ui.topology.locator('[data-origin], [data-flow]')).toHaveCount(0);
  await expect(page.locator('mark[data-tone=origin]')).toHaveCount(0);
});

test('the address holds the trace, which stays put while the selection moves', async ({ page, ui, openSample }) => {
  await openSample(SAMPLE, `&origin=18.4M&span=${FINANCIALS.toUpperCase()}`);
  await expect(stepsOf(ui)).toHaveCount(1);
  await ui.row(REVIEW_CALL).click();
  await expect(ui.side.locator('mark[data-tone=origin]').first()).toHaveText('18.4M');
  await ui.side.getByRole('button', { name: 'Origin of 18.4M' }).click();
  await expect(stepsOf(ui)).toHaveCount(1);

  await value(ui.answer, '1.84M').click();
  await goTo(stepsOf(ui).first());
  await ui.side.getByRole('button', { name: 'Next step of the path' }).click();
  await expect(ui.side.getByRole('navigation')).toContainText('step 2 of 2');
  await page.reload();
  await expect(ui.side.getByRole('navigation')).toContainText(/Origin of 1.84M.*step 2 of 2/);
  for (let step = 0; step < 3; step++) await page.goBack();
  await expect(verdictOf(ui)).toContainText('18.4M came from the tool get_financials');

  await openSample(SAMPLE, '&origin=1.84M&span=no-such-span');
  await expect(verdictOf(ui)).toContainText('first written by finance_review');
});

test('a text is traced by keyboard alone', async ({ page, ui, openSample }) => {
  await openSample(SAMPLE);
  await ui.answer.getByRole('group').focus();
  await page.keyboard.press('Tab');
  await expect(value(ui.answer, '1.84M')).toBeFocused();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(verdictOf(ui)).toContainText('3 came from the user');
  await expect(ui.answer.locator('[role=button][tabindex="0"]')).toHaveCount(1);

  for (let press = 0; press < 'x EBITDA'.length + 1; press++) await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.press('o');
  await expect(verdictOf(ui)).toContainText('3x EBITDA came from the user');

  await page.keyboard.press('o');
  const field = ui.origin.getByRole('textbox', { name: 'Text to trace' });
  await expect(field).toBeFocused();
  await page.keyboard.type('HR-2291\n');
  await expect(verdictOf(ui)).toContainText('HR-2291 came from the tool search_dockets');
  await field.fill('HR-22');
  await field.press('Enter');
  await expect(verdictOf(ui)).toContainText('“HR-22” is not in this run');
  await ui.origin.getByRole('button', { name: 'Search for it instead' }).press('Enter');
  await expect(page.getByRole('searchbox')).toHaveValue('HR-22');
});

const TWO_SOURCES = otlp(
  agent(
    'desk',
    'desk',
    [0, 100],
    [
      agent('north', 'north', [10, 40], [tool('stock', 'stock', [11, 20], { args: { site: 'north' }, result: 'Left: 7741' })]),
      agent('south', 'south', [10, 40], [chat('guess', [11, 30], { input: [['user', 'Guess.']], output: 'I make it 7741.' })]),
      agent('blind', 'blind', [50, 90], [chat('blind-say', [51, 80], { output: 'Part 9034 it is.' })]),
    ],
  ),
);

test('a trace starts at the span whose text was selected', async ({ page, ui, openTrace, ask }) => {
  await openTrace(TWO_SOURCES, `&span=${idOf('stock')}`);
  await ask(ui.side, '7741');
  await expect(verdictOf(ui)).toContainText('came from the tool stock, called by north');
  await ask(ui.row(idOf('guess')), '7741');
  await expect(verdictOf(ui)).toContainText('was first written by south');
  await page.getByRole('tab', { name: 'Transcript' }).click();
  await ask(page.getByRole('region', { name: 'Transcript' }), 'Left: 7741');
  await expect(verdictOf(ui)).toContainText('Left: 7741 came from the tool stock');
});

test('a drag that ends inside a word or a number takes all of it', async ({ page, ui, openSample, ask }) => {
  await openSample(SAMPLE);
  await ask(page.getByRole('heading', { level: 1 }), 'alden Mari');
  await expect(verdictOf(ui)).toContainText('Halden Marine came from the user');
  await ask(ui.answer, '1.8');
  await expect(verdictOf(ui)).toContainText('1.84M was first written by finance_review');
});

test('an unknown source says why', async ({ ui, openTrace }) => {
  await openTrace(TWO_SOURCES, '&origin=9034');
  await expect(verdictOf(ui)).toContainText(/first appears at blind, but its source is unknown.*not recorded/);
});

test('text in a dialog is traced by the button or the key', async ({ page, ui, openSample, ask }) => {
  await openSample('refund-desk.json', '&handoff=1');
  const forwarded = page.getByRole('dialog').getByRole('region', { name: 'Forwarded' });
  await ask(forwarded, '88231');
  await expect(verdictOf(ui)).toContainText('88231');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.goBack();
  await dragOver(forwarded, 'duplicate charge');
  await page.keyboard.press('o');
  await expect(verdictOf(ui)).toContainText('duplicate charge');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('the answer is on screen without a graph and on a phone, whole, and a run without one says so', async ({
  page,
  ui,
  openTrace,
}) => {
  const text = `1. Totals\n${'2*3*4 is 24, see src/__init__.py\n'.repeat(200)}The end.`;
  await openTrace(otlp(agent('solo', 'solo', [0, 10], [chat('say', [1, 9], { input: [['user', 'Sum it.']], output: text })])));
  const shown = ui.answer.locator('[data-text-span]');
  await expect(shown).toBeVisible();
  expect(await shown.textContent()).toBe(text);
  await expect(shown.getByRole('button').first()).toHaveText('2');
  await expect(ui.rows.first()).toBeInViewport();
  await expect(page.getByRole('region', { name: 'Detections' })).toBeInViewport();

  await ui.answer.getByRole('button', { name: 'Enlarge the answer' }).click();
  await value(page.getByRole('dialog'), '4').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(verdictOf(ui)).toContainText('4 was first written by solo');
  await page.goBack();

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(ui.answer).toBeInViewport({ ratio: 1 });
  await value(ui.answer, '24').click();
  await expect(verdictOf(ui)).toBeInViewport();

  await openTrace(otlp(agent('solo', 'solo', [0, 10])));
  await expect(ui.answer).toContainText('The trace records no answer.');
});

test.describe('one click puts the right value in', () => {
  const substitute = (ui, name) => ui.origin.getByRole('button', { name: `Substitute ${name}…` }).click();
  async function runAgain(page) {
    await page.getByRole('button', { name: 'Run them again' }).click();
    return page.getByRole('region', { name: 'Final answer' });
  }

  test('a model’s reply', async ({ page, ui, withModel }) => {
    const model = await withModel(`public/samples/${SAMPLE}`, '&origin=1.84M');
    await substitute(ui, '18.4M');
    await expect(page.getByLabel('Corrected output')).toHaveValue(/Net debt is EUR 18.4M,/);
    expect(model.requests).toEqual([]);
    await expect(await runAgain(page)).toContainText('18.4M');
    expect(JSON.stringify(model.requests)).not.toContain('1.84M');
  });

  test('a model’s call of a tool, and the result that echoes it', async ({ page, ui, withModel }) => {
    const model = await withModel(recording('openai-agents-openinference-refund-invented-id'), '&origin=A-10424');
    await substitute(ui, 'A-10442');
    await expect(page.getByLabel('Corrected arguments of issue_refund')).toHaveValue(/A-10442/);
    await expect(await runAgain(page)).toContainText('A-10442');
    expect(JSON.stringify(model.requests)).not.toContain('A-10424');
  });

  test('a tool’s result, where the value is selected for typing over', async ({ page, ui, withModel }) => {
    await withModel(`public/samples/${SAMPLE}`, '&origin=HR-2291');
    await substitute(ui, 'another value');
    await expect(page.getByLabel('Corrected output')).toBeFocused();
    await page.keyboard.type('HR-1000');
    await expect(page.getByLabel('Corrected output')).toHaveValue(/"HR-1000"/);
    await expect(await runAgain(page)).toContainText('HR-1000');
  });
});
