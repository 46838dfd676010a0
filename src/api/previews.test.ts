import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, tool } from '../testing/otlp-builder.mjs';
import { previews } from './previews';

async function previewsIn(root) {
  const analysis = await analysisOf(otlp(root));
  const lines = await previews(analysis, [...analysis.run.spans.keys()]);
  return (name) => lines.get(idOf(name));
}
const asks = (name, args) => ({ type: 'tool_call', name, arguments: args });

test('a model call shows its words or its calls, a tool its arguments and result, and a turn its result', async () => {
  const preview = await previewsIn(
    agent(
      'turn',
      'clerk',
      [0, 9],
      [
        chat('ask', [0, 1], { input: 'Where is it?', output: [asks('track', { order: 'A-1' })] }),
        tool('track', 'track', [2, 3], {
          args: '{"order":"A-1"}',
          result: '{"id":12345678901234567890,"fee":1.50,"at":["K\\u00f6ln"]}',
        }),
        chat('reply', [4, 5], { input: 'Go on.', output: 'It is\nin *Köln*.' }),
      ],
    ),
  );
  expect(['ask', 'track', 'reply', 'turn'].map(preview)).toEqual([
    '→ track(order: "A-1")',
    '(order: "A-1") → id: 12345678901234567890, fee: 1.50, at: ["Köln"]',
    'It is in *Köln*.',
    'It is in *Köln*.',
  ]);
});

test('a turn with no result shows its brief, and a call with no content shows nothing', async () => {
  const preview = await previewsIn(agent('turn', 'clerk', [0, 9], [chat('ask', [0, 1], { input: 'Where is it?' })]));
  expect(['turn', 'ask'].map(preview)).toEqual(['Asked: Where is it?', undefined]);
});

test('a graph’s step shows the state keys that it wrote', async () => {
  const analysis = await analysisOf(readFileSync('public/samples/langgraph-wrong-number.json'));
  const steps = ['supervisor', 'finance_research'].map((step) => analysis.run.spans.findIndex(({ name }) => name === step));
  expect([...(await previews(analysis, steps)).values()]).toEqual([
    expect.stringMatching(/^Wrote plan: \{finance: "Get FY2025/),
    expect.stringMatching(/^Wrote finance_notes: Halden Marine FY2025/),
  ]);
});

test('a long value is cut visibly, and leaves room for the fields after it', async () => {
  const preview = await previewsIn(
    agent(
      'turn',
      'clerk',
      [0, 9],
      [
        tool('fields', 'read', [0, 1], { result: JSON.stringify({ body: 'word '.repeat(500), status: 404 }) }),
        tool('huge', 'read', [2, 3], { result: JSON.stringify(['word '.repeat(500_000)]) }),
      ],
    ),
  );
  expect(preview('fields')).toMatch(/^→ body: "word [a-z ]+…, status: 404$/);
  expect(preview('huge')).toMatch(/^→ \["word [a-z ]{200,240}…$/);
});
