import { agent, chat, failing, idOf, otlp, span, tool } from '../../src/testing/otlp-builder.mjs';
import { expect, test } from '../fixtures';

const TRACE = otlp(
  agent(
    'lead',
    'lead',
    [0, 100],
    [
      span('loop', 'step 1', [0, 50], {}, [
        span('prompt', 'ChatPromptTemplate', [0, 1], { note: 'needle' }),
        chat('ask', [1, 50]),
      ]),
      span('own', 'round_totals', [50, 60]),
      span('broken', 'JsonOutputParser', [60, 61], {}, [], failing('Not JSON')),
      tool('look', 'look', [70, 90], {}, [span('request', 'GET', [71, 89])]),
    ],
  ),
);
const expectRows = (ui, ...names) =>
  expect.poll(() => ui.rows.evaluateAll((rows) => rows.map((row) => row.dataset.spanId))).toEqual(names.map(idOf));
const MEANINGFUL = ['lead', 'ask', 'own', 'broken', 'look'];

test('plumbing starts folded with a count, and opens by row or all at once', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE);
  await expectRows(ui, ...MEANINGFUL);
  await expect(ui.grid).toHaveAttribute('data-span-count', '8');

  const held = ui.row(idOf('lead')).getByRole('button', { name: '2 spans of plumbing' });
  await held.click();
  await expectRows(ui, 'lead', 'loop', 'prompt', 'ask', 'own', 'broken', 'look');
  await held.click();
  await ui.row(idOf('look')).click();
  await page.keyboard.press('P');
  await expectRows(ui, ...MEANINGFUL, 'request');

  await page.getByRole('button', { name: 'Plumbing 3 folded' }).click();
  await page.reload();
  await expect(ui.rows).toHaveCount(8);
  await openTrace(TRACE, '&plumbing=hide');
  await expectRows(ui, ...MEANINGFUL);
});

test('a link or a search shows the plumbing that it selects', async ({ page, ui, openTrace }) => {
  await openTrace(TRACE, `&fold=all&span=${idOf('request')}`);
  await expect(ui.row(idOf('request'))).toBeInViewport();
  await page.getByRole('searchbox').fill('needle');
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('prompt'));
});

test('the rows on a traced value’s path are lit and labelled, plumbing included', async ({ ui, openTrace }) => {
  const filler = Array.from({ length: 60 }, (_, at) => tool(`wait${at}`, 'wait', [at, at + 1], { args: { at } }));
  const trace = agent(
    'lead',
    'lead',
    [0, 100],
    [
      ...filler,
      tool('price', 'price', [60, 61], { args: { sku: 'kettle' }, result: 'net 4817' }),
      span('convert', 'GET', [62, 63], { 'output.value': 'The gross price is 5732.' }),
      chat('reply', [70, 80], {
        input: [
          ['system', 'Be brief.'],
          ['user', 'The gross price is 5732.'],
        ],
        output: 'It costs 5732.',
      }),
    ],
    { 'task.goal': 'What does the kettle cost?' },
  );
  await openTrace(otlp(trace));
  await expect(ui.grid).toHaveAttribute('aria-rowcount', '63');
  await openTrace(otlp(trace), '&origin=5732');
  await expect(ui.row(idOf('convert'))).toHaveAttribute('data-path', 'origin');
  await expect(ui.row(idOf('convert')).getByText('origin: program')).toBeInViewport();
  await expect(ui.row(idOf('reply'))).toContainText('on the path');
  await expect(ui.row(idOf('price'))).not.toHaveAttribute('data-path');
});
