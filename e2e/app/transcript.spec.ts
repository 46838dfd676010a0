import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { agent, chat, idOf, otlp, records, request, span, tool, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope } from '../command';
import { expect, test } from '../fixtures';

const SESSION = 'e2e/recordings/langgraph-openinference-session-stale-state.json.gz';
const OPEN = '&panel=transcript';

const transcriptIn = (page) => page.getByRole('region', { name: 'Transcript' });
const entryOf = (page, id) => transcriptIn(page).locator(`[data-entry][data-text-span="${idOf(id)}"]`);
const current = (page) => transcriptIn(page).locator('[aria-current=true]');
const talk = (prefix, from, count) =>
  Array.from({ length: count }, (_, at) =>
    chat(`${prefix}${at}`, [from + at, from + at + 1], { output: `Reply ${prefix}${at}.\n`.repeat(1 + (at % 4)) }),
  );

test('a graph’s run reads as one conversation, with its branches, its state and its copies folded', async ({
  page,
  ui,
  openSample,
}) => {
  await page.setViewportSize({ width: 1440, height: 2400 });
  await openSample('langgraph-wrong-number.json');
  await page.getByRole('tab', { name: 'Transcript' }).click();
  await expect(page).toHaveURL(/panel=transcript/);
  const transcript = transcriptIn(page);
  await expect(transcript).toContainText(
    /Branch 1 of 2.*get_financials.*Finance review.*Branch 2 of 2.*search_dockets.*Recommendation/s,
  );
  await expect(transcript.getByRole('group', { name: 'State written' }).filter({ hasText: 'reviews' }).first()).toContainText(
    'was [], wrote',
  );
  await expect(transcript.getByText('Finance review:')).toHaveCount(1);
  await transcript.locator('[data-entry=agent]').last().getByRole('button', { name: '← finance_review' }).click();
  await expect(transcript.getByText('Finance review:')).toHaveCount(2);

  await ui.answer.getByText('1.84M').click();
  await expect(transcript.locator('[data-path=origin]')).toContainText('Finance review:');
  await ui.node('legal_research').click();
  await expect(transcript).toContainText('search_dockets');
  await expect(transcript).not.toContainText('get_financials');
});

test('the selection is shared, by mouse and by keyboard, and a long run draws only what is in view', async ({
  page,
  ui,
  openTrace,
}) => {
  await openTrace(otlp(agent('a', 'talker', [0, 5000], talk('c', 0, 3000))), `${OPEN}&span=${idOf('c2000')}`);
  await expect(entryOf(page, 'c2000')).toBeInViewport({ ratio: 0.9 });
  expect(await transcriptIn(page).locator('[data-entry]').count()).toBeLessThan(60);
  await entryOf(page, 'c2000').click();
  await page.keyboard.press('ArrowDown');
  await expect(page).toHaveURL(new RegExp(`span=${idOf('c2001')}`));
  await page.keyboard.press('End');
  await expect(entryOf(page, 'c2999')).toBeInViewport({ ratio: 0.9 });

  // A drag that selects text is no click.
  const { x, y } = await entryOf(page, 'c2998').getByText('Reply').boundingBox();
  await page.mouse.move(x + 1, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 70, y + 5, { steps: 3 });
  await page.mouse.up();
  expect(await page.evaluate(() => String(getSelection()))).toContain('Reply');
  await expect(current(page)).toHaveAttribute('data-text-span', idOf('c2999'));

  await page.getByRole('tab', { name: 'Waterfall' }).click();
  await ui.row(idOf('c2995')).click();
  await page.getByRole('tab', { name: 'Transcript' }).click();
  await expect(current(page)).toHaveAttribute('data-text-span', idOf('c2995'));
  await expect(current(page)).toBeInViewport();
});

test('a match opens the fold that hides it and comes into view, even at the end of a very long result', async ({
  page,
  openTrace,
}) => {
  const rules = `${'Follow the house rules. '.repeat(40)}Never mention zeppelins.`;
  const steps = [
    ...talk('c', 0, 100),
    chat('ruled', [100, 101], { input: [['system', rules]], output: 'Understood.' }),
    tool('t', 'fetch', [102, 103], { args: '{}', result: `${'A line of the page.\n'.repeat(5000)}The quokka is here.` }),
    ...talk('d', 200, 100),
  ];
  await openTrace(otlp(agent('a', 'talker', [0, 500], steps)), OPEN);
  await expect(entryOf(page, 'c0')).toBeVisible();
  for (const word of ['zeppelins', 'quokka']) {
    await page.getByRole('searchbox').fill(word);
    await expect(transcriptIn(page).locator('mark', { hasText: word })).toBeInViewport();
  }
});

test('a growing run keeps the reader’s place, and takes along a reader who is at its end', async ({ page, server }) => {
  const all = records(
    agent('a', 'talker', [0, 999], [...talk('early', 0, 50), ...talk('mid', 100, 50), ...talk('late', 200, 50)]),
    'growing talk',
  );
  const send = (prefix) => {
    const ids = new Set(talk(prefix, 0, 50).map(({ id }) => idOf(id)));
    const body = JSON.stringify(request(all.filter(({ spanId }) => ids.has(spanId))));
    return fetch(`${server.origin}/v1/traces`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  };
  await send('mid');
  await page.goto(`/?source=local&id=${traceIdOf('growing talk')}${OPEN}&span=${idOf('mid20')}`);
  await entryOf(page, 'mid20').click();
  const place = async () => Math.round((await entryOf(page, 'mid20').boundingBox()).y);
  const before = await place();
  await send('early');
  await expect(transcriptIn(page).getByRole('listitem').first()).toHaveAttribute('aria-setsize', '100');
  await expect.poll(place).toBe(before);

  await page.keyboard.press('End');
  await expect(entryOf(page, 'mid49')).toBeInViewport({ ratio: 0.9 });
  await send('late');
  await expect(entryOf(page, 'late49')).toBeInViewport();
});

test('a conversation’s turns are read in order, with no history repeated', async ({ page, openTrace }) => {
  const { stdout } = await hopscope(['transcript', SESSION]);
  expect(stdout).toMatch(/Lisbon on 14 May\..*make that Porto.*Add a hotel/s);
  expect(stdout.match(/Find me a flight/g)).toHaveLength(1);
  const { runs } = JSON.parse((await hopscope(['transcript', SESSION, '--json'])).stdout);
  const last = runs[0].traceIds.at(-2);
  expect((await hopscope(['transcript', SESSION, '--run', last])).stdout).toContain('## Earlier in the conversation');

  await page.setViewportSize({ width: 1440, height: 2400 });
  await openTrace(gunzipSync(readFileSync(SESSION)).toString(), `&run=${last}${OPEN}`);
  await expect(transcriptIn(page)).toContainText('4 messages from before this request');
  await transcriptIn(page)
    .getByRole('link', { name: /runs of this conversation/ })
    .click();
  await expect(transcriptIn(page)).toContainText(/Find me a flight.*make that Porto.*Add a hotel/s);
});

test('a run that records no message says so', async ({ page, openTrace }) => {
  await openTrace(otlp(span('a', 'GET /', [0, 1])), OPEN);
  await expect(transcriptIn(page)).toContainText('This run records no messages');
});
