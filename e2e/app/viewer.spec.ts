import { readFileSync } from 'node:fs';
import { agent, chat, idOf, otlp, records, request, span, tool } from '../../src/testing/otlp-builder.mjs';
import { hopscope } from '../command';
import { expect, test } from '../fixtures';

test('open an address, read the topology, click a span, see the hand-off payload', async ({ page, ui, openTrace }) => {
  await openTrace(readFileSync('public/samples/refund-desk.json', 'utf8'));
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Decide whether order 88231 is owed a refund');
  await expect(page.getByRole('region', { name: 'Run' })).toContainText(/tenant northwind · workflow refunds.*23\.8k \/ 50k/);
  await expect(ui.edge('billing', 'payments')).toHaveAttribute('data-count', '2');

  await ui.row(idOf('billing')).click();
  await expect(ui.payload).toContainText(
    /recorded.*orchestrator delegated to billing.*two charges for one order.*"amount": 129\.00/,
  );
  await page.reload();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('billing'));
  await expect(ui.payload).toContainText('Check for a duplicate charge');
});

for (const name of ['refund-desk.json', 'vercel-ai-parallel.json', 'a2a-two-process.jsonl']) {
  test(`the nodes and edges drawn for ${name} equal the report's`, async ({ ui, openSample }) => {
    const [run] = JSON.parse((await hopscope(['inspect', `public/samples/${name}`, '--json'])).stdout).runs;
    await openSample(name);
    await expect(ui.topology.locator('[data-agent]')).toHaveCount(run.agents.length);
    for (const { name: agentName, spanCount } of run.agents) await expect(ui.node(agentName)).toContainText(String(spanCount));
    const drawn = await ui.topology
      .locator('[data-from]')
      .evaluateAll((edges) => edges.flatMap(({ dataset }) => Array(Number(dataset.count)).fill(`${dataset.from}>${dataset.to}`)));
    expect(drawn.sort()).toEqual(run.handoffs.map(({ from, to }) => `${from}>${to}`).sort());
  });
}

test('Conflicts shows both outputs and the resolution, and jumps to a span', async ({ ui, openSample }) => {
  await openSample();
  await ui.side.getByRole('tab', { name: /^Conflicts/ }).click();
  await expect(ui.side.getByRole('article')).toContainText(
    /full refund; policy says.*two captures.*store credit only.*Ledger evidence wins/,
  );
  await ui.side.getByRole('button', { name: 'policy' }).click();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('policy'));
});

test('Exclusions shows why a result was dropped beside why it was delegated, and the merge itself', async ({
  ui,
  openSample,
}) => {
  await openSample('refund-desk.json', '&tab=exclusions');
  await expect(ui.side.getByRole('article')).toContainText(/shipping.*no scan.*Inconclusive.*parcel never came/);
  await expect(ui.side).toContainText(/Selected.*billing.*policy.*gpt-4\.1.*6,800.*completed.*approved/);
  await ui.side.getByRole('button', { name: 'shipping' }).click();
  await expect(ui.selected).toHaveAttribute('data-span-id', idOf('shipping'));
});

test('a lone agent has no graph, and a trace with no merge record says how to write one', async ({ ui, openTrace }) => {
  await openTrace(otlp(agent('a', 'solo', [0, 10], [chat('m', [1, 9])])), '&tab=conflicts');
  await expect(ui.side).toContainText(/no merge record.*merge\.selected_output_refs/s);
  await expect(ui.topology).toHaveCount(0);
});

test('a transfer shows the same hand-off on the call and on the receiving turn', async ({ ui, openTrace }) => {
  const call = tool('call', 'transfer_to_billing', [8, 9], { args: { note: 'Charged twice' } });
  await openTrace(
    otlp(span('run', 'run', [0, 30], {}, [agent('t', 'triage', [0, 10], [call]), agent('b', 'billing', [10, 20])])),
  );
  for (const [id, label] of [
    ['call', 'transfer_to_billing'],
    ['b', 'billing'],
  ]) {
    await ui.row(idOf(id)).click();
    await expect(ui.side.getByRole('heading', { level: 2 })).toHaveText(label);
    await expect(ui.payload).toContainText(/inferred.*triage transferred to billing.*Charged twice/);
  }
});

test('a node filters the waterfall, and an edge lists its hand-offs', async ({ page, ui, openSample }) => {
  await openSample();
  await ui.node('payments').click();
  await expect(ui.rows).toHaveCount(8);
  await expect(ui.side).toContainText(/Turns2.*2,800 in, 138 out/);
  await ui.edge('billing', 'payments').click();
  await expect(ui.payload).toContainText([/whether both captures settled.*Did both captures settle/, /card that is still valid/]);
  await expect(page).toHaveURL(/from=billing&to=payments/);
});

test('a model call shows what is new, with reasoning, settings and its raw record', async ({ ui, openSample }) => {
  await openSample('refund-desk.json', `&span=${idOf('billing-say')}`);
  await expect(ui.side).toContainText(/temperature0\.2.*2,340 in, 126 out/);
  await expect(ui.side).not.toContainText('authorisation');
  await ui.side.getByRole('button', { name: 'Show 3 resent messages' }).click();
  await expect(ui.side).toContainText(/Reasoning.*authorisation.*Calls read_ledger/);
  await ui.side.getByRole('tab', { name: 'Raw' }).click();
  await expect(ui.side).toContainText(`"spanId": "${idOf('billing-say')}"`);
});

test('faults of the data are notices, and no span is dropped', async ({ page, ui, openTrace }) => {
  await openTrace(
    JSON.stringify(request(records(span('root', 'root', [0, 9], {}, [span('a', 'a', [1, 2]), span('b', 'b', [3, 4])])).slice(1))),
  );
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('The parent of 2 spans is not in the trace');
  await expect(ui.rows).toContainText(['placeholder', 'a', 'b']);
  await expect(ui.grid).toHaveAttribute('data-span-count', '2');
});

test('trace text stays text', async ({ page, ui, openTrace }) => {
  const markup =
    '<img src="https://pixel.test/a" onerror="window.ran=1"> **b** ![x](https://pixel.test/b) [c](javascript:window.ran=1)';
  const requests = [];
  page.on('request', (sent) => requests.push(sent.url()));
  const worker = agent('b', markup, [1, 9], [chat('m', [2, 8], { input: markup, output: markup })], {
    'handoff.payload': markup,
  });
  await openTrace(otlp(agent('a', 'lead', [0, 10], [worker], { 'task.goal': markup })), `&span=${idOf('b')}`);
  await expect(ui.payload).toContainText(markup);
  await ui.side.getByRole('button', { name: 'Format as Markdown' }).first().click();
  await expect(ui.side.locator('strong').first()).toHaveText('b');
  await expect(page.locator('img, main a')).toHaveCount(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requests.filter((address) => address.includes('pixel.test'))).toEqual([]);
});

test('the graph stays fitted to its panel, however often that changes', async ({ page, ui, openSample }) => {
  await openSample();
  for (const width of [1440, 1300, 1200, 820]) {
    await page.setViewportSize({ width, height: 900 });
    await expect(ui.node('payments')).toBeInViewport({ ratio: 0.99 });
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  }
});

test('what waits for the graph goes ahead when the graph fails', async ({ page, ui, openSample }) => {
  await page.route(/\/GraphView-.*\.js$/, (route) => route.abort());
  await openSample();
  await expect(ui.topology.getByRole('alert')).toContainText('The graph could not be shown');
  await expect(ui.side).toContainText('Who did what');
  await expect(page.locator('[data-detection]').first()).toBeVisible();
});
