import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, otlp } from '../testing/otlp-builder.mjs';
import { EXPIRED } from '../trace/payload-markers';
import { shownRuling } from './judging';
import { keptRuling, restoredRulings } from './kept-rulings';

const analysis = await analysisOf(otlp(agent('a', 'solo', [0, 9], [chat('m', [1, 2], { output: 'The price is 40' })])));
const quotes = [{ span: 1, text: 'The "price" is 40' }];
const ruling = shownRuling(
  analysis,
  { id: 'conduct m', span: 1 },
  {
    verdicts: [{ type: 'task-derailment', reason: 'It names a price', quotes }],
    score: { span: 1, score: 2, reason: 'Wrong price', quotes },
    discarded: 1,
    unsure: 0,
  },
);
const { note } = keptRuling(analysis, ruling, 'judge-1');

test('a kept ruling comes back as it was', () => {
  expect(restoredRulings(analysis, [note])).toEqual([ruling]);
});

test('its reasons and quotes expire, and what was found stays', () => {
  expect(note.text).not.toContain('price');
  expect(restoredRulings(analysis, [{ ...note, quote: EXPIRED }])).toMatchObject([
    {
      detections: [{ type: 'task-derailment', message: EXPIRED, quotes: [{ text: EXPIRED }] }],
      score: { score: 2, reason: EXPIRED },
    },
  ]);
});

test('one that is damaged, or about spans that the run lacks, is not shown', async () => {
  expect(restoredRulings(analysis, [{ ...note, text: '{"span":' }])).toEqual([]);
  expect(restoredRulings(await analysisOf(otlp(agent('a', 'solo', [0, 9]))), [note])).toEqual([]);
});
