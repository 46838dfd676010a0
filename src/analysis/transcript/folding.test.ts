import { expect, test } from 'vitest';
import { transcriptReport } from '../../api/transcript';
import { copyLabel, piecesOf } from '../../api/transcript-wording';
import { analysisOf } from '../../testing/open-trace';
import { agent, chat, otlp, span } from '../../testing/otlp-builder.mjs';

const REVIEW =
  'Sales of Halden Marine grew by a tenth in the last year, and its margin held steady while the yard was being rebuilt. ' +
  'Net debt is EUR 18.4M at the close of the year, which the bank has confirmed in writing, and no further loan is planned for now.';

/** How a writer's prompt is shown after a reviewer has said `said`. */
async function shown(said, prompt, role = 'user') {
  const turns = [
    agent('r', 'reviewer', [0, 10], [chat('review', [0, 10], { input: 'Go.', output: said })]),
    agent('w', 'writer', [20, 30], [chat('write', [20, 30], { input: [[role, prompt]], output: 'Done.' })]),
  ];
  const { entries } = await transcriptReport(await analysisOf(otlp(span('root', 'run', [0, 30], {}, turns))));
  const [item] = entries.at(-1).items;
  return item.type === 'restated'
    ? item.type
    : piecesOf(item)
        .map(({ text, copy }) => (copy ? `<${copyLabel(copy)}>` : text))
        .join('');
}

test('a template keeps its own words around a message that was pasted in, with or without escapes', async () => {
  expect(await shown(REVIEW, `Sum up:\n${REVIEW}\nBe brief.`)).toBe('Sum up:\n<← reviewer>\nBe brief.');
  const lines = 'The "yard" is new.\nThe debt is old.\nThe bank is calm.';
  expect(await shown(lines, JSON.stringify({ notes: lines, n: 1 }))).toBe('{"notes":"<← reviewer>","n":1}');
});

test('JSON is a copy whatever its spacing, and one of its strings is named by its key', async () => {
  const plan = { finance: 'Get the revenue and the net debt.', legal: ['List the open cases.', 3] };
  expect(await shown(JSON.stringify(plan), `Plan:\n${JSON.stringify(plan, null, 2)}`)).toBe('Plan:\n<← reviewer>');
  expect(await shown(JSON.stringify(plan), `Task: ${plan.finance}`)).toBe('Task: <← reviewer · finance>');
});

test('a changed value stays in view, whole', async () => {
  expect(await shown(REVIEW, REVIEW.replace('18.4M', '18.9M'))).toMatch(/^<← part of reviewer> 18\.9M .*/);
  expect(await shown('The whole order will cost us EUR 18', 'Note:\nThe whole order will cost us EUR 18.4M')).toContain(
    'EUR 18.4M',
  );
});

test('a copy that was cut is only a part', async () => {
  expect(await shown(REVIEW, `Notes: ${REVIEW.slice(0, 116)}`)).toMatch(/^Notes: <← part of reviewer>/);
});

test('a call that the framework restates is folded away, unless it says something else', async () => {
  const call = [{ type: 'tool_call', name: 'quote', arguments: '{"seats":24}' }];
  const restated = (seats) => `Calling tools:\n[{'id': 'c1', 'function': {'name': 'quote', 'arguments': {'seats': ${seats}}}}]`;
  expect(await shown(call, restated(24), 'assistant')).toBe('restated');
  expect(await shown(call, restated(42), 'assistant')).toBe(restated(42));
});
