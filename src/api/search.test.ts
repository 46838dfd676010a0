import { expect, test } from 'vitest';
import { analysisOf, sessionOf } from '../testing/open-trace';
import { agent, otlp, records, request, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { matchCounts, search } from './search';

const desk = (result) =>
  agent('a', 'clerk', [0, 9], [tool('t', 'look', [1, 2], { result }), tool('u', 'look', [3, 4], { result })]);

test('what a process or a trace shares is found where it begins, and not on every span', async () => {
  const [root, first, second] = records(desk('none'));
  const analysis = await analysisOf(
    [request([root, first], 'front-desk'), request([second], 'back-desk')].map((each) => JSON.stringify(each)),
  );
  const rows = (query) => [...search(analysis, query).rows];
  expect(rows('front-desk')).toEqual([0]);
  expect(rows('back-desk')).toEqual([2]);
  expect(rows(traceIdOf('trace'))).toEqual([0]);
});

test('a field that only the record has is found when records are searched', async () => {
  const analysis = await analysisOf(otlp(desk('none')));
  expect([...search(analysis, '"parentSpanId": "').rows]).toEqual([]);
  expect([...search(analysis, '"parentSpanId": "', true).rows]).toEqual([1, 2]);
});

test('matches are counted for each run', async () => {
  const session = await sessionOf([otlp(desk('in stock'), 'one'), otlp(desk('sold out'), 'two')]);
  const analyses = ['one', 'two'].map(
    (name) => session.runs().find(({ analysis }) => analysis.run.traceIds.includes(traceIdOf(name))).analysis,
  );
  expect(await matchCounts(analyses, 'sold out')).toEqual([0, 2]);
});
