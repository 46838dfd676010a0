import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addingNote, marking } from '../notes/changes';
import { meets, sortedRuns } from '../sources/run-selection';
import { RUN_STATUSES, SORT_KEYS } from '../sources/source';
import { agent, chat, otlp, span, traceIdOf } from '../testing/otlp-builder.mjs';
import { healthy, openStore } from '../testing/store';

const NOW = 1e9;
const some = (...values) => fc.constantFrom(...values);
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, arbitrary);
const names = fc.subarray(['a', 'b', 'c']);

test('every filter and sort gives, page by page, what it gives for rows in memory', () => {
  const { store } = openStore();
  const { db, runs: list } = store.parts;
  const row = fc.record({
    name: some('Zebra', 'apple', 'Émile'),
    status: some(...RUN_STATUSES),
    errorCount: some(0, 0, 1),
    duration: fc.option(fc.nat(400), { nil: undefined }),
    answer: some(undefined, 'yes', 'No'),
    agents: names,
    tools: names,
    detections: fc.option(names, { nil: undefined }),
    inputTokens: some(undefined, 5, 50),
    costUsd: some(undefined, 0.25, 0.5),
    scores: fc.array(fc.record({ name: some('a', 'b'), value: some(0, 0.5, 1, 'rude') }), { maxLength: 2 }),
    isPlain: some(false, false, true),
    verdict: some(undefined, 'right', 'wrong'),
    noteCount: some(undefined, undefined, 1, 2),
  });
  const rows = fc
    .sample(row, { seed: 1, numRuns: 400 })
    .map((each, at) => ({ ...each, id: `run ${at}`, start: 1 + ((at * 7) % 400) }));
  db.transaction(() =>
    rows.forEach((listed, at) => {
      const isSilent = listed.status === 'incomplete' && at % 2 === 0;
      const stored = {
        listed: isSilent ? { ...listed, status: 'running' } : listed,
        isOpen: isSilent || listed.status === 'running',
      };
      list.replace([{ traceId: listed.id, updatedAt: isSilent ? 0 : NOW }], [stored]);
    }),
  );
  for (const { id: traceId, verdict, noteCount = 0 } of rows) {
    if (verdict) store.changeNote(marking(traceId, verdict));
    for (let count = 0; count < noteCount; count++) store.changeNote(addingNote({ traceId, text: 'Look' }));
  }
  const queries = fc.record({
    from: rarely(fc.nat(400)),
    status: rarely(some(...RUN_STATUSES)),
    detection: rarely(some('any', 'none', 'a')),
    agent: rarely(some('a', 'absent')),
    tool: rarely(some('b')),
    minTokens: rarely(some(5, 6)),
    minCostUsd: rarely(some(0.5)),
    score: rarely(
      some(
        { name: 'a' },
        { name: 'a', min: 0.5 },
        { name: 'b', max: 0 },
        { name: 'b', value: 'rude' },
        { name: 'a', value: '1' },
      ),
    ),
    showsPlain: fc.boolean(),
    sort: fc.record({ by: some(...SORT_KEYS, 'score:a'), isAscending: fc.boolean() }),
    limit: some(17, 150, 1000),
  });
  fc.assert(
    fc.property(queries, (query) => {
      const meeting = rows.filter((each) => meets(each, query));
      const expected = sortedRuns(
        meeting.filter(({ isPlain }) => query.showsPlain || !isPlain),
        query.sort,
      );
      const pages = [store.list(query, NOW)];
      while (pages.at(-1).cursor) pages.push(store.list({ ...query, cursor: pages.at(-1).cursor }, NOW));
      const lines = (runs) => runs.map(({ id, status }) => `${id} ${status}`).join();
      expect(lines(pages.flatMap(({ runs }) => runs))).toBe(lines(expected));
      expect(pages[0].plainCount).toBe(meeting.filter(({ isPlain }) => isPlain).length);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('runs are found by any attribute of a span or resource, and the filters offer what is stored', async () => {
  const { store, send, settled, ids } = openStore();
  const attributes = { 'user.id': 42, tags: ['beta', 'eu west'], labels: '["x", "y"]' };
  await send(otlp(agent('a', 'lead', [0, 10], [chat('m', [1, 9], attributes)]), 'tagged'));
  for (const text of [healthy('other'), otlp(span('r', 'GET /health', [0, 1]), 'plain')]) await send(text);
  await settled();
  const having = (...pairs) => ids({ attributes: pairs.map((pair) => pair.split('=')) });
  for (const pair of ['user.id=42', 'tags=eu west', 'labels=y'])
    expect(having(pair, 'service.name=test')).toEqual([traceIdOf('tagged')]);
  for (const pair of ['user.id=4', 'tags=eu', 'labels=beta']) expect(having(pair)).toEqual([]);
  expect(() => having(`user.id=${'4'.repeat(201)}`)).toThrow('up to 200 characters');
  expect(store.list({})).toMatchObject({ runs: [{}, {}], plainCount: 1 });
  expect(store.facets()).toMatchObject({
    agents: ['lead', 'solo'],
    models: ['gpt-4.1-mini'],
    attributeKeys: expect.arrayContaining(['tags']),
  });
  await store.delete(traceIdOf('tagged'));
  expect([store.facets().agents, having('user.id=42')]).toEqual([['solo'], []]);
});
